package safetext

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestWriterEscapesHoweverTheTextIsSplit(t *testing.T) {
	const text = "a\x1b]0;b\a\r\u009b\u202e\u2028\uffff\xff\xe8\xb1\t豚🐖\n"
	const want = `a\u001b]0;b\u0007\u000d\u009b\u202e\u2028\uffff` + "\ufffd\ufffd\ufffd\t豚🐖\n"
	for size := 1; size <= len(text); size++ {
		var got strings.Builder
		w := NewWriter(&got)
		for piece := range slices.Chunk([]byte(text), size) {
			if n, err := w.Write(piece); n != len(piece) || err != nil {
				t.Fatalf("wrote %d of %d bytes: %v", n, len(piece), err)
			}
		}
		if got.String() != want {
			t.Errorf("in pieces of %d: got %q, want %q", size, got.String(), want)
		}
	}
}

func TestWriterKeepsTheValueOfJSON(t *testing.T) {
	const want = "\\\u009b\x7f\u202e\x1b é"
	var text strings.Builder
	var got string
	err := json.NewEncoder(NewWriter(&text)).Encode(want)
	if err = errors.Join(err, json.Unmarshal([]byte(text.String()), &got)); err != nil || got != want || strings.ContainsAny(text.String(), "\u009b\x7f\u202e") {
		t.Errorf("%q reads as %q: %v", text.String(), got, err)
	}
}

func TestWriterPassesOnErrors(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if _, err := io.WriteString(NewWriter(w), "a"); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestStyledKeepsOnlyStyles(t *testing.T) {
	for text, want := range map[string]string{
		"\x1b[38;5;75m╭⠶ 豚\x1b[m":       "\x1b[38;5;75m╭⠶ 豚\x1b[m",
		"\x1b[1ma\x1b[2J\x1b]0;b\a\n":   "\x1b[1ma\ufffd[2J\ufffd]0;b\ufffd ",
		"\u009b1m\u202e\xff\uffff\x1b[": "\ufffd1m\ufffd\ufffd\ufffd\ufffd[",
	} {
		if got := Styled(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
