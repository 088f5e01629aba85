package timecode

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	for text, ms := range map[string]time.Duration{"0": 0, "1250ms": 1250, "12.5S": 12500, "1:02.5": 62500, "90:00": 5400_000, "1:00:02": 3602_000} {
		got, err := Parse(text)
		if err != nil || got != ms*time.Millisecond {
			t.Errorf("%s is %v, %v", text, got, err)
		}
		if again, _ := Parse(Format(got)); again != got {
			t.Errorf("%s reads back as %v", Format(got), again)
		}
	}
	for _, text := range []string{"", "12", "-1s", "1:75", "1:2:3:4", "soon"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("%q is %v", text, got)
		}
	}
}
