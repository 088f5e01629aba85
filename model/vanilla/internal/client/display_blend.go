package client

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/quat"
)

const (
	// viewRangeBlocks is the distance of a view range of 1, at the default entity distance.
	viewRangeBlocks = 64
)

// Blend is what the client draws of a display.
type Blend struct {
	From, To  event.Transform
	Fade      fade
	Billboard event.Billboard
	// start is a tick, and frozenAt the world's count of frozen ticks when it was set.
	start, frozenAt int64
	Duration        int
	// Packet brought to.
	Packet int
}

// At returns the transform at a progress from 0 to 1.
func (b *Blend) At(progress float64) event.Transform {
	switch {
	case progress >= 1:
		return b.To
	case progress <= 0:
		return b.From
	}
	return event.Transform{
		Translation:   b.From.Translation.Add(b.To.Translation.Sub(b.From.Translation).Mul(progress)),
		Scale:         b.From.Scale.Add(b.To.Scale.Sub(b.From.Scale).Mul(progress)),
		LeftRotation:  slerp(b.From.LeftRotation, b.To.LeftRotation, progress),
		RightRotation: slerp(b.From.RightRotation, b.To.RightRotation, progress),
	}
}

// slerp is JOML's, which the client uses. Unlike [model.Slerp], it takes the angle
// from the plain dot product, and so blends in a line where that is 1 or more.
func slerp(a, b event.Quat, share float64) event.Quat {
	const nearlyParallel = 1e-6
	dot := quat.Dot(&a, &b)
	ofA, ofB := 1-share, share
	if cos := math.Abs(dot); 1-cos > nearlyParallel {
		angle := math.Acos(cos)
		sin := math.Sin(angle)
		ofA, ofB = math.Sin(ofA*angle)/sin, math.Sin(ofB*angle)/sin
	}
	if dot < 0 {
		ofB = -ofB
	}
	for i := range a {
		a[i] = ofA*a[i] + ofB*b[i]
	}
	return a
}

// Span is how far the blend moves or fades between two progresses.
func (b *Blend) Span(from, to float64) float64 {
	return max(TransformDistance(&b.From, &b.To), b.Fade.from.Distance(b.Fade.to)) * math.Abs(to-from)
}

// TransformDistance is the largest change of any part, in blocks or radians.
func TransformDistance(a, b *event.Transform) float64 {
	return max(b.Translation.Sub(a.Translation).Len(), b.Scale.Sub(a.Scale).Len(),
		model.Arc(a.LeftRotation, b.LeftRotation).Len(), model.Arc(a.RightRotation, b.RightRotation).Len())
}

// ProgressOf is the share of a blend that has been played after so many ticks.
func ProgressOf(elapsed float64, duration int) float64 {
	if duration <= 0 {
		return 1
	}
	return max(0, min(1, elapsed/float64(duration)))
}

// elapsed is the number of its own ticks since e's blend started.
func (w *World) elapsed(e *Entity) int64 {
	b := &e.Display.Blend
	if held := w.displays.frozenTicks - b.frozenAt; held > 0 && !carriesPlayer(e.Root()) {
		return w.Clock.Count - b.start - held
	}
	return w.Clock.Count - b.start
}

// drawnDuration is the duration that frames are drawn with.
func (w *World) drawnDuration(d *DisplayState) int {
	if w.Is.LiveDuration {
		return int(d.Values.Duration)
	}
	return d.Blend.Duration
}

// progress is that of the frame at the present moment.
func (w *World) progress(e *Entity) float64 {
	partial := w.Clock.Partial(w.Now)
	if w.displays.frozen && !carriesPlayer(e.Root()) {
		partial = 1
	}
	return ProgressOf(float64(w.elapsed(e))+partial, w.drawnDuration(e.Display))
}

// shown reports whether the client draws a display at all.
func (w *World) shown(e *Entity) bool {
	return (e.Display.Exists || w.Is.earlyTransforms) && w.inRange(e)
}

// inRange reports whether e is near enough to be drawn. Without a place for the camera, it is.
func (w *World) inRange(e *Entity) bool {
	reach := e.Display.Values.ViewRange * viewRangeBlocks
	if w.Self == nil || !w.Self.Placed || !e.Placed {
		return reach > 0
	}
	return reach > 0 && e.Pose.Pos.Sub(w.Self.Pose.Pos.Add(event.Vec{0, StandingEyes, 0})).LenSqr() < reach*reach
}

// noteDrawn keeps the progress of the present frame, which goes stale while the display isn't drawn.
func (w *World) noteDrawn(e *Entity) {
	if d := e.Display; d.Exists && w.drawnDuration(d) > 0 && w.inRange(e) {
		d.lastDrawn = w.progress(e)
	}
}

