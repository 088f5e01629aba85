package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// setupTicks is how long after a spawn a first transform is still spawn data.
	setupTicks = 2
	// Frames of up to jitterFrame ticks that come sentApart or more apart left in different server ticks.
	jitterFrame = 5
	sentApart   = 15 * time.Millisecond
	// streamFrames is how many transforms at a pace make an animation.
	streamFrames = 3
	// streamPatience is how many ticks in a row an animation must double up before
	// its sender is blamed. Jitter does it now and then, but can't keep it up.
	streamPatience = 5
)

// checkMissingStart looks for a new blend that runs by the old start.
func (w *World) checkMissingStart(e *entity, u *update) {
	d := e.display
	b := &d.blend
	if u.set.Has(event.FieldStartDelay) || !u.set.Has(blendFields) || b.duration <= 0 || u.partial {
		return
	}
	moves := u.changed.Has(transformFields)
	setup := u.old.to == identity && w.clock.count-d.bornTick <= setupTicks
	if setup || !moves && (u.before >= 1 || u.old.heldUp || u.set&transformFields != 0 && b.to != u.old.to) {
		return
	}
	before, after := u.old.at(u.before), b.at(u.after)
	jump := max(transformDistance(&before, &after), u.old.fade.at(u.before).distance(b.fade.at(u.after)))
	if !(jump > visibleChange) {
		return
	}
	s := model.Sighting{Rule: rule.BlendSkipped, At: u.at, Size: jump, Packets: [3]int{d.packets.Duration, u.starter}}
	numbers := func() []model.Figure {
		return []model.Figure{{Name: "jump", Value: jump}, {Name: "duration_ticks", Value: float64(b.duration)}}
	}
	if u.after >= 1 {
		if f := w.raiseAt(e, mainVariant, s); f != nil {
			f.Message = fmt.Sprintf("%s snaps by %.2f instead of blending over %d ticks: its transform came without start_interpolation", e.title(), jump, b.duration)
			f.Numbers = numbers()
			f.Fix = "Set start_interpolation to 0 (Display#setInterpolationDelay) with every transformation. If the snap is meant, set interpolation_duration to 0."
		}
		return
	}
	s.Packets[0] = u.old.packet
	if f := w.raiseAt(e, secondVariant, s); f != nil {
		f.Message = fmt.Sprintf("%s jumps by %.2f at %.0f%% of a blend: new data came without start_interpolation, so the next blend begins part-way", e.title(), jump, 100*u.after)
		f.Numbers = append(numbers(), model.Figure{Name: "progress", Value: u.after})
		f.Fix = "During a blend, send text, item or brightness with start_interpolation 0 and the ticks left as interpolation_duration (Display#setInterpolationDelay, #setInterpolationDuration), or wait for its end."
	}
}

// overwrite follows the transforms that come within one tick.
type overwrite struct {
	frames int
	// The last came at this time, to be played over this duration.
	at       time.Duration
	duration int32
	// lost and by are the packets of a pose that was never drawn and of the one that replaced it.
	lost, by int
	distance float64
	// unlike is true unless all look like frames of one animation, and bunched if any two came at once.
	unlike, bunched bool
}

// stream follows a display's transforms from tick to tick.
type stream struct {
	at     time.Duration
	frames int
	// doubled counts the ticks in a row with more frames than the time accounts for.
	doubled int
	// excused is true once a lost pose has been put down to a stall.
	excused bool
}

// noteFrame takes a transform that has just replaced before, and is not yet part of the batch.
func (d *displayState) noteFrame(p *event.Packet, m *event.Metadata, changed event.Fields, before *event.Transform) {
	o, duration := &d.batch.overwrite, d.values.duration
	starts := m.Set.Has(event.FieldStartDelay)
	changed &= transformFields
	// Spawn data states a pose even where it leaves the defaults alone.
	followsSpawn := !d.exists && d.batch.set.Has(blendFields) && starts && duration > shortFrame
	if changed.Has(d.batch.changed) || followsSpawn && changed != 0 {
		o.lost, o.by, o.distance = d.batch.starter, p.Number, transformDistance(before, &d.values.Transform)
		o.unlike = o.unlike || o.frames == 0
	}
	if o.frames > 0 {
		o.unlike = o.unlike || duration != o.duration && max(duration, o.duration) > shortFrame
		o.bunched = o.bunched || p.At-o.at < sentApart
	}
	o.unlike = o.unlike || duration <= 0 || !starts && d.exists
	o.frames, o.at, o.duration = o.frames+1, p.At, duration
}

// checkLostPose looks for a blend whose start pose came in the same tick, and reports whether it found one.
func (w *World) checkLostPose(e *entity, u *update) bool {
	d, o := e.display, &u.overwrite
	s, duration := &d.stream, d.blend.duration
	if o.frames == 0 {
		return false
	}
	since := o.at - s.at
	s.at = o.at
	if !(o.distance > visibleChange) || duration <= 0 || !u.set.Has(event.FieldStartDelay) {
		if s.frames++; since > slowestPace*w.clock.length {
			s.frames = 1
		}
		s.doubled, s.excused = 0, s.excused && duration > 0
		return false
	}
	if w.networkMerged(s, o, since) {
		return false
	}
	f := w.raiseAt(e, thirdVariant, model.Sighting{Rule: rule.BlendSkipped, At: u.at, Size: o.distance, Packets: [3]int{o.lost, o.by}})
	if f == nil {
		return true
	}
	f.Message = fmt.Sprintf("%s got two transforms %.2f apart in one tick, so its blend of %d ticks doesn't start from the first", e.title(), o.distance, duration)
	if u.spawn {
		f.Message = fmt.Sprintf("%s appears in the end pose of its blend of %d ticks, %.2f from its start: the blend came before its first tick", e.title(), duration, o.distance)
	}
	f.Numbers = []model.Figure{{Name: "jump", Value: o.distance}, {Name: "duration_ticks", Value: float64(duration)}}
	f.Fix = "Set the start pose, then wait 2 ticks (BukkitScheduler#runTaskLater, or schedule function … 2t) before the transformation to blend to."
	return true
}

// networkMerged reports whether transforms that came in one tick may have left in several.
// The last before them came the given time earlier.
func (w *World) networkMerged(s *stream, o *overwrite, since time.Duration) bool {
	stalled := w.displays.link.stalled
	if o.unlike {
		// A pause of the server's looks like a stall too, but a stall seldom hits the same pair twice.
		first := !s.excused
		s.excused = s.excused || stalled
		return stalled && first
	}
	if stalled || !o.bunched && o.duration <= jitterFrame {
		s.doubled = 0
		return true
	}
	if o.duration > shortFrame && s.frames < streamFrames {
		return false
	}
	due := float64(since) / float64(w.clock.length) / float64(o.duration)
	if s.doubled++; due >= float64(o.frames)-0.5 && due <= float64(o.frames)+1 {
		s.doubled = 0
	}
	return s.doubled < streamPatience
}
