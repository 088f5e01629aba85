package mcencode

import (
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/model/event"
)

const (
	yes, no = pk.Boolean(true), pk.Boolean(false)
	// none is the length of an empty list.
	none = pk.VarInt(0)
	noon = 6000
)

// connection writes the server's packets that concern no one entity.
func (w *writer) connection(e event.Event) string {
	switch e := e.(type) {
	case *event.Join:
		return w.join(e)
	case *event.Respawn:
		return w.respawn(e)
	case *event.Reconfigure:
		return "start_configuration"
	case *event.Bundle:
		return "bundle_delimiter"
	case *event.GameTime:
		return w.gameTime(e)
	case *event.TickRate:
		w.put(pk.Float(e.Rate), pk.Boolean(e.Frozen))
		return "set_ticking_state"
	case *event.TickStep:
		w.put(pk.VarInt(e.Ticks))
		return "step_tick"
	case *event.Chunk:
		return w.chunk(e)
	case *event.PlayerList:
		return w.playerList(e)
	case *event.Probe:
		w.refuse(e.Answer, "an answer from the server")
		return w.probe(e, "ping")
	case *event.Transfer:
		w.put(pk.String(e.Host), pk.VarInt(e.Port))
		return "transfer"
	case *event.Disconnect:
		w.text(e.Reason)
		return "kick_disconnect"
	}
	w.fail("a server sends no such play packet")
	return ""
}

func (w *writer) join(e *event.Join) string {
	clear(w.types)
	w.types[e.ID], _ = w.version.EntityTypeID("player")
	var (
		hardcore   = no
		dimensions = pk.Tuple{pk.VarInt(1), pk.String(e.Dimension)}
		// Most players, view and simulation distance, reduced debug info, respawn screen.
		settings = pk.Tuple{pk.VarInt(20), pk.VarInt(10), pk.VarInt(10), no, yes}
	)
	w.put(pk.Int(e.ID), hardcore)
	if w.layout.JoinRegistries {
		w.gameModes()
		w.put(dimensions)
		w.tag(struct{}{}) // registries
		w.dimension(e.Dimension)
		w.put(settings, no, yes) // debug world, flat world
		w.lastDeath()
		return "login"
	}
	w.put(dimensions, settings, no) // limited crafting
	w.dimension(e.Dimension)
	w.gameModes()
	w.put(no, yes) // debug world, flat world
	w.lastDeath()
	w.putIf(w.layout.JoinOnlineMode, no)
	w.putIf(w.layout.JoinSecureChat, no) // secure chat
	return "login"
}

func (w *writer) respawn(e *event.Respawn) string {
	const keepNothing = pk.Byte(0)
	w.dimension(e.Dimension)
	w.gameModes()
	w.put(no, yes) // debug world, flat world
	w.putIf(!w.layout.ConfigurationPhase, keepNothing)
	w.lastDeath()
	w.putIf(w.layout.ConfigurationPhase, keepNothing)
	return "respawn"
}

// dimension writes a dimension's type, name and hashed seed.
func (w *writer) dimension(name string) {
	w.putIf(w.layout.DimensionTypeID, pk.VarInt(0))
	w.putIf(!w.layout.DimensionTypeID, pk.String("minecraft:overworld"))
	w.put(pk.String(name), pk.Long(0))
}

// gameModes writes survival, with no mode before it.
func (w *writer) gameModes() {
	w.putIf(w.layout.VarIntGameModes, pk.VarInt(0), pk.VarInt(0))
	w.putIf(!w.layout.VarIntGameModes, pk.Byte(0), pk.Byte(-1))
}

// lastDeath writes that there was none, and the fields that follow it.
func (w *writer) lastDeath() {
	w.put(no)
	w.putIf(w.layout.PortalCooldown, pk.VarInt(0))
	w.putIf(w.layout.SeaLevel, pk.VarInt(63))
}

func (w *writer) gameTime(e *event.GameTime) string {
	w.put(pk.Long(e.Ticks))
	if w.layout.TimeClocks {
		w.put(none)
	} else {
		w.put(pk.Long(noon))
		w.putIf(w.layout.TimeTicking, no)
	}
	return "update_time"
}

// The decoder reads no further than a chunk's coordinates, so these are not in [protocol.Layout].
const trustEdgesUntil, heightmapListSince = 762, 770

func (w *writer) chunk(e *event.Chunk) string {
	x, z := pk.Int(e.X), pk.Int(e.Z)
	if !e.Loaded {
		if w.layout.UnloadZFirst {
			x, z = z, x
		}
		w.put(x, z)
		return "unload_chunk"
	}
	w.put(x, z)
	if w.version.Number >= heightmapListSince {
		w.put(none)
	} else {
		w.tag(struct{}{})
	}
	w.put(none, none) // sections, block entities
	w.putIf(w.version.Number <= trustEdgesUntil, yes)
	w.put(none, none, none, none, none, none) // four masks and two lists of light
	return "map_chunk"
}

func (w *writer) playerList(e *event.PlayerList) string {
	const addPlayer = pk.Byte(1)
	w.putIf(!e.Remove, addPlayer)
	w.put(pk.VarInt(len(e.Players)))
	for _, p := range e.Players {
		w.put(pk.UUID(p.UUID))
		w.putIf(!e.Remove, pk.String(p.Name), none) // properties
	}
	if e.Remove {
		return "player_remove"
	}
	return "player_info"
}

func (w *writer) probe(e *event.Probe, ping string) string {
	if e.KeepAlive {
		w.put(pk.Long(e.Token))
		return "keep_alive"
	}
	w.refuse(e.Token != int64(int32(e.Token)), "a token above 32 bits")
	w.put(pk.Int(e.Token))
	return ping
}
