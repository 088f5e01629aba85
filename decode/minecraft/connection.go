package minecraft

// This file reads the packets that concern the connection and the world as a whole.

import (
	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// handshake relies on the tracker, which has read the packet already.
func (d *Decoder) handshake() {
	if d.tracker.Phase(record.ToServer) == protocol.Handshake {
		d.r.fail("not a handshake")
		return
	}
	d.adoptVersion()
	d.announce()
}

func (d *Decoder) loginSuccess() {
	if d.layout.LoginTextUUID {
		d.finishEarly(&event.Login{UUID: d.textUUID(), Name: clip(d.r.string())})
		return
	}
	d.finishEarly(&event.Login{UUID: d.r.uuid(), Name: clip(d.r.string())})
}

func (d *Decoder) loginDisconnect() {
	d.finish(&event.Disconnect{Reason: plain(jsonText(d.r.bytes()))})
}

func (d *Decoder) disconnect() { d.finish(&event.Disconnect{Reason: d.text()}) }

func (d *Decoder) transfer() {
	d.finish(&event.Transfer{Host: clip(d.r.string()), Port: int(d.r.varInt())})
}

func (d *Decoder) join() {
	r := &d.r
	e := &event.Join{ID: r.i32()}
	// ReplayMod inverts the id in a replay that it has cut, as after its Stop or Pause button.
	if d.replayMod && e.ID < 0 && e.ID != event.LostPlayerID {
		e.ID = ^e.ID
	}
	if d.layout.NumberedDimensions {
		r.u8() // the game mode
	} else {
		d.skipWorlds()
	}
	if d.layout.FixedPoint {
		e.Dimension = numberedDimension(int32(int8(r.u8())))
	} else {
		e.Dimension = d.dimension()
	}
	if d.finishEarly(e) {
		d.world.self = e.ID
		d.enter(e.Dimension)
	}
}

// skipWorlds skips what a join has between the player's id and its dimension.
func (d *Decoder) skipWorlds() {
	r := &d.r
	if d.layout.JoinHardcore {
		r.bool()
	}
	if d.layout.JoinRegistries {
		r.take(2) // game modes
	}
	for range r.count(1) {
		r.bytes() // the name of a world
	}
	if d.layout.JoinRegistries {
		d.skipNBT()
	} else {
		r.varInt() // most players
		r.varInt() // view distance
		r.varInt() // simulation distance
		r.take(3)  // game rules
	}
}

func (d *Decoder) respawn() {
	e := &event.Respawn{Dimension: d.dimension()}
	if d.finishEarly(e) && e.Dimension != d.world.dimension {
		d.enter(e.Dimension)
	}
}

// dimension skips a dimension's type and returns its name.
func (d *Decoder) dimension() string {
	switch {
	case d.layout.NumberedDimensions:
		return numberedDimension(d.r.i32())
	case d.layout.DimensionNBT:
		d.skipNBT()
	case d.layout.DimensionTypeID:
		d.r.varInt()
	default:
		d.r.bytes()
	}
	return clip(d.r.string())
}

// enter starts a world that holds only the local player.
func (d *Decoder) enter(dimension string) {
	clear(d.world.types)
	clear(d.world.seats)
	d.world.dimension = dimension
	d.world.remember(d.world.self, d.typeNamed("player"))
}

func (d *Decoder) reconfigure() {
	if d.finish(&event.Reconfigure{}) {
		clear(d.world.types)
	}
}

func (d *Decoder) gameTime() {
	const clockSize = 10
	r := &d.r
	e := &event.GameTime{Ticks: int64(r.u64())}
	if d.layout.TimeClocks {
		for range r.count(clockSize) {
			r.varInt()      // the clock
			r.skipVarLong() // its ticks
			r.take(8)       // its partial tick and rate
		}
	} else {
		r.u64() // time of day
	}
	if d.layout.TimeTicking {
		r.bool()
	}
	d.finish(e)
}

func (d *Decoder) tickRate() { d.finish(&event.TickRate{Rate: d.r.f32(), Frozen: d.r.bool()}) }
func (d *Decoder) tickStep() { d.finish(&event.TickStep{Ticks: int(d.r.varInt())}) }

func (d *Decoder) loadChunk() {
	e := &d.out.chunk
	*e = event.Chunk{X: d.r.i32(), Z: d.r.i32(), Loaded: true}
	// 1.8 unloads a chunk by sending all of it with no sections.
	if d.layout.FixedPoint && d.r.bool() && d.r.u16() == 0 {
		e.Loaded = false
	}
	d.finishEarly(e)
}

func (d *Decoder) unloadChunk() {
	e := &d.out.chunk
	*e = event.Chunk{X: d.r.i32(), Z: d.r.i32()}
	if d.layout.UnloadZFirst {
		e.X, e.Z = e.Z, e.X
	}
	d.finish(e)
}

func (d *Decoder) keepAlive() {
	d.out.probe = event.Probe{KeepAlive: true, Answer: d.out.packet.FromClient}
	if d.layout.FixedPoint {
		d.out.probe.Token = int64(d.r.varInt())
	} else {
		d.out.probe.Token = int64(d.r.u64())
	}
	d.finish(&d.out.probe)
}

func (d *Decoder) ping() {
	d.out.probe = event.Probe{Token: int64(d.r.i32()), Answer: d.out.packet.FromClient}
	d.finish(&d.out.probe)
}

// The parts that each entry of a player list update may have, in order.
const (
	listAdd = 1 << iota
	listChat
	listGameMode
	listListed
	listLatency
	listDisplayName
	listOrder
	listHat
)

const uuidSize = 16

// addPlayers reads an update of the player list, unless it adds nobody.
func (d *Decoder) addPlayers() {
	if d.layout.ListActions {
		d.oldPlayerList()
		return
	}
	r := &d.r
	parts := r.u8()
	if parts&listAdd == 0 {
		return
	}
	e := &event.PlayerList{Players: make([]event.Profile, r.count(uuidSize))}
	for i := range e.Players {
		e.Players[i] = event.Profile{UUID: r.uuid(), Name: clip(r.string())}
		d.skipListEntry(parts)
	}
	d.finish(e)
}

// skipListEntry skips what follows a player's name.
func (d *Decoder) skipListEntry(parts uint8) {
	r := &d.r
	skipNumbers := func(which ...uint8) {
		for _, part := range which {
			if parts&part != 0 {
				r.varInt() // a bool reads as one too
			}
		}
	}
	for range r.count(1) {
		r.bytes() // a property's name
		r.bytes() // its value
		if r.bool() {
			r.bytes() // its signature
		}
	}
	if parts&listChat != 0 && r.bool() {
		r.uuid()  // the session
		r.u64()   // its expiry
		r.bytes() // its key
		r.bytes() // the key's signature
	}
	skipNumbers(listGameMode, listListed, listLatency)
	if parts&listDisplayName != 0 && r.bool() {
		d.skipText()
	}
	skipNumbers(listOrder, listHat)
}

func (d *Decoder) removePlayers() {
	e := &event.PlayerList{Players: make([]event.Profile, d.r.count(uuidSize)), Remove: true}
	for i := range e.Players {
		e.Players[i].UUID = d.r.uuid()
	}
	d.finish(e)
}
