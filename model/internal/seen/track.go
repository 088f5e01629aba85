package seen

import (
	"time"

	"ticktap/model/event"
)

const (
	// A step under stillShare of the usual speed is no motion.
	stillShare = 0.3
	// speedMemory is about how long the usual speed takes to follow a change. A step counts for at most surgeLimit times it.
	speedMemory, surgeLimit = 300 * time.Millisecond, 2
	// A stop under leastStop is only the wait for the next update. After longestStop, any motion is a new one.
	leastStop, longestStop = 50 * time.Millisecond, 5 * time.Second
	// keptStops is enough for the stops that can follow a stall before it is judged.
	keptStops = 8
)

// Step is the way from one position to the next.
type Step struct {
	Span
	Start, End event.Vec
}

// Velocity is in units a second. The step must have a length in time.
func (s *Step) Velocity() event.Vec { return s.End.Sub(s.Start).Mul(1 / s.Length().Seconds()) }

// At is the position at a time within the step.
func (s *Step) At(t time.Duration) event.Vec {
	if t >= s.Until {
		return s.End
	}
	return s.Start.Add(s.End.Sub(s.Start).Mul(float64(t-s.From) / float64(s.Length())))
}

// Track is how one entity has been drawn.
type Track struct {
	// Step is the latest. It takes no time if the way to its end is unknown.
	Step
	// Since is when the present run of known steps began.
	Since time.Duration
	// Speed is the usual one while it moves.
	Speed float64
	// Predicted is true for a local player that is drawn ahead of the wire.
	Predicted bool
	begun     bool
	// stops are the latest, newest first.
	stops [keptStops]Span
}

func (t *Track) add(at time.Duration, pos event.Vec) {
	if !t.begun || at-t.Until > LongestStep {
		t.Step, t.Since, t.begun = Step{Span{at, at}, pos, pos}, at, true
		return
	}
	if at == t.Until {
		return
	}
	t.Step = Step{Span{t.Until, at}, t.End, pos}
	speed, stop := t.Velocity().Len(), &t.stops[0]
	switch {
	case speed > stillShare*t.Speed && t.Speed == 0:
		t.Speed = speed
	case speed > stillShare*t.Speed:
		t.Speed += (min(speed, surgeLimit*t.Speed) - t.Speed) * min(1, float64(t.Length())/float64(speedMemory))
	case stop.Until == t.From && stop.Length() > 0:
		if stop.Until = at; stop.Length() > longestStop && speed > 0 {
			t.Speed = speed
		}
	default:
		if stop.Length() >= leastStop {
			copy(t.stops[1:], t.stops[:])
		}
		*stop = t.Span
	}
}

// Covers reports whether the entity's way is known for all of a span.
func (t *Track) Covers(s Span) bool { return t.Since <= s.From && t.Until >= s.Until }

// Stood is the longest of its stops within a span, or 0 if it kept moving. One that reaches out of the span is a rest.
func (t *Track) Stood(s Span) (longest time.Duration, rested bool) {
	for _, stop := range t.stops {
		switch {
		case stop.Length() < leastStop || s.Overlap(stop) == 0:
		case stop.From < s.From || stop.Until > s.Until:
			rested = true
		default:
			longest = max(longest, stop.Length())
		}
	}
	return longest, rested
}
