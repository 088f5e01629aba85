package mcencode_test

import (
	"math"
	"strings"

	"github.com/google/uuid"
	"pgregory.net/rapid"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// generator draws events whose numbers the version's wire holds exactly.
type generator struct {
	t *rapid.T
	v *protocol.Version
}

func (g generator) has(dir record.Dir, name string) bool {
	_, ok := g.v.PacketID(protocol.Play, dir, name)
	return ok
}

func (g generator) between(low, high int) int { return rapid.IntRange(low, high).Draw(g.t, "n") }
func (g generator) id() int32                 { return rapid.Int32().Draw(g.t, "id") }
func (g generator) flag() bool                { return rapid.Bool().Draw(g.t, "flag") }
func (g generator) float() float64            { return float64(rapid.Float32Range(-1e4, 1e4).Draw(g.t, "float")) }
func (g generator) angle() float64            { return float64(g.between(-128, 127)) * 360 / 256 }
func (g generator) byteLook() event.Look      { return event.Look{Yaw: g.angle(), Pitch: g.angle()} }
func (g generator) look() event.Look          { return event.Look{Yaw: g.float(), Pitch: g.float()} }
func (g generator) uuid() uuid.UUID           { return rapid.Make[uuid.UUID]().Draw(g.t, "uuid") }
func (g generator) word() string              { return rapid.StringMatching(`[a-z_]{1,16}`).Draw(g.t, "word") }
func (g generator) pick(from ...string) string {
	return rapid.SampledFrom(from).Draw(g.t, "choice")
}

func (g generator) text() string {
	return rapid.StringOfN(rapid.RuneFrom([]rune("aZ <\"\\\x00é村🐖")), 1, 20, -1).Draw(g.t, "text")
}

func vec(axis func() float64) event.Vec { return event.Vec{axis(), axis(), axis()} }

func some[T any](g generator, least int, one func() T) []T {
	list := make([]T, g.between(least, 3))
	for i := range list {
		list[i] = one()
	}
	return list
}

func (g generator) pos() event.Vec {
	return vec(func() float64 { return rapid.Float64Range(-3e7, 3e7).Draw(g.t, "axis") })
}

func (g generator) delta() event.Delta {
	axis := func() int32 { return int32(g.between(math.MinInt16, math.MaxInt16)) }
	return event.Delta{axis(), axis(), axis()}
}

func (g generator) velocity() event.Vec {
	if !g.v.Layout.SpawnPackedVelocity {
		return vec(func() float64 { return float64(g.between(math.MinInt16, math.MaxInt16)) / 8000 })
	}
	scale := g.between(0, 1000)
	return vec(func() float64 { return float64(g.between(-1, 1) * scale) })
}

func (g generator) connectionEvents() []event.Event {
	events := []event.Event{
		&event.Join{ID: g.id(), Dimension: "minecraft:" + g.word()},
		&event.Respawn{Dimension: "minecraft:" + g.word()},
		&event.Bundle{Open: true},
		&event.GameTime{Ticks: rapid.Int64().Draw(g.t, "time")},
		&event.Bundle{},
		&event.Chunk{X: g.id(), Z: g.id(), Loaded: g.flag()},
		&event.PlayerList{Players: some(g, 1, func() event.Profile { return event.Profile{UUID: g.uuid(), Name: g.word()} })},
		&event.PlayerList{Players: some(g, 1, func() event.Profile { return event.Profile{UUID: g.uuid()} }), Remove: true},
		&event.Probe{Token: int64(g.id()), KeepAlive: g.flag()},
		&event.Disconnect{Reason: g.text()},
	}
	if g.has(record.ToClient, "step_tick") {
		events = append(events, &event.TickRate{Rate: float64(g.between(1, 10000)), Frozen: g.flag()}, &event.TickStep{Ticks: g.between(0, 1000)})
	}
	if g.has(record.ToClient, "transfer") {
		events = append(events, &event.Transfer{Host: g.word(), Port: g.between(1, 65535)})
	}
	return events
}

func (g generator) entityEvents() []event.Event {
	spawn := g.spawn()
	teleport := &event.Teleport{ID: g.id(), Pos: g.pos(), Look: g.byteLook(), OnGround: g.flag()}
	if g.v.Layout.TeleportVelocity {
		teleport.Vel, teleport.Look, teleport.Relative = g.pos(), g.look(), event.Relative(g.between(0, 511))
	}
	events := []event.Event{
		spawn, g.metadata(spawn), g.move(), teleport,
		&event.Velocity{ID: g.id(), Vel: g.velocity()},
		&event.HeadTurn{ID: g.id(), Yaw: g.angle()},
		&event.Equipment{ID: g.id(), Items: some(g, 1, func() event.Equipped {
			return event.Equipped{Slot: event.EquipmentSlot(g.between(0, 5)), Item: g.pick("", "stone")}
		})},
		&event.Equipment{ID: g.id(), Items: []event.Equipped{{Item: "stone"}}, BadSlots: []int32{9}, Partial: g.v.Layout.ItemComponents},
		&event.Passengers{ID: g.id(), Riders: some(g, 0, g.id)},
		&event.Pickup{ID: g.id(), Collector: g.id(), Count: g.between(1, 64)},
		&event.Remove{IDs: some(g, 0, g.id)},
	}
	if g.has(record.ToClient, "sync_entity_position") {
		events = append(events, g.sync(), &event.CartPath{ID: g.id(), Steps: some(g, 0, func() event.CartStep {
			return event.CartStep{Pos: g.pos(), Vel: g.pos(), Look: g.byteLook(), Weight: g.float()}
		})})
	}
	return events
}

func (g generator) spawn() *event.Spawn {
	name := g.pick("text_display", "item_display", "block_display", "item", "armor_stand", "interaction", "pig", "player", "experience_orb")
	kind, _ := g.v.EntityTypeID(name)
	e := &event.Spawn{ID: g.id(), Type: g.v.EntityType(kind), Pos: g.pos()}
	switch {
	case name == "experience_orb" && g.has(record.ToClient, "spawn_entity_experience_orb"):
		e.Data = int32(g.between(0, 2477))
	case name == "player" && g.has(record.ToClient, "named_entity_spawn"):
		e.UUID, e.Look = g.uuid(), g.byteLook()
		e.HeadYaw = e.Yaw
	default:
		e.UUID, e.Look, e.HeadYaw, e.Vel, e.Data = g.uuid(), g.byteLook(), g.angle(), g.velocity(), g.id()
	}
	return e
}

func (g generator) move() *event.Move {
	e := &event.Move{ID: g.id(), HasPos: g.flag(), OnGround: g.flag()}
	if e.HasLook = !e.HasPos || g.flag(); e.HasLook {
		e.Look = g.byteLook()
	}
	if e.HasPos && g.v.Layout.SteppedMoves && g.flag() {
		e.Steps = some(g, 1, func() event.DeltaStep { return event.DeltaStep{Delta: g.delta(), Ticks: g.between(1, 200)} })
	} else if e.HasPos {
		e.Delta = g.delta()
	}
	return e
}

func (g generator) sync() *event.Sync {
	e := &event.Sync{ID: g.id(), Pos: g.pos(), Look: g.look(), OnGround: g.flag()}
	if g.v.Layout.SteppedMoves && g.flag() {
		e.Steps = some(g, 1, func() event.PathStep { return event.PathStep{Pos: g.pos(), Ticks: g.between(1, 200)} })
		e.Pos = e.Steps[len(e.Steps)-1].Pos
	}
	return e
}

func (g generator) metadata(of *event.Spawn) *event.Metadata {
	e := &event.Metadata{ID: of.ID}
	quat := func() event.Quat { return event.Quat{g.float(), g.float(), g.float(), g.float()} }
	stack := func() {
		e.Content, e.Count = g.v.ItemName(int32(g.between(1, 2000))), g.between(1, 64)
		e.ItemLabel = g.pick("", strings.TrimSpace(g.text()))
	}
	fill := map[string]func(){
		"flags":                  func() { e.Flags = uint8(g.between(0, 255)) },
		"custom_name":            func() { e.Name = g.pick("", g.text()) },
		"pose":                   func() { e.Pose = int32(g.between(0, 14)) },
		"no_gravity":             func() { e.NoGravity = g.flag() },
		"baby":                   func() { e.Baby = g.flag() },
		"armor_stand_flags":      func() { e.Baby, e.Marker, e.Arms, e.NoBasePlate = g.flag(), g.flag(), g.flag(), g.flag() },
		"stack":                  stack,
		"start_interpolation":    func() { e.StartDelay = g.id() },
		"interpolation_duration": func() { e.Duration = g.id() },
		"teleport_duration":      func() { e.TeleportDuration = g.id() },
		"translation":            func() { e.Translation = vec(g.float) },
		"scale":                  func() { e.Scale = vec(g.float) },
		"left_rotation":          func() { e.LeftRotation = quat() },
		"right_rotation":         func() { e.RightRotation = quat() },
		"billboard":              func() { e.Billboard = event.Billboard(g.between(0, 3)) },
		"brightness":             func() { e.Brightness = g.id() },
		"view_range":             func() { e.ViewRange = g.float() },
		"shadow_radius":          func() { e.ShadowRadius = g.float() },
		"shadow_strength":        func() { e.ShadowStrength = g.float() },
		"width":                  func() { e.Width = g.float() },
		"height":                 func() { e.Height = g.float() },
		"glow_color_override":    func() { e.Glow = g.id() },
		"text_opacity":           func() { e.Opacity = uint8(g.between(0, 255)) },
		"background":             func() { e.Background = uint32(g.id()) },
		"block_state":            func() { e.Content = g.v.BlockName(int32(g.between(0, 40000))) },
		"item":                   stack,
		"text":                   func() { e.Content = g.text() },
	}
	kind, _ := g.v.EntityTypeID(of.Type.Name)
	for _, f := range g.v.Fields(kind) {
		if g.flag() {
			e.Set |= f.Sets
			if part := e.StandPose.Part(f.Sets); part != nil {
				*part = vec(g.float)
			} else if f.Sets != event.FieldStyle {
				fill[f.Name]()
			}
		}
	}
	return e
}

func (g generator) playerEvents() []event.Event {
	teleport := &event.PlayerTeleport{TeleportID: g.id(), Pos: g.pos(), Look: g.look(), Relative: event.Relative(g.between(0, 31))}
	if g.v.Layout.TeleportVelocity {
		teleport.Vel, teleport.Relative = g.pos(), event.Relative(g.between(0, 511))
	}
	events := []event.Event{teleport, &event.VehicleMove{Pos: g.pos(), Look: g.look()}}
	if g.has(record.ToClient, "player_rotation") {
		turn := &event.PlayerTurn{Look: g.look()}
		if g.v.Layout.RelativeRotation {
			turn.Relative = event.RelativeYaw * event.Relative(g.between(0, 3))
		}
		events = append(events, turn)
	}
	return events
}

func (g generator) clientEvents() []event.Event {
	confirm := &event.Confirm{TeleportID: g.id()}
	if g.v.Layout.ConfirmPosition {
		confirm.HasPos, confirm.Pos, confirm.Look = true, g.pos(), g.look()
	}
	move := &event.PlayerMove{HasPos: g.flag(), HasLook: g.flag(), OnGround: g.flag()}
	if move.HasPos {
		move.Pos = g.pos()
	}
	if move.HasLook {
		move.Look = g.look()
	}
	events := []event.Event{
		confirm, move,
		&event.VehicleMove{Pos: g.pos(), Look: g.look(), OnGround: g.v.Layout.VehicleGround && g.flag()},
		&event.Probe{Token: int64(g.id()), KeepAlive: g.flag(), Answer: true},
		&event.Command{Name: g.word()},
	}
	if g.has(record.ToServer, "tick_end") {
		events = append(events, &event.TickEnd{})
	}
	return events
}
