package damage

import (
	"math"
	"math/rand/v2"
	"strconv"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/model/vanilla"
)

const (
	tick       = 50 * time.Millisecond
	sceneTicks = 280
	// victim is the entity whose traffic is damaged.
	victim = 7
)

// message is one event as the server sent it.
type message struct {
	at    time.Duration
	event event.Event
	// update is true for the victim's steady updates.
	update bool
}

type scene struct {
	*rand.Rand
	world    func(*model.Ledger) model.World
	messages []message
	// snapshots is true if the victim's updates travel inside the world's snapshots.
	snapshots bool
}

func (s *scene) between(low, high float64) float64 { return low + s.Float64()*(high-low) }

func pick[T any](s *scene, choices ...T) T { return choices[s.IntN(len(choices))] }

// route is a straight or curved way at a steady speed, by tick.
func (s *scene) route(speed float64) func(float64) event.Vec {
	start, heading := event.Vec{s.between(20, 40), 64, s.between(20, 40)}, s.between(0, 2*math.Pi)
	turn := pick(s, 1e-5, s.between(0.005, 0.04), -s.between(0.005, 0.04))
	return func(n float64) event.Vec {
		a := heading + turn*n
		return start.Add(event.Vec{math.Sin(a) - math.Sin(heading), 0, math.Cos(heading) - math.Cos(a)}.Mul(speed / turn))
	}
}

func (s *scene) send(n int, events ...event.Event) {
	for _, e := range events {
		id, _ := event.Subject(e)
		s.messages = append(s.messages, message{time.Duration(n) * tick, e, id == victim && n > 0})
	}
}

func (s *scene) minecraft() {
	s.world = func(l *model.Ledger) model.World { return vanilla.New(l, vanilla.Options{}) }
	s.send(0, &event.Handshake{Protocol: pick(s, 764, 767, 769, 772, 774)}, &event.Join{ID: 1, Dimension: "overworld"})
	for n := 0; n < sceneTicks; n += 20 {
		s.send(n, &event.GameTime{Ticks: int64(1000 + n)})
	}
	s.walk(2, &event.EntityType{Name: "cow", Living: true, Height: 1.4}, 3, s.route(0.1))
}

// walk moves an entity as the game's own server does: by relative moves, with an absolute position now and then.
func (s *scene) walk(id int32, kind *event.EntityType, every int, way func(float64) event.Vec) {
	s.send(0, &event.Spawn{ID: id, Type: kind, Pos: way(0)})
	for n := every; n < sceneTicks; n += every {
		from, to := way(float64(n-every)), way(float64(n))
		if n%(60*every) == 0 {
			s.send(n, &event.Sync{ID: id, Pos: to, OnGround: true})
			continue
		}
		m := &event.Move{ID: id, HasPos: true, OnGround: true}
		for i := range m.Delta {
			m.Delta[i] = int32(math.Round(to[i]*event.DeltaScale) - math.Round(from[i]*event.DeltaScale))
		}
		s.send(n, m)
	}
}

func (s *scene) display(id int32, at event.Vec, glide int) {
	s.send(0, &event.Spawn{ID: id, Type: &event.EntityType{Name: "item_display"}, Pos: at},
		&event.Metadata{ID: id, Set: event.FieldContent | event.FieldTeleportDuration, Content: "stone", TeleportDuration: int32(glide)})
}

func (s *scene) glide(id int32, every int, way func(float64) event.Vec) {
	s.display(id, way(0), every)
	for n := every; n < sceneTicks; n += every {
		s.send(n, &event.Sync{ID: id, Pos: way(float64(n))})
	}
}

// animate orbits a display about its entity, or spins it, or both.
func (s *scene) animate(id int32, every int) {
	radius, orbit, spin := pick(s, 0, s.between(0.5, 3)), s.between(0.03, 0.12), s.between(0.03, 0.15)
	for n := 6; n < sceneTicks; n += every {
		sin, cos := math.Sincos(orbit * float64(n))
		m := &event.Metadata{ID: id, Set: event.FieldStartDelay | event.FieldDuration | event.FieldTranslation | event.FieldLeftRotation, Duration: int32(every)}
		m.Translation, m.LeftRotation = event.Vec{radius * sin, 0, radius * cos}, model.Spin(event.NoRotation, event.Vec{0, spin * float64(n), 0})
		s.send(n, m)
	}
}

func (s *scene) stream(client string, route func(speed float64) func(float64) event.Vec) {
	choice, err := snapshot.Choose(client, nil)
	if err != nil {
		panic(err)
	}
	s.world, s.snapshots = func(l *model.Ledger) model.World { return snapshot.New(l, choice) }, true
	s.send(0, &event.Hello{TickRate: 20})
	unit, speed := pick(s, event.Ticks, event.Millis), math.Pow(10, s.between(-2, 2))
	ways := map[int]func(float64) event.Vec{}
	for id := victim - 2; id <= victim; id++ {
		ways[id] = route(speed * s.between(0.5, 1.5))
	}
	for n := range sceneTicks {
		all := &event.Snapshot{Unit: unit, Stamp: float64(n)}
		if unit == event.Millis {
			all.Stamp *= 50
		}
		for id := victim - 2; id <= victim; id++ {
			all.Entities = append(all.Entities, event.Update{ID: strconv.Itoa(id), Set: event.PartPos, Pos: ways[id](float64(n)).Add(event.Vec{float64(id) * 500 * speed})})
		}
		s.messages = append(s.messages, message{time.Duration(n) * tick, all, true})
	}
}

var scenes = map[string]func(*scene){
	"gliding display": func(s *scene) {
		s.minecraft()
		s.glide(victim, pick(s, 1, 2, 3, 5), s.route(s.between(0.05, 0.6)))
	},
	"part of a model": func(s *scene) {
		s.minecraft()
		way, every := s.route(s.between(0.05, 0.4)), pick(s, 1, 2, 3)
		for id := int32(victim - 2); id <= victim+2; id++ {
			s.glide(id, every, func(n float64) event.Vec { return way(n).Add(event.Vec{0, 0.4 * float64(id), 0}) })
		}
	},
	"animated display": func(s *scene) {
		s.minecraft()
		s.display(victim, event.Vec{5, 64, 5}, 0)
		s.animate(victim, pick(s, 1, 2, 3, 4))
	},
	"bone on a mob": func(s *scene) {
		s.minecraft()
		every := pick(s, 2, 3)
		for id := int32(victim - 2); id <= victim; id++ {
			s.display(id, event.Vec{}, 0)
			s.animate(id, every)
		}
		s.send(0, &event.Passengers{ID: 2, Riders: []int32{victim - 2, victim - 1, victim}})
	},
	"armour stand": func(s *scene) {
		s.minecraft()
		s.walk(victim, &event.EntityType{Name: "armor_stand", Living: true, Height: 2}, 3, s.route(s.between(0.05, 0.5)))
	},
	"player": func(s *scene) {
		s.minecraft()
		s.walk(victim, &event.EntityType{Name: "player", Living: true, Height: 1.8}, 2, s.route(s.between(0.2, 0.3)))
	},
	"buffered snapshots": func(s *scene) { s.stream(pick(s, "geckos", "colyseus"), s.route) },
	"other snapshots":    func(s *scene) { s.stream(pick(s, "vixen", "lerp", "raw"), s.route) },
}
