package vanilla

import (
	"math"
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

type vec = event.Vec

const (
	me           = 1
	normalTick   = 50 * time.Millisecond
	relativePos  = event.RelativeX | event.RelativeY | event.RelativeZ
	relativeView = event.RelativeYaw | event.RelativePitch
)

var playerType = &event.EntityType{Name: "player", Living: true, Width: 0.6, Height: 1.8}

type pose struct {
	pos vec
	event.Look
}

// resolve returns where a teleport to b leads from a.
func (a pose) resolve(b pose, relative event.Relative) pose {
	for i, axis := range []event.Relative{event.RelativeX, event.RelativeY, event.RelativeZ} {
		if relative&axis != 0 {
			b.pos[i] += a.pos[i]
		}
	}
	if relative&event.RelativeYaw != 0 {
		b.Yaw += a.Yaw
	}
	if relative&event.RelativePitch != 0 {
		b.Pitch += a.Pitch
	}
	return b
}

func turnByYaw(v vec, yaw float64) vec {
	sin, cos := math.Sincos(yaw * math.Pi / 180)
	return vec{v[0]*cos - v[2]*sin, v[1], v[2]*cos + v[0]*sin}
}

var kinds = map[string]*event.EntityType{
	"player":      playerType,
	"pig":         {Name: "pig", Living: true, Height: 0.9},
	"zombie":      {Name: "zombie", Living: true, Height: 1.95},
	"armor_stand": {Name: "armor_stand", Living: true, Height: 1.975},
	"shulker":     {Name: "shulker", Living: true, Height: 1},
}

// scene plays events into a world. It starts 10 ms after a tick, joined and standing at the origin.
type scene struct {
	*testing.T
	world  *World
	ledger *model.Ledger
	now    time.Duration
	number int
}

func newScene(t *testing.T, protocol int) *scene { return newSceneWith(t, protocol, Options{}) }

func newSceneWith(t *testing.T, protocol int, o Options) *scene {
	s := &scene{T: t, ledger: model.NewLedger(), now: 10 * time.Millisecond}
	s.world = New(s.ledger, o)
	s.server(&event.Handshake{Protocol: protocol}, &event.Login{Name: "Walker"}, &event.Join{ID: me, Dimension: "overworld"})
	s.server(&event.PlayerTeleport{TeleportID: 1})
	if !o.ReplayMod {
		s.client(&event.Confirm{TeleportID: 1}, &event.PlayerMove{HasPos: true, HasLook: true})
	}
	return s
}

func (s *scene) send(fromClient bool, events []event.Event) {
	for _, e := range events {
		s.number++
		s.world.Apply(&event.Packet{Number: s.number, At: s.now, FromClient: fromClient, Bytes: 10, Name: e.Kind(), Events: []event.Event{e}})
	}
}

func (s *scene) server(events ...event.Event) { s.send(false, events) }
func (s *scene) client(events ...event.Event) { s.send(true, events) }

func (s *scene) wait(d time.Duration) {
	s.now += d
	s.world.Advance(s.now)
}

func (s *scene) ticks(n int) { s.wait(time.Duration(n) * normalTick) }

func (s *scene) spawn(id int32, kind string, pos vec) {
	t := kinds[kind]
	if t == nil {
		t = &event.EntityType{Name: kind}
	}
	s.server(&event.Spawn{ID: id, Type: t, Pos: pos})
}

func (s *scene) move(id int32, dx float64) {
	s.server(&event.Move{ID: id, HasPos: true, Delta: event.Delta{int32(math.Round(dx * 4096))}, OnGround: true})
}

func (s *scene) teleport(id int32, pos vec) { s.server(&event.Teleport{ID: id, Pos: pos}) }

func (s *scene) mount(vehicle int32, riders ...int32) {
	s.server(&event.Passengers{ID: vehicle, Riders: riders})
}

func (s *scene) glide(id, ticks int32) {
	s.server(&event.Metadata{ID: id, Set: event.FieldTeleportDuration, TeleportDuration: ticks})
}

func (s *scene) entity(id int32) model.Entity {
	s.Helper()
	e, ok := s.world.Entity(strconv.Itoa(int(id)))
	if !ok {
		s.Fatalf("entity %d is not in the world", id)
	}
	return e
}

func (s *scene) expect(what string, got model.Point, want vec) {
	s.Helper()
	if !got.Known || got.Sub(want).Len() > 1e-4 {
		s.Errorf("at %v, %s is %v, want %v", s.now, what, got, want)
	}
}

// expectPath checks an entity's x after each of the next ticks.
func (s *scene) expectPath(id int32, xs ...float64) {
	s.Helper()
	for i, x := range xs {
		s.ticks(1)
		// A frame ends where the tick before it has put the entity.
		tick, ahead := s.world.Status().Tick, s.world.Clone(s.ledger.Clone())
		ahead.Advance(s.now.Truncate(tick) + tick)
		e, _ := ahead.Entity(strconv.Itoa(int(id)))
		if got := e.Drawn.Vec[0]; !e.Drawn.Known || math.Abs(got-x) > 1e-4 {
			s.Errorf("after tick %d of %v, x is %.4f", i+1, xs, got)
		}
	}
}

func (s *scene) expectEntities(n int) {
	s.Helper()
	if got := s.world.Entities(nil); len(got) != n {
		s.Errorf("want %d entities, got %+v", n, got)
	}
}
