// Package timecode reads and writes positions in a recording.
package timecode

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"ticktap/internal/helper/hint"
)

var clock = regexp.MustCompile(`^(?:(\d+):([0-5]?\d)|(\d+)):([0-5]?\d(?:\.\d+)?)$`)

// Parse reads a time such as 1250ms, 12.5s, 1:02.5 or 1:00:02.
func Parse(s string) (time.Duration, error) {
	text := strings.ToLower(strings.TrimSpace(s))
	if m := clock.FindStringSubmatch(text); m != nil {
		text = "0" + m[1] + "h" + m[2] + m[3] + "m" + m[4] + "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 {
		return 0, hint.With(fmt.Errorf("%q is not a time", s), "write it as 1250ms, 12.5s or 1:02.5")
	}
	return d, nil
}

// Format writes d as 1:02.500, with hours when it needs them. Parse reads it back.
func Format(d time.Duration) string {
	ms := d.Milliseconds()
	if ms >= 3600_000 {
		return fmt.Sprintf("%d:%02d:%02d.%03d", ms/3600_000, ms/60_000%60, ms/1000%60, ms%1000)
	}
	return fmt.Sprintf("%d:%02d.%03d", ms/60_000, ms/1000%60, ms%1000)
}

// Millis returns d in milliseconds, the unit of times in JSON.
func Millis(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }
