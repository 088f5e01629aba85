package vanilla

import (
	"fmt"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// hugeBlocks is far beyond any view, and beyond the offsets by which resource packs signal to their shaders.
	hugeBlocks = 1e6
	// unseenTicks is how long a new display may wait at a scale of 0 before it grows.
	unseenTicks = 100
)

// badSize finds finite numbers that leave nothing to see: a huge scale or translation, and a scale that stays 0.
type badSize struct {
	// sized is true for the displays that have had a scale.
	sized  slot.Table[bool]
	unseen waitlist[model.Sighting]
}

func (r *badSize) clone() detector { return &badSize{r.sized.Clone(), r.unseen.clone()} }

func (r *badSize) onForget(*env) { r.unseen.clear() }

func (r *badSize) onTick(w *env) {
	if len(r.unseen.items) > 0 {
		r.unseen.settle(w, w.Clock.Count, r.checkUnseen)
	}
}

func (r *badSize) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d := e.Display
	s := model.Sighting{Rule: rule.BadMetadata, At: u.At, Packets: [3]int{d.Packets.Scale}}
	if u.Set.Has(event.FieldScale) {
		if d.Values.Scale != (event.Vec{}) {
			*r.sized.Of(e.Slot) = true
		} else if u.Spawn {
			r.unseen.add(e, w.Clock.Count+unseenTicks, s)
		}
		checkHuge(w, e, "scale", &d.Values.Scale, s)
	}
	if u.Set.Has(event.FieldTranslation) {
		s.Packets[0] = d.Packets.Translation
		checkHuge(w, e, "translation", &d.Values.Translation, s)
	}
}

func checkHuge(w *env, e *client.Entity, name string, v *event.Vec, s model.Sighting) {
	if v.LenSqr() <= hugeBlocks*hugeBlocks || !model.Number(v.Len()).Known {
		return
	}
	s.Size = v.Len()
	if f := w.raiseRated(e, mainVariant, s, true); f != nil {
		f.Message = fmt.Sprintf("%s gets %s of %.3g, which is too large to draw", e.Title(), prose.A(name), s.Size)
		f.Numbers = []model.Figure{{Name: name, Value: s.Size}}
		f.Fix = "Look for a division by nearly zero, or a value that is multiplied again in each tick. To hide a display, set view_range to 0."
	}
}

func (r *badSize) checkUnseen(w *env, e *client.Entity, s model.Sighting) {
	if r.sized.Find(e.Slot) != nil || !drawsSomething(e) {
		return
	}
	if f := w.raiseRated(e, secondVariant, s, false); f != nil {
		f.Message = fmt.Sprintf("%s still has a scale of 0 after %s, so nothing is drawn", e.Title(), prose.Count(unseenTicks, "tick"))
		f.Numbers = []model.Figure{{Name: "scale", Value: 0}}
		f.Fix = "Unless it is hidden on purpose, set a scale: new Vector3f() is 0, and the normal size is 1."
	}
}
