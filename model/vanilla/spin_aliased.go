package vanilla

import (
	"fmt"
	"math"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// Within halfTurnSlack degrees of half a turn, rounding picks the direction.
	halfTurnSlack = 0.02
	// Within fullTurnSlack degrees of a full turn, a blend seems to show nothing.
	fullTurnSlack = 2
	// A step that is drawn as less than backwardsStep degrees is more likely a small one with its sign changed.
	backwardsStep = 55
	// backwardsRun steps in a row show a spin that goes backwards. A spin that
	// goes forwards may pass from 360 degrees to 0, but never twice in a row.
	backwardsRun = 2
	// chainSlack is how many ticks may pass between the blends of one spin.
	chainSlack = 2
)

// spinAliased finds turns that the client, which takes the shortest way, doesn't draw as they were sent.
type spinAliased struct{ displays slot.Table[spins] }

// spins follows a display's transform and its yaw.
type spins struct {
	transform, yaw spin
	// sentYaw is as it came, which may be beyond 360 degrees.
	sentYaw float64
}

// spin is what the rule keeps of a series of turns.
type spin struct {
	last turn
	kind turnKind
	// run counts the turns of that kind in a row, and ends is the tick at which the last one does.
	run  int
	ends int64
	// plain is the size of the last turn that was drawn as it was sent.
	plain float64
}

// turn is one step of a rotation.
type turn struct {
	// drawn is the shortest way, as an axis whose length is in degrees.
	drawn event.Vec
	// longWay is true if the numbers say to go round the other way. negated is true if only their signs changed.
	longWay, negated bool
	// alone is true if nothing else moves with it.
	alone, yaw bool
	ticks      int
}

type turnKind uint8

const (
	plainTurn turnKind = iota
	halfTurn
	backwardsTurn
	fullTurn
)

func (r *spinAliased) clone() detector { return &spinAliased{r.displays.Clone()} }

func (r *spinAliased) onForget(*env) { r.displays.Clear() }

func (r *spinAliased) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	d := e.Display
	b := &d.Blend
	if !u.Changed.Has(rotationFields) || !u.whole || !u.Blends(b) {
		return
	}
	from, to, packet := &u.Old.To.LeftRotation, &b.To.LeftRotation, d.Packets.LeftRotation
	if u.Changed.Has(event.FieldRightRotation) && (*from == *to || turnCos(from, to) > math.Cos(fullTurnSlack*degree/2)) {
		from, to, packet = &u.Old.To.RightRotation, &b.To.RightRotation, d.Packets.RightRotation
	} else if u.Changed.Has(event.FieldRightRotation) {
		return // two rotations may undo each other, which is for blend-deforms to say
	}
	cos := turnCos(from, to)
	if math.IsNaN(cos) {
		return
	}
	s := &r.displays.Of(e.Slot).transform
	if cos > halfTurnSlack*degree { // nearly every frame, so spare it the trigonometry: the chord will do
		*s = spin{plain: math.Sqrt(8*max(0, 1-cos)) / degree}
		return
	}
	t := turn{
		drawn: model.Arc(*from, *to).Mul(1 / degree), longWay: cos < 0, ticks: b.Duration,
		negated: *to == event.Quat{-from[0], -from[1], -from[2], -from[3]}, alone: !u.Changed.Has(event.FieldTranslation | event.FieldScale),
	}
	s.take(w, e, t, model.Sighting{At: u.At, Packets: [3]int{u.Old.Packet, packet}})
}

func (r *spinAliased) onDisplayAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	s := r.displays.Of(e.Slot)
	sent := aim.To.Yaw - s.sentYaw
	s.sentYaw = aim.To.Yaw
	ticks := w.GlideLength(e)
	if sent == 0 || ticks <= 0 || !showsYaw(e) {
		return
	}
	drawn := client.WrapDegrees(aim.To.Yaw - e.Destination().Yaw)
	// Angles are sent from -180 or from 0, so only one outside both ranges shows that the sender counts whole turns.
	unwrapped := aim.To.Yaw >= 360 || aim.To.Yaw < -180
	t := turn{drawn: event.Vec{0, drawn, 0}, longWay: unwrapped && math.Abs(sent) > 180, yaw: true, ticks: ticks}
	s.yaw.take(w, e, t, model.Sighting{At: p.At, Packets: [3]int{p.Number}})
}

func (s *spin) kindOf(t turn) turnKind {
	switch angle := t.drawn.Len(); {
	case angle > 180-halfTurnSlack:
		return halfTurn
	case !t.longWay:
		return plainTurn
	case angle >= backwardsStep:
		return backwardsTurn
	case angle < fullTurnSlack && t.ticks > shortFrame && (s.plain == 0 || angle < s.plain/2):
		return fullTurn
	}
	return plainTurn
}

// take judges a turn by those before it.
func (s *spin) take(w *env, e *client.Entity, t turn, seen model.Sighting) {
	kind := s.kindOf(t)
	if kind == plainTurn {
		*s = spin{plain: t.drawn.Len()}
		return
	}
	paused := kind == halfTurn && w.Clock.Count > s.ends+chainSlack
	reversed := kind == backwardsTurn && t.drawn.Dot(s.last.drawn) <= 0
	if kind != s.kind || paused || reversed {
		s.run = 0
	}
	s.last, s.kind, s.run, s.ends = t, kind, s.run+1, w.Clock.Count+int64(t.ticks)
	if shows, warns := s.verdict(); shows {
		s.raise(w, e, seen, warns)
	}
}

// verdict says whether the last turn is worth a finding, and whether that is a warning.
func (s *spin) verdict() (shows, warns bool) {
	t, again := &s.last, s.run > 1
	switch s.kind {
	case halfTurn: // a model that faces about may go either way
		watched := t.ticks >= longBlend
		return again || watched, again || watched && !t.yaw
	case backwardsTurn:
		if s.plain > 0 { // it has turned as sent before, so its signs may just be unsteady
			return s.run >= 2*backwardsRun, true
		}
		return again || t.ticks >= longBlend, s.run >= backwardsRun
	}
	// A rotation that was computed from 360 degrees differs from its negation by rounding.
	if t.negated {
		return t.alone, false
	}
	return true, again || t.alone
}

func (s *spin) raise(w *env, e *client.Entity, seen model.Sighting, warns bool) {
	t := &s.last
	drawn := t.drawn.Len()
	seen.Rule, seen.Size = rule.SpinAliased, 360-drawn
	v, what := mainVariant, "rotation"
	fix := "Split the turn into blends of 120 degrees or less, and start each when the last has ended (Display#setTransformation)."
	if t.yaw {
		v, what = secondVariant, "yaw"
		fix = "Turn it by 120 degrees or less at a time (Entity#setRotation), with a shorter teleport_duration."
	}
	f := w.raiseRated(e, v, seen, warns)
	if f == nil {
		return
	}
	effect := fmt.Sprintf("so the client takes the shortest way and turns it %.0f degrees backwards", drawn)
	switch s.kind {
	case halfTurn:
		effect = "which is as short either way, so it may turn backwards"
	case fullTurn:
		effect = "which ends where it began, so it doesn't turn"
	}
	f.Message = fmt.Sprintf("%s gets %s %.0f degrees on from the last in one blend, %s", e.Title(), prose.A(what), seen.Size, effect)
	f.Numbers = []model.Figure{{Name: "sent_degrees", Value: seen.Size}, {Name: "drawn_degrees", Value: drawn}, {Name: "duration_ticks", Value: float64(t.ticks)}}
	f.Fix = fix
}
