package client

import (
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// This file takes a display's packets; display_blend.go plays them.

// Sets of a display's fields.
const (
	TransformFields = event.FieldTranslation | event.FieldScale | event.FieldLeftRotation | event.FieldRightRotation
	BoxFields       = event.FieldWidth | event.FieldHeight
	// BlendFields start a new blend, even when their values are the same as before.
	BlendFields = TransformFields | fadeFields | event.FieldBillboard | event.FieldBrightness |
		event.FieldShadowRadius | event.FieldShadowStrength | event.FieldContent | event.FieldStyle
	// interpolatorFields are the only ones that do so in 1.19.4.
	interpolatorFields = TransformFields | fadeFields | event.FieldShadowRadius | event.FieldShadowStrength
	allFields          = ^event.Fields(0)
)

// Identity is the transform that changes nothing.
var Identity = event.Transform{Scale: event.Vec{1, 1, 1}, LeftRotation: event.NoRotation, RightRotation: event.NoRotation}

// DisplayValues are a display's metadata as last received.
type DisplayValues struct {
	event.Transform
	Delay, Duration              int32
	brightness, glow             int32
	ViewRange, Width, Height     float64
	shadowRadius, shadowStrength float64
	contentHash, styleHash       uint64
	Billboard                    event.Billboard
	background                   uint32
	flags, textOpacity           uint8
}

// DisplayState is what the client keeps of a display. It holds no references, so a copy is a clone.
type DisplayState struct {
	Values  DisplayValues
	Packets model.DisplayPackets
	// known are the values that can't have changed unseen.
	known event.Fields
	// BornTick is the last tick before the spawn.
	BornTick int64
	Batch    Batch
	// queued is true while the display is among the pending ones.
	queued bool

	Blend Blend
	// Exists is false until the client has made something to draw.
	Exists bool
	// lastDrawn is the progress in the last frame that showed a blend, as of the last change.
	lastDrawn float64
}

// Batch is what has come since the display's last tick. Only the last values count.
type Batch struct {
	Set, Changed event.Fields
	// Packet is the last one, and Starter the last with a value that starts a blend.
	Packet, Starter int
	At              time.Duration
	Partial         bool
}

// DataChange is what one packet of metadata did to a display.
type DataChange struct {
	*event.Metadata
	// Before is the transform that it replaced.
	Before event.Transform
	// Changed are the values that differ from the last, and Known those that were certain until now.
	Changed, Known event.Fields
	// Earlier is what had already come since the display's last tick.
	Earlier Batch
}

// displays is what a world keeps about all its displays.
type displays struct {
	count int
	// pending are the displays with changes that wait for a tick.
	pending []*Entity
	// frozenTicks counts the ticks that a frozen world has left out, and frozen says if the last was one.
	frozenTicks int64
	frozen      bool
}

func newDisplayState(tick int64) *DisplayState {
	d := &DisplayState{
		Values: DisplayValues{Transform: Identity, brightness: -1, glow: -1, ViewRange: 1, shadowStrength: 1, textOpacity: opaqueText, background: dimBackground},
		Blend:  Blend{start: math.MinInt32},
		known:  allFields, BornTick: tick,
	}
	d.rest()
	return d
}

// rest makes the blend show the display's values from end to end.
func (d *DisplayState) rest() {
	b, v := &d.Blend, &d.Values
	b.From, b.To, b.Fade, b.Billboard = v.Transform, v.Transform, fade{v.opacity(), v.opacity()}, v.Billboard
}

// displayData takes a display's metadata.
func (w *World) displayData(p *event.Packet, e *Entity, m *event.Metadata) {
	d := e.Display
	if m.Set.Has(event.FieldViewRange) {
		w.noteDrawn(e) // it may be hidden from now on
	}

	// A live duration of 0 or less stops the frames from being noted. None is drawn between packets that come at once.
	frameBetween := !d.queued || d.Batch.At < p.At
	if w.Is.LiveDuration && m.Set.Has(event.FieldDuration) && frameBetween {
		w.noteDrawn(e)
	}

	c := &w.change
	c.Metadata, c.Before, c.Known, c.Earlier = m, d.Values.Transform, d.known, d.Batch
	changed := d.take(p.Number, m) | e.changedBy(m)
	c.Changed = changed
	e.update(m)
	b := &d.Batch
	b.Set, b.Changed, b.Partial = b.Set|m.Set, b.Changed|changed&d.known, b.Partial || m.Partial
	b.Packet, b.At = p.Number, p.At
	if m.Set.Has(BlendFields) {
		b.Starter = p.Number
	}
	d.known = d.known&^hiddenBy(m) | m.Set
	if w.Is.earlyTransforms && w.Clock.Count == d.BornTick {
		d.rest()
	}
	if !d.queued {
		d.queued = true
		w.displays.pending = append(w.displays.pending, e)
	}
	w.observer.DisplayData(p, e, c)
}

// hiddenBy returns the fields that may be in the part of m that couldn't be read.
func hiddenBy(m *event.Metadata) event.Fields {
	switch {
	case !m.Partial:
		return 0
	case !m.Set.Has(event.FieldContent):
		return allFields
	case m.Set.Has(TransformFields):
		return event.FieldStyle // the fields are in order, and only the item's mode comes after it
	}
	return event.FieldStyle | TransformFields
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
func (d *DisplayState) take(packet int, m *event.Metadata) event.Fields {
	t, v, n := taking{set: m.Set, packet: packet}, &d.Values, &d.Packets
	takeValue(&t, event.FieldStartDelay, &v.Delay, &m.StartDelay, &n.Delay)
	takeValue(&t, event.FieldDuration, &v.Duration, &m.Duration, &n.Duration)
	takeValue(&t, event.FieldTranslation, &v.Translation, &m.Translation, &n.Translation)
	takeValue(&t, event.FieldScale, &v.Scale, &m.Scale, &n.Scale)
	takeValue(&t, event.FieldLeftRotation, &v.LeftRotation, &m.LeftRotation, &n.LeftRotation)
	takeValue(&t, event.FieldRightRotation, &v.RightRotation, &m.RightRotation, &n.RightRotation)
	takeValue(&t, event.FieldBillboard, &v.Billboard, &m.Billboard, &n.Billboard)
	takeValue(&t, event.FieldViewRange, &v.ViewRange, &m.ViewRange, &n.ViewRange)
	takeValue(&t, event.FieldWidth, &v.Width, &m.Width, &n.Box)
	takeValue(&t, event.FieldHeight, &v.Height, &m.Height, &n.Box)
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
	if t.TeleportDuration != int(m.TeleportDuration) {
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

// Knows reports whether all the given values are certain.
func (d *DisplayState) Knows(fields event.Fields) bool { return d.known&fields == fields }

// forgetDisplays follows lost traffic. Displays are taken to rest in their last known poses.
func (w *World) forgetDisplays() {
	for _, e := range w.byID {
		if d := e.Display; d != nil {
			fresh := newDisplayState(d.BornTick)
			fresh.Values, fresh.Packets, fresh.known, fresh.Exists = d.Values, d.Packets, 0, true
			fresh.Blend.Duration = int(d.Values.Duration)
			fresh.rest()
			*d = *fresh
		}
	}
	w.displays.pending = nil
}
