package vanilla

import (
	"math"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// viewRangeBlocks is the distance of a view range of 1, at the default entity distance.
	viewRangeBlocks = 64
	cameraHeight    = 1.62
	// visibleChange is the least difference between two poses that counts, in blocks or radians.
	visibleChange = 0.005
	// shortFrame is the longest duration, in ticks, that is a frame of an animation and no blend to watch.
	shortFrame = 2
)

// blend is what the client draws of a display.
type blend struct {
	from, to  event.Transform
	fade      fade
	billboard event.Billboard
	// start is a tick, and frozenAt the world's count of frozen ticks when it was set.
	start, frozenAt int64
	duration        int
	// packet brought to. heldUp is true if it came late, after a stall.
	packet int
	heldUp bool
}

func (b *blend) at(progress float64) event.Transform {
	switch {
	case progress >= 1:
		return b.to
	case progress <= 0:
		return b.from
	}
	return event.Transform{
		Translation:   b.from.Translation.Add(b.to.Translation.Sub(b.from.Translation).Mul(progress)),
		Scale:         b.from.Scale.Add(b.to.Scale.Sub(b.from.Scale).Mul(progress)),
		LeftRotation:  model.Slerp(b.from.LeftRotation, b.to.LeftRotation, progress),
		RightRotation: model.Slerp(b.from.RightRotation, b.to.RightRotation, progress),
	}
}

// span is how far the blend moves or fades between two progresses.
func (b *blend) span(from, to float64) float64 {
	return max(transformDistance(&b.from, &b.to), b.fade.from.distance(b.fade.to)) * math.Abs(to-from)
}

// transformDistance is the largest change of any part, in blocks or radians.
func transformDistance(a, b *event.Transform) float64 {
	return max(b.Translation.Sub(a.Translation).Len(), b.Scale.Sub(a.Scale).Len(),
		model.Arc(a.LeftRotation, b.LeftRotation).Len(), model.Arc(a.RightRotation, b.RightRotation).Len())
}

// transformStep is the change from a to b as one vector, which tells whether a motion goes on.
func transformStep(a, b *event.Transform) (step event.Vec) {
	for i := range step {
		step[i] = b.Translation[i] - a.Translation[i] + b.Scale[i] - a.Scale[i]
	}
	addTurn(&step, &a.LeftRotation, &b.LeftRotation)
	addTurn(&step, &a.RightRotation, &b.RightRotation)
	return step
}

// addTurn adds the shortest turn from a to b as an axis whose length is the chord
// of the angle. That is near enough to [model.Arc], and far cheaper.
func addTurn(step *event.Vec, a, b *event.Quat) {
	twice := math.Copysign(2, a[0]*b[0]+a[1]*b[1]+a[2]*b[2]+a[3]*b[3])
	step[0] += twice * (a[3]*b[0] - b[3]*a[0] + a[1]*b[2] - a[2]*b[1])
	step[1] += twice * (a[3]*b[1] - b[3]*a[1] + a[2]*b[0] - a[0]*b[2])
	step[2] += twice * (a[3]*b[2] - b[3]*a[2] + a[0]*b[1] - a[1]*b[0])
}

func progressOf(elapsed float64, duration int) float64 {
	if duration <= 0 {
		return 1
	}
	return max(0, min(1, elapsed/float64(duration)))
}

// elapsed is the number of its own ticks since e's blend started.
func (w *World) elapsed(e *entity) int64 {
	b := &e.display.blend
	if held := w.displays.frozenTicks - b.frozenAt; held > 0 && !carriesPlayer(e.root()) {
		return w.clock.count - b.start - held
	}
	return w.clock.count - b.start
}

// drawnDuration is the duration that frames are drawn with.
func (w *World) drawnDuration(d *displayState) int {
	if w.is.liveDuration {
		return int(d.values.duration)
	}
	return d.blend.duration
}

// progress is that of the frame at the present moment.
func (w *World) progress(e *entity) float64 {
	partial := w.clock.partial(w.now)
	if w.displays.frozen && !carriesPlayer(e.root()) {
		partial = 1
	}
	return progressOf(float64(w.elapsed(e))+partial, w.drawnDuration(e.display))
}

// inRange reports whether e is near enough to be drawn. Without a place for the camera, it is.
func (w *World) inRange(e *entity) bool {
	reach := e.display.values.viewRange * viewRangeBlocks
	if w.self == nil || !w.self.placed || !e.placed {
		return reach > 0
	}
	return reach > 0 && e.pose.pos.Sub(w.self.pose.pos.Add(event.Vec{0, cameraHeight, 0})).LenSqr() < reach*reach
}

// noteDrawn keeps the progress of the present frame, which goes stale while the display isn't drawn.
func (w *World) noteDrawn(e *entity) {
	if d := e.display; d.exists && w.drawnDuration(d) > 0 && w.inRange(e) {
		d.lastDrawn = w.progress(e)
	}
}

