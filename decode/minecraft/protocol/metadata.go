package protocol

import (
	"slices"

	"ticktap/model/event"
)

// Serializer is the type of a metadata value.
type Serializer string

// The serializers of the fields that we read. Others go by minecraft-data's names too.
const (
	Byte         Serializer = "byte"
	Int          Serializer = "int"
	Float        Serializer = "float"
	Boolean      Serializer = "boolean"
	String       Serializer = "string"
	Text         Serializer = "component"
	OptionalText Serializer = "optional_component"
	ItemStack    Serializer = "item_stack"
	BlockState   Serializer = "block_state"
	Pose         Serializer = "pose"
	Vector3      Serializer = "vector3"
	Quaternion   Serializer = "quaternion"
	Rotations    Serializer = "rotations"
)

// Serializer returns the serializer with an id, or "" for a modded one.
func (v *Version) Serializer(id int32) Serializer { return at(v.serializers, id) }

// SerializerID returns the id of a serializer.
func (v *Version) SerializerID(s Serializer) (int32, bool) { return index(v.serializers, s) }

// Field is an entry of an entity's metadata.
type Field struct {
	// Name is, for a display's own fields, the name in NBT.
	Name       string
	Index      uint8
	Serializer Serializer
	// Sets is what the field changes in an [event.Metadata]. It is 0 where only the type is checked.
	Sets event.Fields
}

// knownFields are the fields that table files may name. Their indices are in those files.
var knownFields = []Field{
	{Name: "flags", Serializer: Byte, Sets: event.FieldFlags},
	{Name: "custom_name", Serializer: OptionalText, Sets: event.FieldName},
	{Name: "plain_name", Serializer: String, Sets: event.FieldName},
	{Name: "pose", Serializer: Pose, Sets: event.FieldPose},
	{Name: "baby", Serializer: Boolean, Sets: event.FieldBaby},
	{Name: "armor_stand_flags", Serializer: Byte, Sets: event.FieldBaby | event.FieldMarker},
	{Name: "stack", Serializer: ItemStack, Sets: event.FieldItem},

	{Name: "head_pose", Serializer: Rotations, Sets: event.FieldHeadPose},
	{Name: "body_pose", Serializer: Rotations, Sets: event.FieldBodyPose},
	{Name: "left_arm_pose", Serializer: Rotations, Sets: event.FieldLeftArmPose},
	{Name: "right_arm_pose", Serializer: Rotations, Sets: event.FieldRightArmPose},
	{Name: "left_leg_pose", Serializer: Rotations, Sets: event.FieldLeftLegPose},
	{Name: "right_leg_pose", Serializer: Rotations, Sets: event.FieldRightLegPose},

	{Name: "ticks_frozen", Serializer: Int},
	{Name: "living_entity_flags", Serializer: Byte},
	{Name: "health", Serializer: Float},
	{Name: "effect_color", Serializer: Int},
	{Name: "effect_particles", Serializer: "particles"},
	{Name: "effect_ambience", Serializer: Boolean},
	{Name: "arrow_count", Serializer: Int},
	{Name: "stinger_count", Serializer: Int},
	{Name: "sleeping_pos", Serializer: "optional_block_pos"},
	{Name: "response", Serializer: Boolean},

	{Name: "start_interpolation", Serializer: Int, Sets: event.FieldStartDelay},
	{Name: "interpolation_duration", Serializer: Int, Sets: event.FieldDuration},
	{Name: "teleport_duration", Serializer: Int, Sets: event.FieldTeleportDuration},
	{Name: "translation", Serializer: Vector3, Sets: event.FieldTranslation},
	{Name: "scale", Serializer: Vector3, Sets: event.FieldScale},
	{Name: "left_rotation", Serializer: Quaternion, Sets: event.FieldLeftRotation},
	{Name: "right_rotation", Serializer: Quaternion, Sets: event.FieldRightRotation},
	{Name: "billboard", Serializer: Byte, Sets: event.FieldBillboard},
	{Name: "brightness", Serializer: Int, Sets: event.FieldBrightness},
	{Name: "view_range", Serializer: Float, Sets: event.FieldViewRange},
	{Name: "shadow_radius", Serializer: Float, Sets: event.FieldShadowRadius},
	{Name: "shadow_strength", Serializer: Float, Sets: event.FieldShadowStrength},
	{Name: "width", Serializer: Float, Sets: event.FieldWidth},
	{Name: "height", Serializer: Float, Sets: event.FieldHeight},
	{Name: "glow_color_override", Serializer: Int, Sets: event.FieldGlow},

	{Name: "block_state", Serializer: BlockState, Sets: event.FieldContent},
	{Name: "item", Serializer: ItemStack, Sets: event.FieldContent},
	{Name: "text", Serializer: Text, Sets: event.FieldContent},
	{Name: "item_display", Serializer: Byte, Sets: event.FieldStyle},
	{Name: "line_width", Serializer: Int, Sets: event.FieldStyle},
	{Name: "background", Serializer: Int, Sets: event.FieldBackground},
	{Name: "text_opacity", Serializer: Byte, Sets: event.FieldOpacity},
	{Name: "style_flags", Serializer: Byte, Sets: event.FieldStyle},
}

// Fields lists the fields that we read on an entity type. A type that isn't
// listed has those that all entities share. The result must not be modified.
func (v *Version) Fields(entityType int32) []Field {
	if e := at(v.entities, entityType); e != nil {
		return e.fields
	}
	return v.sharedFields
}

// FieldAt returns an entity type's field at an index, if it is one that we read.
func (v *Version) FieldAt(entityType int32, index uint8) (Field, bool) {
	fields := v.Fields(entityType)
	for i := range fields {
		if fields[i].Index == index {
			return fields[i], true
		}
	}
	return Field{}, false
}

// unreadFields are shared by all entities from 1.10 on. We only check their types.
var unreadFields = []Field{
	{Name: "air", Index: 1, Serializer: Int},
	{Name: "custom_name_visible", Index: 3, Serializer: Boolean},
	{Name: "silent", Index: 4, Serializer: Boolean},
}

// noGravity is shared by all entities from 1.10 on.
var noGravity = Field{Name: "no_gravity", Index: 5, Serializer: Boolean, Sets: event.FieldNoGravity}

// CertainField returns what an index must hold, which is the zero Field if it must hold nothing. That is known of
// displays, interactions and armour stands, and of the fields that all entities share. Mods add fields to mobs and shift the rest.
func (v *Version) CertainField(entityType int32, index uint8) (f Field, certain bool) {
	lists := [...][]Field{v.sharedFields, unreadFields, nil}
	e := at(v.entities, entityType)
	complete := e != nil && e.complete
	if complete {
		lists[0], lists[2] = e.fields, e.unread
	}
	if v.Layout.FixedPoint {
		// The shared fields of 1.8 have other types.
		f, certain = v.FieldAt(entityType, index)
		return f, certain && complete && !slices.Contains(v.sharedFields, f)
	}
	beyond := true
	for _, list := range lists {
		for i := range list {
			if list[i].Index == index {
				return list[i], true
			}
			beyond = beyond && list[i].Index < index
		}
	}
	return f, complete && beyond && v.Layout.FieldArray
}
