package event

import "math/bits"

// MaxGlide is the longest teleport_duration that a server keeps when it loads a display.
const MaxGlide = 59

// Fields is a set of metadata fields.
type Fields uint32

// The metadata fields that bear on movement or identify an entity.
const (
	FieldFlags Fields = 1 << iota
	FieldName
	FieldPose
	// FieldBaby is an ageable mob's baby flag, or an armour stand's small flag.
	FieldBaby
	FieldMarker
	// FieldItem is the stack of a dropped item.
	FieldItem

	FieldStartDelay
	FieldDuration
	FieldTeleportDuration
	FieldTranslation
	FieldScale
	FieldLeftRotation
	FieldRightRotation
	FieldBillboard
	FieldBrightness
	FieldViewRange
	FieldShadowRadius
	FieldShadowStrength
	FieldWidth
	FieldHeight
	FieldGlow
	// FieldContent is a display's block, item or text.
	FieldContent
	// FieldStyle is any option of the content that doesn't blend: item mode, line width or text style.
	FieldStyle
	FieldOpacity
	FieldBackground

	FieldHeadPose
	FieldBodyPose
	FieldLeftArmPose
	FieldRightArmPose
	FieldLeftLegPose
	FieldRightLegPose

	FieldNoGravity
)

// FlagInvisible is the bit of [Metadata.Flags] that hides an entity, though not its name or equipment.
const FlagInvisible = 0x20

// Has reports whether any of the given fields is in the set.
func (f Fields) Has(some Fields) bool { return f&some != 0 }

// Each yields the fields in the set, one at a time.
func (f Fields) Each(yield func(Fields) bool) {
	for f != 0 && yield(f&-f) {
		f &= f - 1
	}
}

// Indices is a set of metadata indices.
type Indices [4]uint64

// Add puts an index into the set.
func (s *Indices) Add(index uint8) { s[index/64] |= 1 << (index % 64) }

func (s *Indices) list() (all []int) {
	for word, set := range s {
		for ; set != 0; set &= set - 1 {
			all = append(all, 64*word+bits.TrailingZeros64(set))
		}
	}
	return all
}

// Transform is a display's pose relative to its entity.
type Transform struct {
	Translation   Vec  `json:"translation"`
	Scale         Vec  `json:"scale"`
	LeftRotation  Quat `json:"left_rotation"`
	RightRotation Quat `json:"right_rotation"`
}

// Billboard says which of a display's axes follow the camera.
type Billboard uint8

// The billboard modes.
const (
	BillboardFixed Billboard = iota
	BillboardVertical
	BillboardHorizontal
	BillboardCenter
)

// MarshalText returns the mode's name in NBT.
func (b Billboard) MarshalText() ([]byte, error) {
	if b > BillboardCenter {
		b = BillboardFixed
	}
	return []byte([...]string{"fixed", "vertical", "horizontal", "center"}[b]), nil
}

// Mismatch is a metadata value whose type isn't its field's, which makes the client throw.
type Mismatch struct {
	Index int `json:"index"`
	// Field is the name in NBT, such as "teleport_duration". It and Want are empty for an index that the entity lacks.
	Field string `json:"field"`
	Want  string `json:"want"`
	Got   string `json:"got"`
}

// Metadata changes the fields in Set and leaves the others alone. The client
// counts a field as changed even when its value is the same.
type Metadata struct {
	ID  int32
	Set Fields

	// Flags are the bits that every entity has, such as 0x20 for invisible.
	Flags uint8
	// Name is the custom name as plain text.
	Name string
	// Pose is 0 for standing and 5 for crouching.
	Pose      int32
	Baby      bool
	Marker    bool
	NoGravity bool
	// Arms and NoBasePlate are the other flags of an armour stand. They come with FieldMarker.
	Arms, NoBasePlate bool
	StandPose         StandPose
	// Count is the size of a dropped item's stack, whose name is in Content.
	Count int

	StartDelay       int32
	Duration         int32
	TeleportDuration int32
	Transform
	Billboard      Billboard
	Brightness     int32
	ViewRange      float64
	ShadowRadius   float64
	ShadowStrength float64
	// Width and Height are a display's culling box, or the size of an interaction.
	Width, Height float64
	Glow          int32
	// Opacity is a text's, and Background the colour behind it as ARGB.
	Opacity    uint8
	Background uint32
	// Content is a block's or item's name, or text without its formatting.
	Content string
	// ItemLabel tells an item from others of its kind: its model, custom model data or given name.
	ItemLabel string
	// ContentSize is the length of a text's encoded form.
	ContentSize int
	// ContentHash and StyleHash tell changed values from repeated ones.
	ContentHash, StyleHash uint64

	// Skipped are the indices of the values that were passed over unread.
	Skipped Indices
	// Partial is true when a value that can't be skipped hid the rest of the packet.
	Partial bool
	// Mismatches are left out of Set.
	Mismatches []Mismatch
}

// Kind implements [Event].
func (*Metadata) Kind() string { return "metadata" }

