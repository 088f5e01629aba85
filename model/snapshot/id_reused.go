package snapshot

import (
	"fmt"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

// sharedSnapshots in a row must have an id in two places. Fewer may be a list of moves with a bounce in it.
const sharedSnapshots = 3

// idReused finds two entities under one id. A stream has no spawn message, so it goes by what the id does:
// it changes type as it jumps, or each snapshot has it in two places.
type idReused struct{ uses slot.Table[idUse] }

type idUse struct {
	kind string
	// step is the last that wasn't 0, and longest the length of the longest.
	step    event.Vec
	longest float64
	// packet is the last with a position. doubled is true if it had two, and run counts such packets.
	packet  int
	doubled bool
	run     int
}

var _ movedHook = (*idReused)(nil)

func (r *idReused) clone() detector { return &idReused{r.uses.Clone()} }

func (r *idReused) moved(in *env, a *client.Arrival, m *client.Move) {
	e := m.Entity
	if m.Kind == client.Turned {
		return
	}
	use := r.uses.Of(e.Key())
	if use.kind != e.Type() && m.Distance > jumpSteps*use.longest {
		use.reportType(in, a, m)
	}
	if use.packet != a.Number {
		if !use.doubled {
			use.run = 0
		}
		use.doubled = false
	} else if turnsBack := m.Step.Dot(use.step) < 0; turnsBack && !use.doubled {
		if use.doubled, use.run = true, use.run+1; use.run >= sharedSnapshots {
			raiseReuse(in, a, m, "%s is in each snapshot twice, %.4g apart: two entities share the id", e.ID(), m.Distance)
		}
	}
	if use.kind, use.packet = e.Type(), a.Number; m.Distance > 0 {
		use.step, use.longest = m.Step, max(use.longest, m.Distance)
	}
}

func (use *idUse) reportType(in *env, a *client.Arrival, m *client.Move) {
	e, neverMoved := m.Entity, use.longest == 0
	// A mapping may take the type from the kind of message, and then the first move changes it.
	if use.kind == client.NoType || neverMoved && in.client.Habits().Decoding != "" {
		return
	}
	f := raiseReuse(in, a, m, "%s changed from type %s to %s and jumped %.4g, with no removal between", e.ID(), use.kind, e.Type(), m.Distance)
	if f == nil {
		return
	}
	// What has never moved may have hatched and set off.
	if f.Severity = rule.IDReused.Severity; neverMoved && !m.Snapped {
		f.Severity = rule.Info
	}
}

func raiseReuse(in *env, a *client.Arrival, m *client.Move, format string, args ...any) *model.Finding {
	f := in.ledger.Raise(model.Sighting{Rule: rule.IDReused, Entity: m.Entity.ID(), At: a.At, Size: m.Distance, Packets: [3]int{a.Number}})
	if f != nil {
		f.Message, f.Numbers = fmt.Sprintf(format, args...), []model.Figure{{Name: "distance", Value: m.Distance}}
	}
	return f
}
