package snapshot

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/seen"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// leastCompared positions are needed for a verdict.
	leastCompared = 10
	// The model differs if it is usually off by over differsBy seconds of travel. Frame times alone are off by up to two frames.
	differsBy = 0.035
	// Unknown ids are worth a note from someUnknown of the positions on. Over mostUnknown, the frames are of little use.
	someUnknown, mostUnknown = 0.1, 0.5
	// After settledAfter, no sighting joins a finding and no frame confirms it.
	settledAfter = 15 * time.Second
	// anyClientMS is a freeze that is too long to be only the assumed client's.
	anyClientMS = 500
)

// comparison is what some seconds of frames have shown.
type comparison struct {
	seen.Span
	packet int
	errors []drawError
	// known and unknown count positions. stranger is the first unknown id, and neighbour that of the entity nearest to it.
	known, unknown      int
	stranger, neighbour string
}

// drawError is how far the model was from a moving entity, in units and in seconds of its travel.
type drawError struct {
	id               string
	distance, travel float64
}

func (w *comparison) noteError(id string, distance, speed float64) {
	if len(w.errors) < maxErrors && speed > 0 {
		w.errors = append(w.errors, drawError{id, distance, distance / speed})
	}
}

func (w *comparison) noteUnknown(c *client.Client, e event.SeenEntity) {
	if w.unknown++; w.neighbour != "" {
		return
	}
	nearest := math.Inf(1)
	for other := range c.All() {
		if at := c.Placement(other); at.Known && at.Pos.Sub(e.Pos).Len() < nearest {
			nearest, w.stranger, w.neighbour = at.Pos.Sub(e.Pos).Len(), e.ID, other.ID()
		}
	}
}

// raise returns nil if the finding needs no new words.
func (w *comparison) raise(in *env, r *rule.Rule, group, entity string, size float64) *model.Finding {
	worst := in.ledger.Raise(model.Sighting{Rule: r, Group: group, Entity: entity, At: w.From, Size: size, Packets: [3]int{w.packet}})
	if f := cmp.Or(worst, in.ledger.Amend(r, group)); f != nil {
		f.Until, f.Basis = max(f.Until, w.Until), model.Seen
	}
	return worst
}

func (w *comparison) reportErrors(in *env) {
	if len(w.errors) < leastCompared {
		return
	}
	middle := len(w.errors) / 2
	slices.SortStableFunc(w.errors, func(a, b drawError) int { return cmp.Compare(a.distance, b.distance) })
	distance := w.errors[middle].distance
	slices.SortStableFunc(w.errors, func(a, b drawError) int { return cmp.Compare(a.travel, b.travel) })
	usual := w.errors[middle]
	if usual.travel <= differsBy {
		return
	}
	if f := w.raise(in, rule.ModelDiffers, "", usual.id, usual.travel); f != nil {
		status := in.client.Status()
		f.Message = fmt.Sprintf("the assumed client (%s) usually draws what moves %.3g %s from where the real one does, which is %.0f ms of travel",
			status.Client, distance, status.Unit, usual.travel*1000)
		f.Numbers = []model.Figure{{Name: "median_error", Value: distance}, {Name: "median_error_ms", Value: usual.travel * 1000}}
	}
}

func (w *comparison) reportUnknown(in *env) {
	share := float64(w.unknown) / float64(w.known+w.unknown)
	// A stream that has placed nothing is unmapped, which has a finding of its own.
	if w.unknown < leastCompared || share < someUnknown || w.neighbour == "" {
		return
	}
	f := w.raise(in, rule.SeenMismatch, "ids", "", share)
	if f == nil {
		return
	}
	if f.Severity = rule.Info; share > mostUnknown {
		f.Severity = rule.Warning
	}
	f.Message = fmt.Sprintf("%.0f%% of the seen positions have ids that the stream doesn't, such as %.64q. The stream's nearest entity there is %.64q",
		100*share, w.stranger, w.neighbour)
	f.Fix = "Report each entity under the id that the server sends, or let the mapping's id name the same field. Leave out what only the client makes."
	f.Numbers = []model.Figure{{Name: "unknown_share", Value: share}}
}

func (w *comparison) reportSpace(in *env, c seen.Change) {
	// Each verdict rests on all the frames so far, so the latest is the best.
	f := w.raise(in, rule.SeenMismatch, "space", "", w.Until.Seconds())
	if f == nil {
		return
	}
	var faults, lines []string
	f.Numbers = nil
	otherUnits := false
	for axis, name := range [...]string{"x", "y", "z"} {
		if c.From[axis] != axis {
			faults = append(faults, fmt.Sprintf("have the stream's %c as their %s", "xyz"[c.From[axis]], name))
		}
		if c.Scale[axis] < 0 {
			faults = append(faults, "have "+name+" flipped")
		}
		otherUnits = otherUnits || math.Abs(c.Scale[axis]) != 1
		f.Numbers = append(f.Numbers, model.Figure{Name: "scale_" + name, Value: c.Scale[axis]}, model.Figure{Name: "offset_" + name, Value: c.Offset[axis]})
	}
	if otherUnits {
		faults = append(faults, "are in other units")
	}
	if c.Scale != seen.NoChange.Scale {
		lines = append(lines, "scale: "+listOf(c.Scale))
	}
	if c.Offset != seen.NoChange.Offset {
		faults, lines = append(faults, "have another origin"), append(lines, "offset: "+listOf(c.Offset))
	}
	f.Message, f.Fix = "the seen positions don't fit the stream's: they "+strings.Join(faults, ", and "), "Report the positions as the server counts them."
	if c.From != seen.NoChange.From {
		f.Fix += " Or put the mapping's axes in the client's order."
	}
	if len(lines) > 0 {
		f.Fix += " Or give the mapping's positions '" + strings.Join(lines, "' and '") + "', on top of any scale and offset that they have."
	}
}

func listOf(v event.Vec) string {
	if v[0] == v[1] && v[1] == v[2] {
		return fmt.Sprintf("%.5g", v[0])
	}
	return fmt.Sprintf("[%.5g, %.5g, %.5g]", v[0], v[1], v[2])
}

// ofTheClock are the rules whose findings follow from the assumed client's delay and clock alone.
var ofTheClock = []*rule.Rule{rule.Starved, rule.ClockDrift, rule.AlwaysExtrapolates, rule.TimeStepsBack}

// doubtModel makes notes of the warnings that ended by a time, and rest only on a client that the frames then contradicted.
func doubtModel(l *model.Ledger, by time.Duration) {
	l.Doubt(func(f *model.Finding) bool {
		long := slices.ContainsFunc(f.Numbers, func(n model.Figure) bool { return n.Name == "frozen_ms" && n.Value > anyClientMS })
		return f.Until <= by && !long && slices.Contains(ofTheClock, f.Rule)
	})
}
