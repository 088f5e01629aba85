package vanilla

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// cullSlack is how far a model may stick out, in blocks, before its going is seen.
	cullSlack = 0.5
	// coreRadius is the part of a unit block or item that is taken to be filled. Their true shapes aren't on the wire.
	coreRadius = 0.25
)

// culledWhileVisible finds a display that is drawn outside its culling box.
type culledWhileVisible struct{ suspects waitlist[extent] }

func (r *culledWhileVisible) clone() detector { return &culledWhileVisible{r.suspects.clone()} }

func (r *culledWhileVisible) onDecoratedTick(w *env) {
	r.suspects.settle(w, w.Clock.Count, settleCulling)
}

func (r *culledWhileVisible) onEnd(w *env) { r.suspects.settle(w, endOfTime, settleCulling) }

func (r *culledWhileVisible) onForget(*env) { r.suspects.clear() }

// extent is the room that the middle of a model takes around its entity, as a packet set it.
type extent struct {
	radius, bottom, top float64
	packet              int
	at                  time.Duration
}

// beyond is how far x sticks out of a display's culling box.
func (x extent) beyond(v *client.DisplayValues) float64 {
	if !(v.Width > 0 && v.Height > 0) {
		return 0
	}
	return max(x.radius-v.Width/2, x.top-v.Height, -x.bottom)
}

// onDisplayUpdate looks at the pose that a display is heading for. The box may yet follow.
func (r *culledWhileVisible) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d := e.Display
	v := &d.Values
	if !u.visible || v.Width <= 0 || v.Height <= 0 {
		return
	}
	changed := u.Set.Has(client.TransformFields | client.BoxFields | event.FieldBillboard | event.FieldViewRange)
	known := d.Knows(client.BoxFields | event.FieldTranslation | event.FieldScale)
	if !changed || !known || v.Scale == (event.Vec{}) {
		return
	}
	var centre event.Vec
	core := coreRadius * min(math.Abs(v.Scale[0]), math.Abs(v.Scale[1]), math.Abs(v.Scale[2]))
	switch e.Kind.Name {
	case "block_display": // a block's origin is its corner
		centre = shaped(&v.Transform, blockMiddle)
	case "text_display":
		core = 0
	}
	look, _ := w.Facing(v.Billboard, e.Destination().Look)
	centre = client.Orient(centre.Add(v.Translation), look)
	x := extent{
		radius: max(math.Abs(centre[0]), math.Abs(centre[2])) + core, bottom: centre[1] - core, top: centre[1] + core,
		packet: u.Packet, at: u.At,
	}
	if e.Kind.Name == "item_display" {
		x.bottom = centre[1] // an item is centred on its entity, so no box can hold its lower half
	}
	if x.beyond(v) > cullSlack {
		r.suspects.add(e, w.Clock.Count+explainTicks, x)
	}
}

func settleCulling(w *env, e *client.Entity, x extent) {
	d := e.Display
	v := &d.Values
	beyond := x.beyond(v)
	if !(beyond > cullSlack) || math.IsInf(beyond, 0) {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.CulledWhileVisible, At: x.at, Size: beyond, Packets: [3]int{d.Packets.Box, x.packet}})
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s is drawn at least %.2f blocks outside its culling box of %.4g by %.4g", e.Title(), beyond, v.Width, v.Height)
	f.Numbers = []model.Figure{{Name: "outside", Value: beyond}, {Name: "width", Value: v.Width}, {Name: "height", Value: v.Height}}
	f.Fix = fmt.Sprintf("Set width to at least %.0f and height to at least %.0f (Display#setDisplayWidth, #setDisplayHeight), or set them to 0.",
		math.Ceil(max(v.Width, 2*x.radius)), math.Ceil(max(v.Height, x.top)))
	if -x.bottom > cullSlack {
		f.Fix = "No box reaches below its entity. Set width and height to 0 (Display#setDisplayWidth, #setDisplayHeight), or put the entity lower and raise the translation."
	}
}
