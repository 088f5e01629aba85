package timecode_test

import (
	"testing"
	"time"

	"ticktap/internal/helper/timecode"
)

func FuzzParseReadsWhatFormatWrites(f *testing.F) {
	for _, seed := range []string{"1250ms", " 12.5S", "1:02.5", "1:00:02", "2562047:47:16.854", "-1s", "1:60"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, err := timecode.Parse(text)
		if err != nil {
			return
		}
		if again, err := timecode.Parse(timecode.Format(d)); d < 0 || err != nil || again != d.Truncate(time.Millisecond) {
			t.Errorf("%v came back as %v, %v", d, again, err)
		}
	})
}
