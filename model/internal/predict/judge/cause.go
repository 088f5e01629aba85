package judge

import (
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
)

const (
	// exactShare is how far an error may be from an input's travel, as a share of it. Positions are often rounded.
	exactShare = 0.1
	// A cause is named once it fits minFits corrections and fitShare of all: one may be chance, and a few may be collisions.
	minFits, fitShare = 2, 0.75
	// causeMemory is the quiet time after which corrections are a new finding, which may have another cause.
	causeMemory = 10 * time.Second
)

// cause is what makes errors of exactly one input.
type cause uint8

const (
	otherCause cause = iota
	earlyAck
	lateAck
	skippedInput
	repeatedInput
	causeCount
)

var explanations = [causeCount]struct{ note, fix string }{
	earlyAck: {
		"; the errors are exactly one input long, so the ack is early",
		"Acknowledge the last input that the server has simulated, not the last that it has received.",
	},
	lateAck: {
		"; the errors are exactly one input long, so the ack is late",
		"Take the ack and the position at the same moment, after the input has been simulated.",
	},
	skippedInput: {
		"; the errors are exactly one input long and add up, so the server acknowledges inputs that don't move the player",
		"Queue inputs, and simulate each one before it is acknowledged. If the server blocks the player here, make the client predict that.",
	},
	repeatedInput: {
		"; the errors are exactly one input long and add up, so the server applies inputs twice",
		"Simulate each input once. In a tick with no new input, don't repeat the last one.",
	},
}

// causes counts the corrections that each cause fits.
type causes struct {
	counts [causeCount]int
	total  int
	last   cause
	lastAt time.Duration
	// offset is the sum of the errors that a misplaced ack explains. It is never more than one input.
	offset event.Vec
}

func (c *causes) add(at time.Duration, d predict.Divergence) {
	if at-c.lastAt > causeMemory {
		c.counts, c.total = [causeCount]int{}, 0
	}
	miss, back := d.To.Sub(d.From), d.Step.Mul(-1)
	offset := c.offset.Add(miss)
	switch {
	case matches(offset, back):
		c.last = earlyAck
	case matches(offset, d.Next):
		c.last = lateAck
	case matches(miss.Mul(-1), c.offset): // the last error is given back, so it has the same cause
		offset = event.Vec{}
	case matches(miss, back):
		c.last, offset = skippedInput, miss
	case matches(miss, d.Step):
		c.last, offset = repeatedInput, miss
	default:
		c.last, offset = otherCause, event.Vec{}
	}
	c.counts[c.last]++
	c.total, c.offset, c.lastAt = c.total+1, offset, at
}

func matches(v, want event.Vec) bool { return v.Sub(want).Len() < exactShare*want.Len() }

// explain brings the finding's cause and fix up to date.
func (c *causes) explain(f *model.Finding) {
	f.Fix = f.Game.Only(f.Rule.Fix)
	for _, e := range explanations {
		f.Message = strings.TrimSuffix(f.Message, e.note)
	}
	for why := earlyAck; why < causeCount; why++ {
		if n := c.counts[why]; n >= minFits && float64(n) >= fitShare*float64(c.total) {
			f.Message, f.Fix = f.Message+explanations[why].note, explanations[why].fix
		}
	}
}
