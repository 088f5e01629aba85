package clip

import (
	"encoding/binary"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// private matches words that look like a UUID, an address or a token.
var private = regexp.MustCompile(`(?i)[0-9a-f]{8}-[0-9a-f]{4}-|[0-9a-f]{16}` + // UUIDs and keys
	`|\d+\.\d+\.\d+\.\d+|::[0-9a-f]|([0-9a-f]{1,4}:){4}|://|@|[a-z]\.[a-z]{2,}(:\d|/)|\.(com|net|org|io|gg)\b` + // addresses
	`|eyJ[\w-]{8}|[a-z0-9+/=]{16}|\S{33}|token|secret|passw|bearer`) // tokens

// filler replaces private values. Equal values get equal filler and others
// different filler, which is a count and so tells nothing but the length.
type filler struct {
	texts, words map[string]string
	uuids        map[uuid.UUID]uuid.UUID
	// made counts the fillers of each length.
	made map[int]int
}

func newFiller() *filler {
	return &filler{texts: map[string]string{}, words: map[string]string{}, uuids: map[uuid.UUID]uuid.UUID{}, made: map[int]int{}}
}

// next returns new filler: a row of x that ends in a count.
func (f *filler) next(length int) string {
	const digits = "xabcdefghijklmnopqrstuvwyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	text := []byte(strings.Repeat("x", length))
	for i, n := length-1, f.made[length]; i >= 0 && n > 0; i, n = i-1, n/len(digits) {
		text[i] = digits[n%len(digits)]
	}
	f.made[length]++
	return string(text)
}

// text replaces s.
func (f *filler) text(s string) string { return f.textFor(s, utf8.RuneCountInString(s)) }

// textFor replaces the text that key stands for.
func (f *filler) textFor(key string, length int) string {
	if _, seen := f.texts[key]; !seen && length > 0 {
		f.texts[key] = f.next(length)
	}
	return f.texts[key]
}

// word keeps a type, mode or mark, which findings and scripts go by, unless it looks private.
func (f *filler) word(s string) string {
	out, seen := f.words[s]
	if !seen {
		if out = s; private.MatchString(s) {
			out = f.text(s)
		}
		f.words[s] = out
	}
	return out
}

func (f *filler) uuid(id uuid.UUID) uuid.UUID {
	out, seen := f.uuids[id]
	if !seen && id != uuid.Nil {
		binary.BigEndian.PutUint64(out[8:], uint64(len(f.uuids)+1))
		f.uuids[id] = out
	}
	return out
}
