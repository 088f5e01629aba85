package textfile

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

func TestEveryWayOfSaving(t *testing.T) {
	want := strings.Repeat("café\t€\n\nend\n", 1000)
	for _, enc := range []encoding.Encoding{
		unicode.UTF8, unicode.UTF8BOM, charmap.Windows1252,
		unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		unicode.UTF16(unicode.BigEndian, unicode.UseBOM), unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			saved, err := enc.NewEncoder().String(strings.ReplaceAll(want, "\n", end))
			if err != nil {
				t.Fatal(err)
			}
			trickled, err := io.ReadAll(NewReader(iotest.OneByteReader(strings.NewReader(saved))))
			if err != nil || string(trickled) != want || string(Clean([]byte(saved))) != want {
				t.Errorf("%v with %q: got %.30q (%v)", enc, end, trickled, err)
			}
		}
	}
}

func TestReadErrorsComeThrough(t *testing.T) {
	if _, err := io.ReadAll(NewReader(iotest.TimeoutReader(strings.NewReader("short")))); err == nil {
		t.Error("the error was lost")
	}
}
