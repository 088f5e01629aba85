package demo

import (
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
)

// localPlayer is who the client logs in as.
func localPlayer() event.Login { return event.Login{UUID: playerUUID("Walker"), Name: "Walker"} }

// chunkRadius covers every scene, because a client doesn't move entities in
// chunks that it lacks.
const chunkRadius = 2

// server runs a scene's script for one client.
type server struct {
	stage
	scene Scene
}

func newServer(scene Scene, v *protocol.Version, send func(event.Event)) *server {
	return &server{stage: stage{version: v, send: send}, scene: scene}
}

// Ticking includes one tick after the scene, in which to say goodbye.
func (s *server) Ticking() bool { return s.tick <= ticks(s.scene.Length) }

// Finished is never true: the client hangs up, so that nothing it sends is cut off.
func (s *server) Finished() bool { return false }

func (s *server) runTick() error {
	if s.tick == 0 {
		s.join()
	}
	if s.tick >= ticks(s.scene.Length) {
		s.send(&event.Disconnect{Reason: "The scene is over"})
		s.tick++
		return s.err
	}
	s.step()
	return s.err
}

func (s *server) join() {
	login := localPlayer()
	s.me = s.player(login.Name, s.scene.walk)
	s.me.path, s.me.sent = nil, &tracked{}

	s.send(&event.Join{ID: s.me.id, Dimension: "minecraft:overworld"})
	s.teleport(s.me.pose)
	s.send(&event.PlayerList{Players: []event.Profile{{UUID: login.UUID, Name: login.Name}}})
	for x := int32(-chunkRadius); x < chunkRadius; x++ {
		for z := int32(-chunkRadius); z < chunkRadius; z++ {
			s.send(&event.Chunk{X: x, Z: z, Loaded: true})
		}
	}

	s.every(time.Second, func() {
		s.send(&event.GameTime{Ticks: int64(s.tick)})
		s.send(&event.Probe{Token: int64(s.tick + 1)})
	})
	s.every(15*time.Second, func() { s.send(&event.Probe{Token: int64(s.tick + 1), KeepAlive: true}) })
	s.scene.script(&s.stage)
}

func (s *server) receive(e event.Event) {
	switch e := e.(type) {
	case *event.Confirm:
		if e.TeleportID == s.teleportID {
			s.unconfirmed = false
		}
	case *event.TickEnd:
		if s.me != nil && !s.unconfirmed {
			s.trail = append(s.trail[max(0, len(s.trail)-memoryTicks):], s.me.pose)
		}
	case *event.PlayerMove:
		if s.me == nil || s.unconfirmed {
			return
		}
		if e.HasPos {
			s.me.pos = e.Pos
		}
		if e.HasLook {
			s.me.Look = e.Look
		}
		s.me.airborne = !e.OnGround
	}
}
