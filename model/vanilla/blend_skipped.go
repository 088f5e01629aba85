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

const (
	// setupTicks is how long after a spawn a first transform is still spawn data.
	setupTicks = 2
	// A blend that is timed from the spawn is early below earlyProgress: most of it is still to play.
	earlyProgress = 0.5
	// Frames of up to jitterFrame ticks that come sentApart or more apart left in different server ticks.
	jitterFrame = 5
	sentApart   = 15 * time.Millisecond
	// streamFrames is how many transforms at a pace make an animation.
	streamFrames = 3
	// streamPatience is how many ticks in a row an animation must double up before
	// its sender is blamed. Jitter does it now and then, but can't keep it up.
	streamPatience = 5
)

// blendSkipped finds a transform that snaps, or starts from the wrong pose, though it has a duration.
type blendSkipped struct{ displays slot.Table[frames] }

// frames are a display's transforms.
type frames struct {
	overwrite overwrite
	stream    stream
}

func (r *blendSkipped) clone() detector { return &blendSkipped{r.displays.Clone()} }

func (r *blendSkipped) onForget(*env) { r.displays.Clear() }

func (r *blendSkipped) onDisplayData(w *env, p *event.Packet, e *client.Entity, c *client.DataChange) {
	if !c.Set.Has(client.TransformFields) {
		return
	}
	o := &r.displays.Of(e.Slot).overwrite
	if o.tick != w.Clock.Count {
		*o = overwrite{tick: w.Clock.Count}
	}
	o.add(p, e.Display, c)
}

func (r *blendSkipped) onDisplayUpdate(w *env, e *client.Entity, u *update) {
	// Frames from before the last tick have waited for a display that didn't tick, which is no fault of the sender's.
	if f := r.displays.Find(e.Slot); u.timed && f != nil && f.overwrite.tick == w.Clock.Count-1 {
		u.claimed = f.checkLostPose(w, e, u) || u.claimed
	}
	if u.whole && !retimedFar(w, e, u) {
		checkMissingStart(w, e, u)
	}
}

// checkMissingStart looks for a new blend that runs by the old start.
func checkMissingStart(w *env, e *client.Entity, u *update) {
	d := e.Display
	b := &d.Blend
	untimed := u.Set.Has(w.Is.BlendStarters()) && !u.Set.Has(event.FieldStartDelay)
	if !untimed || b.Duration <= 0 || u.Partial {
		return
	}
	moves := u.Changed.Has(client.TransformFields)
	setup := u.Old.To == client.Identity && w.Clock.Count-d.BornTick <= setupTicks
	// A transform that changes the pose without being seen to is one whose last value was missed.
	unsure := u.Set.Has(client.TransformFields) && b.To != u.Old.To
	interrupts := u.Before < 1 && !u.oldHeldUp && !unsure
	// 1.19.4 times a first blend from the spawn, so one that comes early needs no start.
	first := d.Packets.Delay == 0 && u.Old.From == u.Old.To
	early := w.Is.Interpolators && first && u.After < earlyProgress
	shows := moves || interrupts
	if setup || !shows {
		return
	}
	before, after := u.Old.At(u.Before), b.At(u.After)
	jump := max(client.TransformDistance(&before, &after), u.Old.Fade.At(u.Before).Distance(b.Fade.At(u.After)))
	if !(jump > visibleChange) {
		return
	}
	s := model.Sighting{Rule: rule.BlendSkipped, At: u.At, Size: jump, Packets: [3]int{d.Packets.Duration, u.Starter}}
	numbers := func() []model.Figure {
		return []model.Figure{{Name: "jump", Value: jump}, {Name: "duration_ticks", Value: float64(b.Duration)}}
	}
	if u.After >= 1 {
		if f := w.raiseAt(e, mainVariant, s); f != nil {
			f.Message = fmt.Sprintf("%s snaps by %.2f instead of blending over %s: its transform came without start_interpolation", e.Title(), jump, prose.Count(b.Duration, "tick"))
			f.Numbers = numbers()
			f.Fix = "Set start_interpolation to 0 (Display#setInterpolationDelay) with every transformation. If the snap is meant, set interpolation_duration to 0."
		}
		return
	}
	s.Packets[0] = u.Old.Packet
	if f := w.raiseRated(e, secondVariant, s, !early); f != nil {
		f.Message = fmt.Sprintf("%s jumps by %.2f at %.0f%% of a blend: new data came without start_interpolation, so the next blend begins part-way", e.Title(), jump, 100*u.After)
		f.Numbers = append(numbers(), model.Figure{Name: "progress", Value: u.After})
		f.Fix = "During a blend, send text, item or brightness with start_interpolation 0 and the ticks left as interpolation_duration (Display#setInterpolationDelay, #setInterpolationDuration), or wait for its end."
	}
}

