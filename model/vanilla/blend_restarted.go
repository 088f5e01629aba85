package vanilla

import (
	"fmt"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

// plainDelay is the ticks by which the server's own repeat must slow a glide for a player to notice.
const plainDelay = 5

// shortGlide is the longest teleport_duration that only smooths, as the game does for every mob.
const shortGlide = 3

// blendRestarted finds a blend or glide that is started again, or timed wrongly, and so takes longer than it should.
type blendRestarted struct{ displays slot.Table[restarts] }

// restarts is what the rule keeps of one display.
type restarts struct {
	// blends and glides count the restarts in a row.
	blends, glides int
	move           lastMove
	// glideAt is when teleport_duration last changed.
	glideAt time.Duration
	late    lateGlide
}

// lastMove is the last packet that gave a display a new position.
type lastMove struct {
	at     time.Duration
	packet int
	// everyTick is true if the move before came about a tick earlier.
	absolute, everyTick bool
	distance            float64
	// glide is the duration that it took, and prepared is true if that changed just before the move.
	glide    int
	prepared bool
}

func (r *blendRestarted) clone() detector { return &blendRestarted{r.displays.Clone()} }

func (r *blendRestarted) onForget(*env) { r.displays.Clear() }

func (r *blendRestarted) onDisplayMove(w *env, p *event.Packet, e *client.Entity, m displayMove) {
	s := r.displays.Of(e.Slot)
	if m.repeated {
		s.checkGlide(w, p, e, m)
		return
	}
	s.late, s.glides = lateGlide{}, 0 // a new duration was meant for this move
	s.move = lastMove{
		at: p.At, packet: p.Number, absolute: m.absolute, distance: m.step.Len(), glide: e.TeleportDuration,
		everyTick: s.move.packet > 0 && p.At-s.move.at < w.Clock.Length*3/2,
		prepared:  e.Display.Packets.TeleportDuration > 0 && w.Clock.Together(s.glideAt, p.At),
	}
}

func (r *blendRestarted) onDisplayData(w *env, p *event.Packet, e *client.Entity, c *client.DataChange) {
	if !c.Changed.Has(event.FieldTeleportDuration) {
		return
	}
	s := r.displays.Of(e.Slot)
	s.glideAt = p.At
	// A move that had a duration of its own just before it is followed by the usual one being put back.
	afterMove := s.move.distance > visibleStep && w.Clock.Together(s.move.at, p.At) && !s.move.prepared
	if afterMove && e.Display.Exists && c.Known.Has(event.FieldTeleportDuration) {
		s.late = lateGlide{s.move.packet, p.Number}
	}
}

func (r *blendRestarted) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	s := r.displays.Of(e.Slot)
	s.checkLateGlide(w, e)
	if u.whole {
		s.checkBlend(w, e, u)
	}
}

// checkBlend looks for a running blend that is started again towards the same pose.
func (s *restarts) checkBlend(w *env, e *client.Entity, u *update) {
	d := e.Display
	b := &d.Blend
	if !u.Set.Has(event.FieldStartDelay) || !u.Set.Has(w.Is.BlendStarters()) {
		return
	}
	newTarget := b.To != u.Old.To || u.Changed.Has(event.FieldOpacity|event.FieldBackground)
	if newTarget || u.Before >= 1 || b.Duration <= 0 {
		s.blends = 0
		return
	}
	left, takes := int(int64(u.Old.Duration)-u.Elapsed), int(d.Values.Delay)+b.Duration
	way := u.Old.Span(u.Before, 1)
	// Jitter alone can bring a repeat one tick early, once, and a stall can make the blend late.
	s.blends++
	network := left == 1 && s.blends == 1 || u.oldHeldUp
	if takes <= left || !(way > visibleStep) {
		return
	}
	f := w.raiseRated(e, mainVariant, model.Sighting{Rule: rule.BlendRestarted, At: u.At, Size: float64(takes - left), Packets: [3]int{u.Old.Packet, u.Starter}}, !network)
	if f != nil {
		f.Message = fmt.Sprintf("%s got start_interpolation in mid-blend with no new transform, so the last %.2f takes %s instead of %d", e.Title(), way, prose.Count(takes, "tick"), left)
		f.Numbers = restartNumbers(way, left, takes)
		f.Fix = "Set transformation and start_interpolation (Display#setTransformation, #setInterpolationDelay) only when the target changes."
	}
}

