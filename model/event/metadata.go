package event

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
	// FieldStyle is any option of the content: item mode, line width,
	// background, opacity or text style.
	FieldStyle
)

// Has reports whether any of the given fields is in the set.
func (f Fields) Has(some Fields) bool { return f&some != 0 }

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

// Mismatch is a metadata value whose type isn't its field's, which makes the client throw.
type Mismatch struct {
	Index int `json:"index"`
	// Field is the name in NBT, such as "teleport_duration".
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
	Pose   int32
	Baby   bool
	Marker bool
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
	// Width and Height are the culling box.
	Width, Height float64
	Glow          int32
	// Content is a block's or item's name, or text without its formatting.
	Content string
	// ContentSize is the length of a text's encoded form.
	ContentSize int
	// ContentHash and StyleHash tell changed values from repeated ones.
	ContentHash, StyleHash uint64

	// Partial is true when a value that can't be skipped hid the rest of the packet.
	Partial bool
	// Mismatches are left out of Set.
	Mismatches []Mismatch
}

// Kind implements [Event].
func (*Metadata) Kind() string { return "metadata" }