// Changes is the JSON form of [Metadata]: only the fields in Set, a display's under
// their names in NBT. Its block, item or text is "content", and "style" stands for their options.
type Changes struct {
	ID               int32      `json:"id"`
	Flags            *uint8     `json:"flags,omitzero"`
	Name             *string    `json:"custom_name,omitzero"`
	Pose             *int32     `json:"pose,omitzero"`
	Baby             *bool      `json:"baby,omitzero"`
	Marker           *bool      `json:"marker,omitzero"`
	NoGravity        *bool      `json:"no_gravity,omitzero"`
	Arms             *bool      `json:"arms,omitzero"`
	NoBasePlate      *bool      `json:"no_base_plate,omitzero"`
	HeadPose         *Vec       `json:"head_pose,omitzero"`
	BodyPose         *Vec       `json:"body_pose,omitzero"`
	LeftArmPose      *Vec       `json:"left_arm_pose,omitzero"`
	RightArmPose     *Vec       `json:"right_arm_pose,omitzero"`
	LeftLegPose      *Vec       `json:"left_leg_pose,omitzero"`
	RightLegPose     *Vec       `json:"right_leg_pose,omitzero"`
	Count            *int       `json:"count,omitzero"`
	StartDelay       *int32     `json:"start_interpolation,omitzero"`
	Duration         *int32     `json:"interpolation_duration,omitzero"`
	TeleportDuration *int32     `json:"teleport_duration,omitzero"`
	Translation      *Vec       `json:"translation,omitzero"`
	Scale            *Vec       `json:"scale,omitzero"`
	LeftRotation     *Quat      `json:"left_rotation,omitzero"`
	RightRotation    *Quat      `json:"right_rotation,omitzero"`
	Billboard        *Billboard `json:"billboard,omitzero"`
	Brightness       *int32     `json:"brightness,omitzero"`
	ViewRange        *float64   `json:"view_range,omitzero"`
	ShadowRadius     *float64   `json:"shadow_radius,omitzero"`
	ShadowStrength   *float64   `json:"shadow_strength,omitzero"`
	Width            *float64   `json:"width,omitzero"`
	Height           *float64   `json:"height,omitzero"`
	Glow             *int32     `json:"glow_color_override,omitzero"`
	Opacity          *uint8     `json:"text_opacity,omitzero"`
	Background       *uint32    `json:"background,omitzero"`
	Content          *string    `json:"content,omitzero"`
	ItemLabel        string     `json:"item_label,omitempty"`
	Style            bool       `json:"style,omitzero"`
	Skipped          []int      `json:"skipped,omitempty"`
	Partial          bool       `json:"partial,omitzero"`
	Mismatches       []Mismatch `json:"mismatches,omitempty"`
}

// Changes returns the fields in Set. They point into m.
func (m *Metadata) Changes() Changes {
	return Changes{
		ID:               m.ID,
		Flags:            ifSet(m, FieldFlags, &m.Flags),
		Name:             ifSet(m, FieldName, &m.Name),
		Pose:             ifSet(m, FieldPose, &m.Pose),
		Baby:             ifSet(m, FieldBaby, &m.Baby),
		Marker:           ifSet(m, FieldMarker, &m.Marker),
		NoGravity:        ifSet(m, FieldNoGravity, &m.NoGravity),
		Arms:             ifSet(m, FieldMarker, &m.Arms),
		NoBasePlate:      ifSet(m, FieldMarker, &m.NoBasePlate),
		HeadPose:         ifSet(m, FieldHeadPose, &m.StandPose.Head),
		BodyPose:         ifSet(m, FieldBodyPose, &m.StandPose.Body),
		LeftArmPose:      ifSet(m, FieldLeftArmPose, &m.StandPose.LeftArm),
		RightArmPose:     ifSet(m, FieldRightArmPose, &m.StandPose.RightArm),
		LeftLegPose:      ifSet(m, FieldLeftLegPose, &m.StandPose.LeftLeg),
		RightLegPose:     ifSet(m, FieldRightLegPose, &m.StandPose.RightLeg),
		Count:            ifSet(m, FieldItem, &m.Count),
		StartDelay:       ifSet(m, FieldStartDelay, &m.StartDelay),
		Duration:         ifSet(m, FieldDuration, &m.Duration),
		TeleportDuration: ifSet(m, FieldTeleportDuration, &m.TeleportDuration),
		Translation:      ifSet(m, FieldTranslation, &m.Translation),
		Scale:            ifSet(m, FieldScale, &m.Scale),
		LeftRotation:     ifSet(m, FieldLeftRotation, &m.LeftRotation),
		RightRotation:    ifSet(m, FieldRightRotation, &m.RightRotation),
		Billboard:        ifSet(m, FieldBillboard, &m.Billboard),
		Brightness:       ifSet(m, FieldBrightness, &m.Brightness),
		ViewRange:        ifSet(m, FieldViewRange, &m.ViewRange),
		ShadowRadius:     ifSet(m, FieldShadowRadius, &m.ShadowRadius),
		ShadowStrength:   ifSet(m, FieldShadowStrength, &m.ShadowStrength),
		Width:            ifSet(m, FieldWidth, &m.Width),
		Height:           ifSet(m, FieldHeight, &m.Height),
		Glow:             ifSet(m, FieldGlow, &m.Glow),
		Opacity:          ifSet(m, FieldOpacity, &m.Opacity),
		Background:       ifSet(m, FieldBackground, &m.Background),
		Content:          ifSet(m, FieldContent|FieldItem, &m.Content),
		ItemLabel:        m.ItemLabel,
		Style:            m.Set.Has(FieldStyle),
		Skipped:          m.Skipped.list(),
		Partial:          m.Partial,
		Mismatches:       m.Mismatches,
	}
}

func ifSet[T any](m *Metadata, fields Fields, value *T) *T {
	if m.Set.Has(fields) {
		return value
	}
	return nil
}
