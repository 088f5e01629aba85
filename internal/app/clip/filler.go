package clip

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// filler replaces private values. Equal values get equal filler and others
// different filler, which is a count and so tells nothing but the length.
type filler struct {
	texts map[string]string
	uuids map[uuid.UUID]uuid.UUID
	// made counts the fillers of each length.
	made map[int]int
}

func newFiller() *filler {
	return &filler{texts: map[string]string{}, uuids: map[uuid.UUID]uuid.UUID{}, made: map[int]int{}}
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

func (f *filler) uuid(id uuid.UUID) uuid.UUID {
	out, seen := f.uuids[id]
	if !seen && id != uuid.Nil {
		binary.BigEndian.PutUint64(out[8:], uint64(len(f.uuids)+1))
		f.uuids[id] = out
	}
	return out
}
