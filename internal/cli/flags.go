package cli

import (
	"errors"
	"time"

	"ticktap/internal/timecode"
)

// timeFlag is a position in a recording, or a length of time.
type timeFlag struct {
	time.Duration
	set bool
}

func (f *timeFlag) Set(text string) error {
	d, err := timecode.Parse(text)
	if err != nil {
		return errors.New("write a time as 1250ms, 12.5s or 1:02.5")
	}
	f.Duration, f.set = d, true
	return nil
}

func (f *timeFlag) String() string {
	if !f.set {
		return ""
	}
	return f.Duration.String()
}

func (*timeFlag) Type() string { return "TIME" }
