package minecraft

import (
	"cmp"
	"hash/fnv"
	"strconv"
	"strings"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

const (
	endOfMetadata = 0xff
	// maxMismatches is enough for every field of a display; a packet could repeat them without end.
	maxMismatches = 32

	armorStandSmall       = 0x01
	armorStandArms        = 0x04
	armorStandNoBasePlate = 0x08
	armorStandMarker      = 0x10
)

func (d *Decoder) metadata() { d.values(d.r.varInt()) }

// values reads an entity's metadata.
func (d *Decoder) values(entity int32) {
	r, e := &d.r, &d.out.metadata
	d.beginItems()
	misread := d.readValues(entity)
	if misread && d.rewindItems() {
		misread = d.readValues(entity)
	}
	if len(e.Mismatches) > 0 && misread {
		// With a serializer id from another version the value isn't of the type
		// that it claims, so what seemed to follow it can't be trusted.
		*e = event.Metadata{ID: e.ID, Partial: true, Mismatches: e.Mismatches[:1]}
		r.problem = ""
	}
	if e.Partial {
		d.finishEarly(e)
	} else {
		d.finish(e)
	}
}

// readValues reads until the end, or until a value whose length is unknown.
func (d *Decoder) readValues(entity int32) (misread bool) {
	r, e := &d.r, &d.out.metadata
	*e = event.Metadata{ID: entity}
	entityType := d.world.typeOf(e.ID)
	for !e.Partial && !r.failed() {
		index, id, serializer, more := d.nextValue()
		if !more {
			break
		}
		field, known := d.version.FieldAt(entityType, index)
		switch {
		case r.failed():
		case known && field.Serializer == serializer:
			d.field(e, field)
		default:
			field, certain := d.certainField(entityType, index)
			// Where nothing belongs, a modded serializer differs from nothing: the mod has added the field.
			if !certain || field.Serializer == serializer {
				e.Skipped.Add(index)
				d.world.modded = d.world.modded || serializer == ""
			} else if len(e.Mismatches) < maxMismatches {
				e.Mismatches = append(e.Mismatches, event.Mismatch{
					Index: int(index), Field: field.Name, Want: string(field.Serializer),
					Got: cmp.Or(string(serializer), "unknown_"+strconv.Itoa(int(id))),
				})
			}
			e.Partial = !d.skipValue(serializer)
		}
	}
	return r.failed() || r.left() > 0 || e.Partial
}

// certainField allows for mods, which add fields to all living entities and so shift an armour stand's own.
func (d *Decoder) certainField(entityType int32, index uint8) (protocol.Field, bool) {
	if d.world.modded && d.version.IsLiving(entityType) {
		entityType = unknownType
	}
	return d.version.CertainField(entityType, index)
}

func (d *Decoder) field(e *event.Metadata, f protocol.Field) {
	r := &d.r
	e.Set |= f.Sets
	switch f.Sets {
	case event.FieldFlags:
		e.Flags = r.u8()
	case event.FieldName:
		e.Name = ""
		if f.Serializer == protocol.String {
			e.Name = plain(r.string())
		} else if r.bool() {
			e.Name = d.text()
		}
	case event.FieldPose:
		e.Pose = r.varInt()
	case event.FieldNoGravity:
		e.NoGravity = r.bool()
	case event.FieldBaby:
		e.Baby = r.bool()
	case event.FieldBaby | event.FieldMarker:
		flags := r.u8()
		e.Baby, e.Marker = flags&armorStandSmall != 0, flags&armorStandMarker != 0
		e.Arms, e.NoBasePlate = flags&armorStandArms != 0, flags&armorStandNoBasePlate != 0
	case event.FieldHeadPose, event.FieldBodyPose, event.FieldLeftArmPose, event.FieldRightArmPose, event.FieldLeftLegPose, event.FieldRightLegPose:
		*e.StandPose.Part(f.Sets) = r.vec32()
	case event.FieldStartDelay:
		e.StartDelay = r.varInt()
	case event.FieldDuration:
		e.Duration = r.varInt()
	case event.FieldTeleportDuration:
		e.TeleportDuration = r.varInt()
	case event.FieldTranslation:
		e.Translation = r.vec32()
	case event.FieldScale:
		e.Scale = r.vec32()
	case event.FieldLeftRotation:
		e.LeftRotation = r.quat()
	case event.FieldRightRotation:
		e.RightRotation = r.quat()
	case event.FieldBillboard:
		if e.Billboard = event.Billboard(r.u8()); e.Billboard > event.BillboardCenter {
			e.Billboard = event.BillboardFixed // as the client does
		}
	case event.FieldBrightness:
		e.Brightness = r.varInt()
	case event.FieldViewRange:
		e.ViewRange = r.f32()
	case event.FieldShadowRadius:
		e.ShadowRadius = r.f32()
	case event.FieldShadowStrength:
		e.ShadowStrength = r.f32()
	case event.FieldWidth:
		e.Width = r.f32()
	case event.FieldHeight:
		e.Height = r.f32()
	case event.FieldGlow:
		e.Glow = r.varInt()
	case event.FieldOpacity:
		e.Opacity = r.u8()
	case event.FieldBackground:
		e.Background = uint32(r.varInt())
	case event.FieldItem, event.FieldContent:
		d.content(e, f)
	case event.FieldStyle:
		start := r.pos
		d.skipValue(f.Serializer)
		// A sum, because options may come in any order.
		e.StyleHash += hash(f.Index, r.data[start:r.pos])
	}
}

// content reads a display's block, item or text, or a dropped item's stack.
func (d *Decoder) content(e *event.Metadata, f protocol.Field) {
	r := &d.r
	start := r.pos
	switch f.Serializer {
	case protocol.BlockState:
		e.Content = d.version.BlockName(r.varInt())
	case protocol.Text:
		e.Content = d.text()
		e.ContentSize = r.pos - start
	default:
		var names itemNames
		s := d.item(&names)
		e.Content, e.ItemLabel, e.Count, e.Partial = d.version.ItemName(s.id), "", s.count, !s.whole
		if names.found() {
			e.ItemLabel = d.label(s.id, &names)
		}
	}
	end := r.pos
	if e.Partial {
		end = len(r.data) // the components end somewhere in there
	}
	e.ContentHash = hash(f.Index, r.data[start:end])
}

func hash(index uint8, value []byte) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte{index}) // a hash never fails
	_, _ = h.Write(value)
	return h.Sum64()
}

