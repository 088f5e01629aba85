package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/tap/link"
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

// linkFlags are the conditions of the simulated link.
type linkFlags struct{ conditions link.Conditions }

func (f *linkFlags) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.Var((*delayFlag)(&f.conditions.Lag), "lag", "add this much to the round trip, such as 150ms")
	flags.Var((*delayFlag)(&f.conditions.Jitter), "jitter", "make each message early or late by up to this much")
	flags.Var((*lossFlag)(&f.conditions.Loss), "loss", "delay this share of messages as if they were lost and sent again, such as 5%")
	flags.BoolVar(&f.conditions.HarshLoss, "harsh-loss", false, "make every lost message wait for TCP's timeout")
	flags.Var((*seedFlag)(&f.conditions.Seed), "seed", "the random seed that decides which messages are late or lost")
}

// fallBackOn takes from c the conditions that the user didn't give.
func (f *linkFlags) fallBackOn(cmd *cobra.Command, c link.Conditions) {
	given := cmd.Flags().Changed
	if !given("lag") {
		f.conditions.Lag = c.Lag
	}
	if !given("jitter") {
		f.conditions.Jitter = c.Jitter
	}
	if !given("loss") {
		f.conditions.Loss = c.Loss
	}
	if !given("seed") {
		f.conditions.Seed = c.Seed
	}
}

// longestDelay is past the patience of any game, so more is a slip such as 150s for 150ms.
const longestDelay = time.Minute

type delayFlag time.Duration

func (f *delayFlag) Set(text string) error {
	d, err := timecode.Parse(text)
	if err != nil || d > longestDelay {
		return hint.With(errors.New("not a time from 0 to 60s"), "write it with its unit, as in 150ms")
	}
	*f = delayFlag(d)
	return nil
}

func (f *delayFlag) String() string {
	if *f == 0 {
		return ""
	}
	return time.Duration(*f).String()
}

func (*delayFlag) Type() string { return "TIME" }

type lossFlag float64

func (f *lossFlag) Set(text string) error {
	number, percent := strings.CutSuffix(text, "%")
	share, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if percent {
		share /= 100
	}
	if err == nil && share >= 0 && share < 1 {
		*f = lossFlag(share)
		return nil
	}
	return hint.With(errors.New("not a share from 0 to under 100%"), "write it as 5% or 0.05")
}

func (f *lossFlag) String() string { return strconv.FormatFloat(float64(*f), 'g', -1, 64) }

func (*lossFlag) Type() string { return "SHARE" }

type seedFlag uint64

func (f *seedFlag) Set(text string) error {
	seed, err := strconv.ParseUint(text, 10, 64)
	if err != nil {
		return hint.With(errors.New("not a seed"), "give a whole number from 0 up, such as 7")
	}
	*f = seedFlag(seed)
	return nil
}

func (f *seedFlag) String() string { return strconv.FormatUint(uint64(*f), 10) }

func (*seedFlag) Type() string { return "N" }