// tickDisplays applies the changes that waited for this tick. Running blends need no work.
func (w *World) tickDisplays(frozen bool) {
	watch := &w.displays
	if watch.frozen = frozen; frozen {
		watch.frozenTicks++
	}
	watch.link.tick(w)
	kept := watch.pending[:0]
	for _, e := range watch.pending {
		switch root := e.root(); {
		case e.gone:
		case frozen && !carriesPlayer(root) || !w.loaded(root):
			// Waiting for long is no fault of the sender's.
			e.display.batch.overwrite = overwrite{}
			kept = append(kept, e)
		default:
			w.tickDisplay(e)
		}
	}
	clear(watch.pending[len(kept):])
	watch.pending = kept
	w.checkRigs()
	w.settleDoubts(w.clock.count)
}

// update is what one tick did to a display.
type update struct {
	*batch
	old blend
	// elapsed is the age of the old blend. before is its progress by its own duration, and after the progress now.
	elapsed       int64
	before, after float64
	// spawn is true if there was nothing to blend from.
	spawn bool
}

// blends reports whether the update started a blend to a new pose.
func (u *update) blends(b *blend) bool {
	return !u.spawn && u.set.Has(event.FieldStartDelay) && u.set.Has(transformFields) && b.duration > 0 && b.to != u.old.to
}

func (w *World) tickDisplay(e *entity) {
	d := e.display
	b, v := &d.blend, &d.values
	if w.is.earlyTransforms && w.clock.count > d.bornTick+1 {
		d.exists = true
	}
	u := update{batch: &d.batch, old: *b, elapsed: w.elapsed(e), spawn: !d.exists}
	u.before = progressOf(float64(u.elapsed), b.duration)
	// The last frame is taken to come at the very end of the tick before.
	if duration := w.drawnDuration(d); d.exists && duration > 0 && w.inRange(e) {
		d.lastDrawn = progressOf(float64(u.elapsed), duration)
	}

	if u.set.Has(event.FieldStartDelay) {
		b.start, b.frozenAt = w.clock.count+int64(v.delay), w.displays.frozenTicks
	}
	b.duration = int(v.duration)
	if u.set.Has(blendFields) {
		if b.duration != 0 && d.exists {
			b.from, b.fade = b.at(d.lastDrawn), fade{b.fade.at(d.lastDrawn), v.opacity()}
		} else {
			b.from, b.fade = v.Transform, fade{v.opacity(), v.opacity()}
		}
		b.to, b.billboard, b.packet, b.heldUp = v.Transform, v.billboard, u.starter, w.displays.link.stalled
		d.exists = true
	}
	u.after = progressOf(float64(w.elapsed(e)), b.duration)

	w.judgeUpdate(e, &u)
	d.batch, d.queued = batch{}, false
}

func (w *World) describeDisplay(v *model.Entity, e *entity) {
	d := e.display
	progress := w.progress(e)
	now := d.blend.at(progress)
	v.Display = &model.Display{
		Shown: (d.exists || w.is.earlyTransforms) && w.inRange(e), Partial: !d.knows(transformFields | event.FieldDuration),
		From: model.Transform(d.blend.from), To: model.Transform(d.blend.to), Now: model.Transform(now), Progress: progress,
		Duration: w.drawnDuration(d), Delay: int(d.values.delay), TeleportDuration: e.teleportDuration, Billboard: d.blend.billboard,
		Width: model.Number(d.values.width), Height: model.Number(d.values.height), ViewRange: model.Number(d.values.viewRange),
		Packets: d.packets,
	}
	if look, ok := w.facing(d.blend.billboard, w.drawn(e).Look); v.Drawn.Known && (ok || now.Translation == event.Vec{}) {
		v.Display.Origin = model.At(v.Drawn.Add(orient(now.Translation, look)))
	}
}

// facing returns the angles by which a display is turned, or false if they depend on a camera that isn't known.
func (w *World) facing(mode event.Billboard, own event.Look) (event.Look, bool) {
	if mode == event.BillboardFixed {
		return own, true
	}
	if w.self == nil || !w.self.placed {
		return own, false
	}
	camera := w.drawn(w.self).Look
	if mode != event.BillboardHorizontal {
		own.Yaw = camera.Yaw - 180
	}
	if mode != event.BillboardVertical {
		own.Pitch = -camera.Pitch
	}
	return own, true
}

// orient takes an offset from a display's own frame into the world.
func orient(v event.Vec, look event.Look) event.Vec {
	sin, cos := math.Sincos(look.Pitch * math.Pi / 180)
	return turnByYaw(event.Vec{v[0], v[1]*cos - v[2]*sin, v[1]*sin + v[2]*cos}, look.Yaw)
}
