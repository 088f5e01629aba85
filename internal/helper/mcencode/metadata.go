package mcencode

import (
	"slices"

	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

// metadata writes the fields in e.Set, and an empty value of the wrong type for
// each mismatch. An event holds no more of a style than its hash, so the low
// byte of that is written as the type's first style option.
func (w *writer) metadata(e *event.Metadata) string {
	const endOfList = pk.UnsignedByte(0xFF)
	endsInItem := w.layout.ItemComponents && e.Set.Has(event.FieldContent|event.FieldItem)
	w.refuse(e.Partial && !endsInItem, "values that were never read")
	kind, spawned := w.types[e.ID]
	if !spawned {
		kind = -1 // which has only the fields that all entities share
	}

	w.put(pk.VarInt(e.ID))
	left := e.Set
	for _, f := range w.version.Fields(kind) {
		if left.Has(f.Sets) {
			left &^= f.Sets
			w.entry(f.Index, f.Serializer)
			w.value(f, e)
		}
	}
	if left != 0 {
		w.fail("entity %d lacks the fields %#x, or was never spawned", e.ID, uint32(left))
	}
	for _, m := range e.Mismatches {
		// The mismatch may come from an older version, where the index meant something else.
		right, _ := w.version.CertainField(kind, uint8(m.Index))
		wrong := protocol.Field{Serializer: wrongType(protocol.Serializer(m.Got), right.Serializer)}
		w.entry(uint8(m.Index), wrong.Serializer)
		w.value(wrong, &event.Metadata{})
	}
	w.put(endOfList)
	return "entity_metadata"
}

// wrongType is the serializer that a mismatch came with, or if we write no such values, another that is as wrong.
func wrongType(got, right protocol.Serializer) protocol.Serializer {
	written := []protocol.Serializer{
		protocol.Byte, protocol.Int, protocol.Pose, protocol.Boolean, protocol.Float, protocol.String, protocol.Vector3,
		protocol.Quaternion, protocol.Text, protocol.OptionalText, protocol.BlockState, protocol.ItemStack,
	}
	if got != right && slices.Contains(written, got) {
		return got
	}
	if right == protocol.Byte {
		return protocol.Int
	}
	return protocol.Byte
}

func (w *writer) entry(index uint8, s protocol.Serializer) {
	id, ok := w.version.SerializerID(s)
	if !ok {
		w.fail("there is no serializer %q", s)
	}
	w.put(pk.UnsignedByte(index), pk.VarInt(id))
}

func (w *writer) value(f protocol.Field, e *event.Metadata) {
	switch f.Serializer {
	case protocol.Byte:
		w.put(pk.UnsignedByte(integerOf(f.Sets, e)))
	case protocol.Int, protocol.Pose:
		w.put(pk.VarInt(integerOf(f.Sets, e)))
	case protocol.Boolean:
		if f.Sets == event.FieldNoGravity {
			w.put(pk.Boolean(e.NoGravity))
		} else {
			w.put(pk.Boolean(e.Baby))
		}
	case protocol.Float:
		w.put(pk.Float(floatOf(f.Sets, e)))
	case protocol.Vector3:
		v := e.Translation
		if f.Sets == event.FieldScale {
			v = e.Scale
		}
		w.put(floats(v[:]...))
	case protocol.Rotations:
		w.put(floats(e.StandPose.Part(f.Sets)[:]...))
	case protocol.Quaternion:
		q := e.LeftRotation
		if f.Sets == event.FieldRightRotation {
			q = e.RightRotation
		}
		w.put(floats(q[:]...))
	case protocol.String:
		w.put(pk.String(e.Name))
	case protocol.Text:
		w.text(e.Content)
	case protocol.OptionalText:
		w.put(pk.Boolean(e.Name != ""))
		if e.Name != "" {
			w.text(e.Name)
		}
	case protocol.BlockState:
		state, ok := registryID(e.Content, "block_", w.version.BlockState)
		if !ok && e.Content != "" {
			w.fail("there is no block %q", e.Content)
		}
		w.put(pk.VarInt(state))
	case protocol.ItemStack:
		count := max(1, e.Count) // a display needs no count
		if f.Sets == event.FieldItem {
			count = e.Count
		}
		w.item(e.Content, e.ItemLabel, count, e.Partial)
	default:
		w.fail("an event holds no value for serializer %q", f.Serializer)
	}
}

func integerOf(field event.Fields, e *event.Metadata) int32 {
	switch field {
	case event.FieldFlags:
		return int32(e.Flags)
	case event.FieldPose:
		return e.Pose
	case event.FieldBaby | event.FieldMarker:
		return armourStandFlags(e)
	case event.FieldStartDelay:
		return e.StartDelay
	case event.FieldDuration:
		return e.Duration
	case event.FieldTeleportDuration:
		return e.TeleportDuration
	case event.FieldBillboard:
		return int32(e.Billboard)
	case event.FieldBrightness:
		return e.Brightness
	case event.FieldGlow:
		return e.Glow
	case event.FieldOpacity:
		return int32(e.Opacity)
	case event.FieldBackground:
		return int32(e.Background)
	case event.FieldStyle:
		return int32(uint8(e.StyleHash))
	}
	return 0
}

func armourStandFlags(e *event.Metadata) (flags int32) {
	const small, arms, noBasePlate, marker = 0x01, 0x04, 0x08, 0x10
	if e.Baby {
		flags |= small
	}
	if e.Arms {
		flags |= arms
	}
	if e.NoBasePlate {
		flags |= noBasePlate
	}
	if e.Marker {
		flags |= marker
	}
	return flags
}

func floatOf(field event.Fields, e *event.Metadata) float64 {
	switch field {
	case event.FieldViewRange:
		return e.ViewRange
	case event.FieldShadowRadius:
		return e.ShadowRadius
	case event.FieldShadowStrength:
		return e.ShadowStrength
	case event.FieldWidth:
		return e.Width
	case event.FieldHeight:
		return e.Height
	}
	return 0
}
