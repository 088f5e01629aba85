package value

const (
	// maxInterned bounds the table for a game that never reuses an id.
	maxInterned = 1 << 16
	// maxInternedLen leaves out long strings, which are seldom names.
	maxInternedLen = 128
)

// Interner turns text into strings that outlive their [Doc], and allocates only
// for those that it hasn't seen lately. Its zero value is ready to use.
type Interner struct {
	seen    map[string]string
	scratch []byte
}

// String returns text as a string.
func (in *Interner) String(text []byte) string {
	if s, ok := in.seen[string(text)]; ok {
		return s
	}
	s := string(text)
	if len(s) > maxInternedLen {
		return s
	}
	if in.seen == nil || len(in.seen) == maxInterned {
		in.seen = map[string]string{}
	}
	in.seen[s] = s
	return s
}

// Text returns what [Value.AppendText] would append.
func (in *Interner) Text(v Value) string {
	if v.Kind() != Number {
		return in.String(v.Bytes())
	}
	in.scratch = v.AppendText(in.scratch[:0])
	return in.String(in.scratch)
}
