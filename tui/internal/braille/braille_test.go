package braille

import (
	"fmt"
	"testing"
)

func TestCanvas(t *testing.T) {
	c := New(4, 1)
	for i := range 4 {
		c.Dot(i, i, 2)
	}
	c.Glyph(0, 0, 'x', 1) // under the dots
	c.Glyph(7, 3, '+', 1)
	c.Dot(-1, 0, 3)
	c.Dot(8, 0, 3)
	c.Dot(0, 4, 3)
	got := c.Lines(func(ink Ink, run string) string { return fmt.Sprint(ink, run) })[0]
	if want := "2⠑⢄0 1+"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