// overwrite follows the transforms that come within one tick.
type overwrite struct {
	// tick is the last one before them.
	tick   int64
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

// add takes a packet with a transform.
func (o *overwrite) add(p *event.Packet, d *client.DisplayState, c *client.DataChange) {
	duration, starts := d.Values.Duration, c.Set.Has(event.FieldStartDelay)
	changed := c.Changed & c.Known & client.TransformFields
	// Spawn data states a pose even where it leaves the defaults alone.
	afterSpawnData := !d.Exists && c.Earlier.Set.Has(client.BlendFields)
	startsBlend := starts && duration > shortFrame && changed != 0
	if changed.Has(c.Earlier.Changed) || afterSpawnData && startsBlend {
		o.lost, o.by, o.distance = c.Earlier.Starter, p.Number, client.TransformDistance(&c.Before, &d.Values.Transform)
		o.unlike = o.unlike || o.frames == 0
	}
	if o.frames > 0 {
		o.unlike = o.unlike || duration != o.duration && max(duration, o.duration) > shortFrame
		o.bunched = o.bunched || p.At-o.at < sentApart
	}
	snaps := duration <= 0 || !starts && d.Exists
	o.unlike = o.unlike || snaps
	o.frames, o.at, o.duration = o.frames+1, p.At, duration
}

// checkLostPose looks for a blend whose start pose came in the same tick, and reports whether it found one.
func (all *frames) checkLostPose(w *env, e *client.Entity, u *update) bool {
	d, o := e.Display, &all.overwrite
	s, duration := &all.stream, d.Blend.Duration
	if o.frames == 0 {
		return false
	}
	since := o.at - s.at
	s.at = o.at
	if !(o.distance > visibleChange) || duration <= 0 || !u.Set.Has(event.FieldStartDelay) {
		if s.frames++; since > slowestPace*w.Clock.Length {
			s.frames = 1
		}
		s.doubled, s.excused = 0, s.excused && duration > 0
		return false
	}
	// Frames of one animation that the network merged only make it catch up, which is starved. A start pose is lost for good.
	merged := networkMerged(w, s, o, since)
	if merged && (!o.unlike || duration <= shortFrame) {
		return false
	}
	f := w.raiseRated(e, thirdVariant, model.Sighting{Rule: rule.BlendSkipped, At: u.At, Size: o.distance, Packets: [3]int{o.lost, o.by}}, !merged)
	if f == nil {
		return true
	}
	f.Message = fmt.Sprintf("%s got two transforms %.2f apart in one tick, so its blend of %s doesn't start from the first", e.Title(), o.distance, prose.Count(duration, "tick"))
	if u.Spawn {
		f.Message = fmt.Sprintf("%s appears in the end pose of its blend of %s, %.2f from its start: the blend came before its first tick", e.Title(), prose.Count(duration, "tick"), o.distance)
	}
	if merged {
		f.Message += ". A stall of the link may have brought them together"
	}
	f.Numbers = []model.Figure{{Name: "jump", Value: o.distance}, {Name: "duration_ticks", Value: float64(duration)}}
	f.Fix = "Set the start pose, then wait 2 ticks (BukkitScheduler#runTaskLater, or schedule function … 2t) before the transformation to blend to."
	return true
}

// networkMerged reports whether transforms that came in one tick may have left in several.
// The last before them came the given time earlier.
func networkMerged(w *env, s *stream, o *overwrite, since time.Duration) bool {
	stalled := w.link.stalled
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
	due := float64(since) / float64(w.Clock.Length) / float64(o.duration)
	if s.doubled++; due >= float64(o.frames)-0.5 && due <= float64(o.frames)+1 {
		s.doubled = 0
	}
	return s.doubled < streamPatience
}
