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
	// seen has the index in entries of each string, and last is that of the one before this.
	seen    map[string]int32
	entries []interned
	last    int32
	scratch []byte
}

// interned is a string, and the index of the one that followed it last time. Games list their entities in the same order again and again.
type interned struct {
	text string
	next int32
}

// String returns text as a string.
func (in *Interner) String(text []byte) string {
	if len(text) == 0 || len(text) > maxInternedLen {
		return string(text)
	}
	if in.seen == nil || len(in.entries) > maxInterned {
		in.seen, in.entries, in.last = map[string]int32{}, []interned{{}}, 0
	}
	i := in.entries[in.last].next
	if in.entries[i].text != string(text) {
		if i = in.seen[string(text)]; i == 0 {
			s := string(text)
			i, in.entries = int32(len(in.entries)), append(in.entries, interned{text: s})
			in.seen[s] = i
		}
		in.entries[in.last].next = i
	}
	in.last = i
	return in.entries[i].text
}

// Text returns what [Value.AppendText] would append.
func (in *Interner) Text(v Value) string {
	if v.Kind() != Number {
		return in.String(v.Bytes())
	}
	in.scratch = v.AppendText(in.scratch[:0])
	return in.String(in.scratch)
}
