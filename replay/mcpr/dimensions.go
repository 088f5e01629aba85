package mcpr

import (
	"bytes"

	pk "github.com/Tnze/go-mc/net/packet"
)

// From 1.20.5 a server leaves out the dimension types that the client has built in. ReplayMod
// records them in a payload of its own, and without it takes every world to reach from 0 to 256.
const (
	knownPacksSince = 766
	packsChannel    = "replaymod:enabled_packs_data"
)

// dimensionType has the values that ReplayMod needs to read chunks.
type dimensionType struct {
	MinY          int32 `nbt:"min_y"`
	Height        int32 `nbt:"height"`
	LogicalHeight int32 `nbt:"logical_height"`
	HasSkylight   bool  `nbt:"has_skylight"`
}

// packsData returns the packet with the game's own dimension types.
func packsData(packetID int32) ([]byte, error) {
	overworld := pk.NBT(dimensionType{-64, 384, 384, true})
	var packet bytes.Buffer
	_, err := pk.Tuple{
		pk.VarInt(packetID), pk.String(packsChannel),
		pk.VarInt(1), pk.String("minecraft:dimension_type"), pk.VarInt(4),
		pk.String("minecraft:overworld"), overworld,
		pk.String("minecraft:overworld_caves"), overworld,
		pk.String("minecraft:the_end"), pk.NBT(dimensionType{0, 256, 256, false}),
		pk.String("minecraft:the_nether"), pk.NBT(dimensionType{0, 256, 128, false}),
	}.WriteTo(&packet)
	return packet.Bytes(), err
}

// isPacksData reports whether the body of a custom payload is that packet's.
func isPacksData(body []byte) bool {
	return bytes.HasPrefix(body, append([]byte{byte(len(packsChannel))}, packsChannel...))
}
