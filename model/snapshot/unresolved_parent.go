package snapshot

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// parentGrace is how long a parent may trail its child: spawns are often a tick or two apart.
const parentGrace = 100 * time.Millisecond

// stranding is a spell in which an entity is unresolved.
type stranding struct {
	// waitsFor is the missing ancestor, or empty while the entity is resolved.
	waitsFor string
	since    time.Duration
	reported bool
	// hadParent is true if the entity has been drawn on its present parent.
	hadParent bool
}

// tickChild follows an entity that has had a parent, and reports whether it is resolved.
func (w *World) tickChild(e *entity) bool {
	at := w.hold(e)
	s := &e.stranding
	if at.state != model.Unresolved {
		if s.reported {
			w.parentCame(e)
		}
		*s = stranding{hadParent: at.parent != "" && at.parent == e.parent}
		return true
	}
	if s.waitsFor == "" {
		s.waitsFor, s.since = at.missing, w.now
	}
	if !s.reported && w.now-s.since >= max(parentGrace, w.duration(2)) {
		s.reported = true
		w.stranded(e, at)
	}
	return false
}

func (w *World) stranded(e *entity, at placement) {
	if at.cycle {
		e.waitsFor = cycleGroup
	}
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.UnresolvedParent, Group: e.waitsFor, Entity: e.id, At: e.since, Packets: [3]int{e.parentPacket},
	})
	switch {
	case f == nil:
	case at.cycle:
		f.Message = fmt.Sprintf("%s can't be placed: its parent %s leads round in a cycle", e.id, at.parent)
		f.Fix = "Give one entity of the cycle a null parent."
	case e.hadParent:
		f.Message = fmt.Sprintf("%s is left where it was: its parent %s is gone", e.id, at.missing)
	default:
		f.Message = fmt.Sprintf("%s can't be placed: its parent %s never came", e.id, at.missing)
	}
}

// cycleGroup can't be an entity's id, which is valid text.
const cycleGroup = "\xffcycle"

func (w *World) parentCame(e *entity) {
	f := w.ledger.Amend(rule.UnresolvedParent, e.waitsFor)
	if f == nil || f.Entity != e.id {
		return
	}
	waited := (w.now - e.since).Milliseconds()
	f.Until, f.Numbers = w.now, []model.Figure{{Name: "waited_ms", Value: float64(waited)}}
	if w.byID[e.waitsFor] != nil {
		f.Message = fmt.Sprintf("%s was held for %d ms: its parent %s came too late", e.id, waited, e.waitsFor)
	}
}