// tickDisplays applies the changes that waited for this tick. Running blends need no work.
func (w *World) tickDisplays(frozen bool) {
	all := &w.displays
	if all.frozen = frozen; frozen {
		all.frozenTicks++
	}
	kept := all.pending[:0]
	for _, e := range all.pending {
		switch root := e.Root(); {
		case e.gone:
		case frozen && !carriesPlayer(root) || !w.loaded(root):
			kept = append(kept, e)
		default:
			w.tickDisplay(e)
		}
	}
	clear(all.pending[len(kept):])
	all.pending = kept
}

// Update is what one tick did to a display.
type Update struct {
	*Batch
	Old Blend
	// Elapsed is the age of the old blend. before is its progress by its own duration, and after the progress now.
	Elapsed       int64
	Before, After float64
	// Spawn is true if there was nothing to blend from.
	Spawn bool
}

// Blends reports whether the update started a blend to a new pose.
func (u *Update) Blends(b *Blend) bool {
	timed := u.Set.Has(event.FieldStartDelay) && b.Duration > 0
	newPose := u.Set.Has(TransformFields) && b.To != u.Old.To
	return !u.Spawn && timed && newPose
}

func (w *World) tickDisplay(e *Entity) {
	d := e.Display
	b, v := &d.Blend, &d.Values
	if w.Is.earlyTransforms && w.Clock.Count > d.BornTick+1 {
		d.Exists = true
	}
	u := &w.update
	u.Batch, u.Old, u.Elapsed, u.Spawn = &d.Batch, *b, w.elapsed(e), !d.Exists
	u.Before = ProgressOf(float64(u.Elapsed), b.Duration)
	// The last frame is taken to come at the very end of the tick before.
	if duration := w.drawnDuration(d); d.Exists && duration > 0 && w.inRange(e) {
		d.lastDrawn = ProgressOf(float64(u.Elapsed), duration)
	}

	if u.Set.Has(event.FieldStartDelay) {
		b.start, b.frozenAt = w.Clock.Count+int64(v.Delay), w.displays.frozenTicks
	}
	b.Duration = int(v.Duration)
	if u.Set.Has(w.Is.BlendStarters()) {
		if (b.Duration != 0 || w.Is.Interpolators) && d.Exists {
			b.From, b.Fade = b.At(d.lastDrawn), fade{b.Fade.At(d.lastDrawn), v.opacity()}
		} else {
			b.From, b.Fade = v.Transform, fade{v.opacity(), v.opacity()}
		}
		b.To, b.Packet = v.Transform, u.Starter
	}
	if u.Set.Has(BlendFields) {
		b.Billboard, d.Exists = v.Billboard, true
	}
	u.After = ProgressOf(float64(w.elapsed(e)), b.Duration)

	w.observer.DisplayUpdated(e, u)
	d.Batch, d.queued = Batch{}, false
}

// blending reports whether a display's transform is on its way, or waiting out its delay.
func (w *World) blending(e *Entity) bool {
	return w.progress(e) < 1 && e.Display.Blend.From != e.Display.Blend.To
}

// DescribeDisplay adds a display's blend to what [World.Describe] gave.
func (w *World) DescribeDisplay(v *model.Entity, e *Entity) {
	d := e.Display
	progress := w.progress(e)
	now := d.Blend.At(progress)
	v.Display = &model.Display{
		Shown: w.shown(e), Partial: !d.Knows(TransformFields | event.FieldDuration),
		From: model.Transform(d.Blend.From), To: model.Transform(d.Blend.To), Now: model.Transform(now), Progress: progress,
		Duration: w.drawnDuration(d), Delay: int(d.Values.Delay), TeleportDuration: e.TeleportDuration, Billboard: d.Blend.Billboard,
		Width: model.Number(d.Values.Width), Height: model.Number(d.Values.Height), ViewRange: model.Number(d.Values.ViewRange),
		Packets: d.Packets,
	}
	if look, ok := w.Facing(d.Blend.Billboard, w.drawn(e).Look); v.Drawn.Known && (ok || now.Translation == event.Vec{}) {
		v.Display.Origin = model.At(v.Drawn.Add(Orient(now.Translation, look)))
	}
}

// Facing returns the angles by which a display is turned, or false if they depend on a camera that isn't known.
func (w *World) Facing(mode event.Billboard, own event.Look) (event.Look, bool) {
	if mode == event.BillboardFixed {
		return own, true
	}
	if w.Self == nil || !w.Self.Placed {
		return own, false
	}
	camera := w.drawn(w.Self).Look
	if mode != event.BillboardHorizontal {
		own.Yaw = camera.Yaw - 180
	}
	if mode != event.BillboardVertical {
		own.Pitch = -camera.Pitch
	}
	return own, true
}

// Orient takes an offset from a display's own frame into the world.
func Orient(v event.Vec, look event.Look) event.Vec {
	sin, cos := math.Sincos(look.Pitch * math.Pi / 180)
	return turnByYaw(event.Vec{v[0], v[1]*cos - v[2]*sin, v[1]*sin + v[2]*cos}, look.Yaw)
}
