package snapshot

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// A parent may trail its child by the longer of these two: spawns are often a tick or two apart.
	parentGrace      = 100 * time.Millisecond
	parentGraceTicks = 2

	// cycleGroup can't be an entity's id, which is valid text.
	cycleGroup = "\xffcycle"
)

// unresolvedParent finds children that can't be placed, because an ancestor is missing.
type unresolvedParent struct{ children slot.Table[parentWait] }

// parentWait is one child's wait for an ancestor.
type parentWait struct {
	// missing is that ancestor, or empty while the child is resolved.
	missing  string
	since    time.Duration
	reported bool
	// hadParent is true if the child has been drawn on its present parent.
	hadParent bool
}

var _ interface {
	arrivingHook
	tickHook
} = (*unresolvedParent)(nil)

func (r *unresolvedParent) clone() detector { return &unresolvedParent{r.children.Clone()} }

// arriving notes which children are on a parent, in case that is about to go.
func (r *unresolvedParent) arriving(in *env, a *client.Arrival) {
	if len(a.Snapshot.Removed) == 0 {
		return
	}
	for _, e := range in.client.Awake() {
		if !e.HasHadParent() {
			continue
		}
		if at := in.client.Placement(e); at.Parent != "" && at.State != model.Unresolved {
			r.children.Of(e.Key()).hadParent = true
		}
	}
}

func (r *unresolvedParent) tick(in *env, t *client.Tick) (waiting bool) {
	c := in.client
	for _, e := range t.Children {
		at, wait := c.Placement(e), r.children.Of(e.Key())
		if at.State != model.Unresolved {
			if wait.reported {
				wait.reportEnd(in, e)
			}
			parent, _ := e.Parent()
			*wait = parentWait{hadParent: at.Parent != "" && at.Parent == parent}
			continue
		}
		if wait.missing == "" {
			wait.missing, wait.since = at.Missing, c.Now()
		}
		if !wait.reported && c.Now()-wait.since >= max(parentGrace, c.Duration(parentGraceTicks)) {
			wait.report(in, e, at)
		}
		waiting = waiting || !wait.reported
	}
	return waiting
}

func (w *parentWait) report(in *env, e *client.Entity, at client.Placement) {
	if w.reported = true; at.Cycle {
		w.missing = cycleGroup
	}
	_, packet := e.Parent()
	f := in.ledger.Raise(model.Sighting{Rule: rule.UnresolvedParent, Group: w.missing, Entity: e.ID(), At: w.since, Packets: [3]int{packet}})
	switch {
	case f == nil:
	case at.Cycle:
		f.Message = fmt.Sprintf("%s can't be placed: its parent %s leads round in a cycle", e.ID(), at.Parent)
		f.Fix = "Give one entity of the cycle a null parent."
	case w.hadParent:
		f.Message = fmt.Sprintf("%s is left where it was: its parent %s is gone", e.ID(), at.Missing)
	default:
		f.Message = fmt.Sprintf("%s can't be placed: its parent %s never came", e.ID(), at.Missing)
	}
}

func (w *parentWait) reportEnd(in *env, e *client.Entity) {
	f := in.ledger.Amend(rule.UnresolvedParent, w.missing)
	if f == nil || f.Entity != e.ID() {
		return
	}
	now := in.client.Now()
	waited := (now - w.since).Milliseconds()
	f.Until, f.Numbers = now, []model.Figure{{Name: "waited_ms", Value: float64(waited)}}
	if in.client.Has(w.missing) {
		f.Message = fmt.Sprintf("%s was held for %d ms: its parent %s came too late", e.ID(), waited, w.missing)
	}
}