// skipValue reports whether it could tell where the value ends.
func (d *Decoder) skipValue(s protocol.Serializer) bool {
	r := &d.r
	if inner, ok := strings.CutPrefix(string(s), "optional_"); ok && inner != "block_state" && inner != "unsigned_int" {
		return !r.bool() || d.skipValue(protocol.Serializer(inner))
	}
	switch s {
	case protocol.Byte, protocol.Boolean:
		r.take(1)
	case "short":
		r.take(2)
	case protocol.Float, "fixed_int":
		r.take(4)
	case "block_pos":
		r.take(8)
	case protocol.Vector3, protocol.Rotations, "block_coordinates":
		r.take(12)
	case protocol.Quaternion, "uuid":
		r.take(16)
	case protocol.Int, protocol.Pose, "direction", "optional_unsigned_int", "humanoid_arm", "dye_color":
		r.varInt()
	case "long":
		r.skipVarLong()
	case "villager_data":
		r.varInt()
		r.varInt()
		r.varInt()
	case protocol.String:
		r.bytes()
	case "global_pos":
		r.bytes()
		r.take(8)
	case protocol.Text:
		d.skipText()
	case "compound_tag":
		d.skipNBT()
	case protocol.ItemStack:
		return d.item(nil).whole
	case "particles":
		return r.varInt() == 0
	case "painting_variant":
		return r.varInt() != 0 || !d.layout.InlinePaintings
	case "wolf_variant":
		return r.varInt() != 0 || !d.layout.InlineWolves
	default:
		if !strings.HasSuffix(string(s), "_variant") && !strings.HasSuffix(string(s), "_state") {
			return false
		}
		r.varInt()
	}
	return true
}
