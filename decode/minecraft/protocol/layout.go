package protocol

import "math"

// Layout says how a version writes the packets whose form has changed.
type Layout struct {
	// ConfigurationPhase puts configuration between login and play.
	ConfigurationPhase bool
	// LoginStartUUID makes the UUID in login start plain instead of optional.
	LoginStartUUID bool
	// LoginStrictErrors ends login success with a bool.
	LoginStrictErrors bool
	// LoginSessionID ends login success with a UUID.
	LoginSessionID bool

	// LoginTextUUID writes the UUID of login success as text.
	LoginTextUUID bool

	// FixedPoint is 1.8: positions and moves in 1/32 block, one rider to an
	// attach packet, and no UUIDs, teleport ids or confirmations.
	FixedPoint bool
	// ObjectSpawns has separate packets for mobs and for other entities, and ObjectTypes separate ids too.
	ObjectSpawns, ObjectTypes bool
	// SpawnMetadata ends the spawn of a mob or player with its metadata.
	SpawnMetadata bool
	// BareCompletions asks for suggestions with no transaction id.
	BareCompletions bool
	// PaintingNames names a painting's picture instead of numbering it.
	PaintingNames bool
	// ShortItems starts a stack with a 16-bit id, and ItemDamage adds 16 bits after its count.
	ShortItems, ItemDamage bool
	// TeleportDismount ends a player's teleport with a bool.
	TeleportDismount bool
	// ListActions gives a player list packet one action, and ListKeys ends each new entry with a key.
	ListActions, ListKeys bool

	// NumberedDimensions has no names for dimensions, and DimensionNBT spells out their type.
	NumberedDimensions, DimensionNBT bool
	// JoinHardcore puts a bool after the player's id.
	JoinHardcore bool
	// JoinRegistries has game modes and a registry NBT in join, before the dimension.
	JoinRegistries bool
	// PortalCooldown follows the death location in join and respawn.
	PortalCooldown bool
	// DimensionTypeID gives the dimension type as a VarInt instead of a string.
	DimensionTypeID bool
	// JoinSecureChat ends join with a bool.
	JoinSecureChat bool
	// SeaLevel follows the portal cooldown.
	SeaLevel bool
	// JoinOnlineMode puts a bool before the one for secure chat.
	JoinOnlineMode bool
	// VarIntGameModes writes the game modes of join and respawn as VarInts.
	VarIntGameModes bool

	// NamelessNBT leaves out the name of the root tag.
	NamelessNBT bool
	// NBTText writes text as NBT instead of JSON.
	NBTText bool
	// ItemComponents replaces an item's NBT with components, which have no lengths.
	ItemComponents bool
	// ModelDataLists makes custom model data four lists instead of one number.
	ModelDataLists bool
	// FieldArray makes the client throw at a metadata index that an entity lacks. Before, it skipped the value.
	FieldArray bool
	// EquipmentLists lets an equipment packet fill several slots. BodySlot and SaddleSlot each add one.
	EquipmentLists, BodySlot, SaddleSlot bool
	// InlinePaintings and InlineWolves let variant 0 be followed by its definition.
	InlinePaintings, InlineWolves bool

	// SpawnPackedVelocity packs the velocity of spawn and velocity packets into
	// 15 bits an axis, and moves it before the angles in a spawn.
	SpawnPackedVelocity bool
	// TeleportVelocity gives entity and player teleports a velocity, float
	// angles and 32 bits of flags, and puts the player's teleport id first.
	TeleportVelocity bool
	// SteppedMoves lets moves and syncs carry a path, and puts the ground flag
	// of a move right after the id.
	SteppedMoves bool
	// RelativeRotation follows each angle of a player rotation with a bool.
	RelativeRotation bool
	// ConfirmPosition adds position and angles to a teleport's confirmation.
	ConfirmPosition bool
	// VehicleGround ends the client's vehicle move with a ground flag.
	VehicleGround bool

	// UnloadZFirst writes an unloaded chunk as z, x.
	UnloadZFirst bool
	// TimeTicking ends the time packet with a bool.
	TimeTicking bool
	// TimeClocks replaces the time of day with a list of clocks.
	TimeClocks bool
	// UnsignedCommands leaves only the text in a chat command; signed ones have their own packet.
	UnsignedCommands bool
}

// layoutOf is the table of which protocols each fact holds for. A new release
// inherits every range that is open at the end.
func layoutOf(number int) Layout {
	between := func(first, last int) bool { return first <= number && number <= last }
	since := func(first int) bool { return between(first, math.MaxInt) }
	return Layout{
		FixedPoint:          between(0, 47),
		PaintingNames:       between(0, 340),
		BareCompletions:     between(0, 340),
		ItemDamage:          between(0, 340),
		ShortItems:          between(0, 401),
		ObjectTypes:         between(0, 404),
		SpawnMetadata:       between(0, 498),
		LoginTextUUID:       between(0, 578),
		NumberedDimensions:  between(0, 578),
		ObjectSpawns:        between(0, 758),
		ListActions:         between(0, 760),
		EquipmentLists:      since(735),
		JoinHardcore:        since(751),
		DimensionNBT:        between(751, 758),
		TeleportDismount:    between(755, 761),
		ListKeys:            between(759, 760),
		JoinRegistries:      between(735, 763),
		PortalCooldown:      since(763),
		ConfigurationPhase:  since(764),
		LoginStartUUID:      since(764),
		NamelessNBT:         since(764),
		UnloadZFirst:        since(764),
		NBTText:             since(765),
		DimensionTypeID:     since(766),
		ItemComponents:      since(766),
		BodySlot:            since(766),
		FieldArray:          since(766),
		JoinSecureChat:      since(766),
		UnsignedCommands:    since(766),
		LoginStrictErrors:   between(766, 767),
		InlinePaintings:     since(767),
		InlineWolves:        between(767, 769),
		SeaLevel:            since(768),
		TeleportVelocity:    since(768),
		TimeTicking:         between(768, 774),
		ModelDataLists:      since(769),
		VehicleGround:       since(769),
		SaddleSlot:          since(770),
		RelativeRotation:    since(773),
		SpawnPackedVelocity: since(773),
		TimeClocks:          since(775),
		JoinOnlineMode:      since(776),
		LoginSessionID:      since(776),
		ConfirmPosition:     since(777),
		SteppedMoves:        since(777),
		VarIntGameModes:     since(777),
	}
}