func restartNumbers(way float64, left, takes int) []model.Figure {
	return []model.Figure{{Name: "distance", Value: way}, {Name: "left_ticks", Value: float64(left)}, {Name: "duration_ticks", Value: float64(takes)}}
}

// checkGlide looks at a move to where the display is already going.
func (s *restarts) checkGlide(w *env, p *event.Packet, e *client.Entity, repeat displayMove) {
	m := &s.move
	left, takes := e.Left, e.TeleportDuration
	way := e.Target.Pos.Sub(e.Pose.Pos).Len()
	slowed := left > 0 && takes > left && max(way, yawGap(e.Target.Yaw, e.Pose.Yaw)*degree) > visibleStep
	skipped := w.Is.SkipsRepeats && repeat.exact
	if skipped || !slowed || !e.Display.Knows(event.FieldTeleportDuration) {
		return
	}
	// The server's own tracker restates a position now and then, which hits a glide
	// at most once. Jitter can do the same to a repeat that was sent after the end.
	s.glides++
	resync := s.glides == 1 && (!repeat.absolute || !m.absolute)
	// What is moved in every tick with a short glide eases out like this at each stop, as it eases all its motion.
	easesOut := m.everyTick && takes <= shortGlide
	slight := easesOut || s.glides == 1 && left == 1 || resync && takes-left < plainDelay
	f := w.raiseRated(e, secondVariant, model.Sighting{Rule: rule.BlendRestarted, At: p.At, Size: float64(takes - left), Packets: [3]int{m.packet, p.Number}}, !slight)
	if f == nil {
		return
	}
	rest := fmt.Sprintf("%.2f blocks", way)
	if way <= visibleStep {
		rest = fmt.Sprintf("%.0f degrees", yawGap(e.Target.Yaw, e.Pose.Yaw))
	}
	f.Message = fmt.Sprintf("%s got the same position again in mid-glide, so the last %s take %s instead of %d", e.Title(), rest, prose.Count(takes, "tick"), left)
	f.Numbers = restartNumbers(way, left, takes)
	f.Fix = "Call Entity#teleport, or tp, only when the target changes."
	if resync {
		f.Message += ": the server restates each position every 60 ticks"
		f.Fix = "Move it in short legs, such as teleport_duration 3 every 3 ticks (Display#setTeleportDuration), or blend its translation, which the server doesn't restate."
	}
}

// lateGlide is a change of teleport_duration right after a move. Another move in the same tick clears it.
type lateGlide struct{ move, change int }

func (s *restarts) checkLateGlide(w *env, e *client.Entity) {
	m, late := &s.move, s.late
	s.late = lateGlide{}
	if late.move == 0 || m.glide == e.TeleportDuration {
		return
	}
	f := w.raiseAt(e, thirdVariant, model.Sighting{Rule: rule.BlendRestarted, At: s.glideAt, Size: m.distance, Packets: [3]int{late.move, late.change}})
	if f != nil {
		f.Message = fmt.Sprintf("%s moves %.2f blocks in %s instead of %d: teleport_duration came after the move", e.Title(), m.distance, prose.Count(m.glide, "tick"), e.TeleportDuration)
		f.Numbers = []model.Figure{
			{Name: "distance", Value: m.distance}, {Name: "old_duration_ticks", Value: float64(m.glide)}, {Name: "duration_ticks", Value: float64(e.TeleportDuration)},
		}
		f.Fix = "Set teleport_duration (Display#setTeleportDuration) a tick before Entity#teleport: within one tick the server sends the move first."
	}
}
