package vanilla

import (
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// This file takes a display's packets; display_blend.go plays them.

const (
	transformFields = event.FieldTranslation | event.FieldScale | event.FieldLeftRotation | event.FieldRightRotation
	boxFields       = event.FieldWidth | event.FieldHeight
	// blendFields start a new blend, even when their values are the same as before.
	blendFields = transformFields | fadeFields | event.FieldBillboard | event.FieldBrightness |
		event.FieldShadowRadius | event.FieldShadowStrength | event.FieldContent | event.FieldStyle
	allFields = ^event.Fields(0)
)

var identity = event.Transform{Scale: event.Vec{1, 1, 1}, LeftRotation: event.NoRotation, RightRotation: event.NoRotation}

// displayValues are a display's metadata as last received.
type displayValues struct {
	event.Transform
	delay, duration              int32
	brightness, glow             int32
	viewRange, width, height     float64
	shadowRadius, shadowStrength float64
	contentHash, styleHash       uint64
	billboard                    event.Billboard
	background                   uint32
	flags, textOpacity           uint8
}

// displayState is what the client keeps of a display. It holds no references, so a copy is a clone.
type displayState struct {
	values  displayValues
	packets model.DisplayPackets
	// known are the values that can't have changed unseen.
	known event.Fields
	// bornTick is the last tick before the spawn.
	bornTick int64
	batch    batch
	// queued is true while the display is among the pending ones.
	queued bool

	blend blend
	// exists is false until the client has made something to draw.
	exists bool
	// lastDrawn is the progress in the last frame that showed a blend, as of the last change.
	lastDrawn float64

	// What the rules are watching.
	move    lastMove
	stream  stream
	join    lateJoin
	repeats repeats
	// restarts and mismatches count the blends in a row with that fault.
	restarts, mismatches int
	site                 int
}

// batch is what has come since the display's last tick. Only the last values count.
type batch struct {
	set, changed event.Fields
	// packet is the last one, and starter the last with a value that starts a blend.
	packet, starter int
	at              time.Duration
	partial         bool
	overwrite       overwrite
	lateGlide       lateGlide
}

// lastMove is the last packet that gave a display a position.
type lastMove struct {
	at       time.Duration
	packet   int
	absolute bool
	distance float64
	// glide is the duration that it took, and glideAt when that last changed.
	glide   int
	glideAt time.Duration
	// prepared is true if the duration changed just before the move.
	prepared bool
	restarts int
	// jump sums the moves without a glide since tick jumpTick, the last of them in jumpPacket.
	jump       event.Vec
	jumpTick   int64
	jumpPacket int
}

// displayWatch is what a world keeps about all its displays.
type displayWatch struct {
	count int
	// pending are the displays with changes that wait for a tick.
	pending []*entity
	// frozenTicks counts the ticks that a frozen world has left out, and frozen says if the last was one.
	frozenTicks int64
	frozen      bool

	link           link
	doubts         []doubt
	sites          sites
	played, joined []model.LongBlend

	// started and rigs are scratch space for one tick.
	started []*entity
	rigs    map[rigKey]rig
}

func newDisplayState(tick int64) *displayState {
	d := &displayState{
		values: displayValues{Transform: identity, brightness: -1, glow: -1, viewRange: 1, shadowStrength: 1, textOpacity: opaqueText, background: dimBackground},
		blend:  blend{start: math.MinInt32},
		known:  allFields, bornTick: tick,
	}
	d.rest()
	return d
}

// rest makes the blend show the display's values from end to end.
func (d *displayState) rest() {
	b, v := &d.blend, &d.values
	b.from, b.to, b.fade, b.billboard = v.Transform, v.Transform, fade{v.opacity(), v.opacity()}, v.billboard
}

func (d *displayState) clone() *displayState {
	c := *d
	return &c
}

// clone copies d for a world that has the given entities.
func (d *displayWatch) clone(byID map[int32]*entity) displayWatch {
	c := *d
	c.pending, c.doubts, c.started, c.rigs = nil, nil, nil, nil
	c.played, c.joined = slices.Clip(d.played), slices.Clip(d.joined)
	for _, e := range d.pending {
		if !e.gone {
			c.pending = append(c.pending, byID[e.id])
		}
	}
	for _, doubt := range d.doubts {
		if !doubt.entity.gone {
			doubt.entity = byID[doubt.entity.id]
			c.doubts = append(c.doubts, doubt)
		}
	}
	return c
}

// displayData takes metadata, before the entity's own traits do.
func (w *World) displayData(p *event.Packet, e *entity, m *event.Metadata) {
	d := e.display
	w.checkNumbers(p, e, m)
	w.checkText(p, e, m)
	w.checkGlideRange(p, e, m)
	if m.Set.Has(event.FieldViewRange) {
		w.noteDrawn(e) // it may be hidden from now on
	}

	before := d.values.Transform
	changed := d.take(p.Number, m) | e.changedBy(m)
	w.checkRedundantData(p, e, m, changed|m.Set&^d.known)
	if changed.Has(event.FieldTeleportDuration) {
		w.noteGlideChange(p, e)
	}
	if m.Set.Has(transformFields) {
		d.noteFrame(p, m, changed&d.known, &before)
		w.paceFrame(p, e, m, &before)
	}

	b := &d.batch
	b.set, b.changed, b.partial = b.set|m.Set, b.changed|changed&d.known, b.partial || m.Partial
	b.packet, b.at = p.Number, p.At
	if m.Set.Has(blendFields) {
		b.starter = p.Number
	}
	d.known = d.known&^hiddenBy(m) | m.Set
	if w.is.earlyTransforms && w.clock.count == d.bornTick {
		d.rest()
	}
	if !d.queued {
		d.queued = true
		w.displays.pending = append(w.displays.pending, e)
	}
}

// hiddenBy returns the fields that may be in the part of m that couldn't be read.
func hiddenBy(m *event.Metadata) event.Fields {
	switch {
	case !m.Partial:
		return 0
	case !m.Set.Has(event.FieldContent):
		return allFields
	case m.Set.Has(transformFields):
		return event.FieldStyle // the fields are in order, and only the item's mode comes after it
	}
	return event.FieldStyle | transformFields
}

// paceFrame tells the watch for starvation of a transform.
func (w *World) paceFrame(p *event.Packet, e *entity, m *event.Metadata, before *event.Transform) {
	d, cover := e.display, 0
	if d.exists && (m.Set | d.batch.set).Has(event.FieldStartDelay) && d.values.viewRange > 0 {
		cover = max(0, int(d.values.duration))
	}
	w.paced(p, e, transforms, cover, transformStep(before, &d.values.Transform))
}

// taking is the work of copying one packet's values.
type taking struct {
	set, changed event.Fields
	packet       int
}

func takeValue[T comparable](t *taking, field event.Fields, into, value *T, packet *int) {
	if !t.set.Has(field) {
		return
	}
	if *into != *value {
		*into = *value
		t.changed |= field
	}
	if packet != nil {
		*packet = t.packet
	}
}

// take stores the values in m and returns those that are new.
func (d *displayState) take(packet int, m *event.Metadata) event.Fields {
	t, v, n := taking{set: m.Set, packet: packet}, &d.values, &d.packets
	takeValue(&t, event.FieldStartDelay, &v.delay, &m.StartDelay, &n.Delay)
	takeValue(&t, event.FieldDuration, &v.duration, &m.Duration, &n.Duration)
	takeValue(&t, event.FieldTranslation, &v.Translation, &m.Translation, &n.Translation)
	takeValue(&t, event.FieldScale, &v.Scale, &m.Scale, &n.Scale)
	takeValue(&t, event.FieldLeftRotation, &v.LeftRotation, &m.LeftRotation, &n.LeftRotation)
	takeValue(&t, event.FieldRightRotation, &v.RightRotation, &m.RightRotation, &n.RightRotation)
	takeValue(&t, event.FieldBillboard, &v.billboard, &m.Billboard, &n.Billboard)
	takeValue(&t, event.FieldViewRange, &v.viewRange, &m.ViewRange, &n.ViewRange)
	takeValue(&t, event.FieldWidth, &v.width, &m.Width, &n.Box)
	takeValue(&t, event.FieldHeight, &v.height, &m.Height, &n.Box)
	takeValue(&t, event.FieldContent, &v.contentHash, &m.ContentHash, &n.Content)
	takeValue(&t, event.FieldStyle, &v.styleHash, &m.StyleHash, nil)
	takeValue(&t, event.FieldOpacity, &v.textOpacity, &m.Opacity, nil)
	takeValue(&t, event.FieldBackground, &v.background, &m.Background, nil)
	takeValue(&t, event.FieldBrightness, &v.brightness, &m.Brightness, nil)
	takeValue(&t, event.FieldShadowRadius, &v.shadowRadius, &m.ShadowRadius, nil)
	takeValue(&t, event.FieldShadowStrength, &v.shadowStrength, &m.ShadowStrength, nil)
	takeValue(&t, event.FieldGlow, &v.glow, &m.Glow, nil)
	takeValue(&t, event.FieldFlags, &v.flags, &m.Flags, nil)
	if m.Set.Has(event.FieldTeleportDuration) {
		n.TeleportDuration = packet
	}
	return t.changed
}

// changedBy returns the traits of a display to which m gives new values.
func (t *traits) changedBy(m *event.Metadata) event.Fields {
	var differ event.Fields
	if t.teleportDuration != int(m.TeleportDuration) {
		differ |= event.FieldTeleportDuration
	}
	if t.name != m.Name {
		differ |= event.FieldName
	}
	if t.content != m.Content {
		differ |= event.FieldContent
	}
	if t.stance != m.Pose {
		differ |= event.FieldPose
	}
	return differ & m.Set
}

// knows reports whether all the given values are certain.
func (d *displayState) knows(fields event.Fields) bool { return d.known&fields == fields }

// displayMove takes a position, before the display is aimed at it.
func (w *World) displayMove(p *event.Packet, e *entity, to pose) {
	if !e.placed || !e.track.Known || e.vehicle != nil {
		return
	}
	absolute := !slices.ContainsFunc(p.Events, func(e event.Event) bool {
		_, relative := e.(*event.Move)
		return relative
	})
	d, step := e.display, to.pos.Sub(e.track.Pos)
	m := &d.move
	if samePose(to, e.destination()) {
		w.checkGlideRestart(p, e, absolute)
		w.checkRedundantMove(p, e, absolute)
		return
	}
	d.batch.lateGlide, d.repeats.moves = lateGlide{}, 0 // a new duration was meant for this move
	m.at, m.packet, m.absolute, m.distance, m.restarts = p.At, p.Number, absolute, step.Len(), 0
	m.glide, m.prepared = e.teleportDuration, d.packets.TeleportDuration > 0 && w.together(m.glideAt, p.At)
	if m.glide <= 0 {
		if m.jumpTick != w.clock.count {
			m.jump = event.Vec{}
		}
		m.jump, m.jumpTick, m.jumpPacket = m.jump.Add(step), w.clock.count, p.Number
	}
}

// together reports whether two packets came close enough to be from one server tick.
func (w *World) together(first, second time.Duration) bool { return second-first < w.clock.length/2 }

// samePose allows for the rounding of relative moves and of angles sent as bytes.
func samePose(a, b pose) bool {
	const grid, angle = 2.0 / event.DeltaScale, 360.0 / 256
	return a.pos.Sub(b.pos).LenSqr() < grid*grid && math.Abs(wrapDegrees(a.Yaw-b.Yaw)) < angle && math.Abs(a.Pitch-b.Pitch) < angle
}

// forgetDisplays follows lost traffic. Displays are taken to rest in their last known poses.
func (w *World) forgetDisplays() {
	for _, e := range w.byID {
		if d := e.display; d != nil {
			fresh := newDisplayState(d.bornTick)
			fresh.values, fresh.packets, fresh.known, fresh.exists = d.values, d.packets, 0, true
			fresh.blend.duration = int(d.values.duration)
			fresh.rest()
			*d = *fresh
		}
	}
	w.displays.pending, w.displays.doubts = nil, nil
}
