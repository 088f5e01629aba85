package stream

import (
	"encoding/json"
	"time"
)

// server sends a snapshot every tick, with the entities that have changed.
type server struct {
	prompt
	world      world
	player     *authority // nil when the client only watches
	now, ticks int
	sent       map[string]entity
}

func (s Script) newServer(length time.Duration) *server {
	srv := &server{world: s.newWorld(), ticks: max(1, int(length.Seconds()*tickRate)), sent: make(map[string]entity)}
	if s.route != nil {
		srv.player = newAuthority(s.route)
	}
	return srv
}

func (s *server) Ticking() bool { return s.now < s.ticks }

func (s *server) Tick() ([][]byte, error) {
	entities := s.world(s.now)
	greeting := hello{Version: 1, TickRate: tickRate}
	if s.player != nil {
		entities, greeting.Self = append(entities, s.player.tick()), self
	}
	var messages [][]byte
	if s.now == 0 {
		data, err := json.Marshal(greeting)
		if err != nil {
			return nil, err
		}
		messages = append(messages, data)
	}
	data, err := json.Marshal(snapshot{Tick: s.now, Entities: s.changed(entities)})
	s.now++
	return append(messages, data), err
}

func (s *server) changed(entities []entity) []entity {
	news := []entity{}
	for _, e := range entities {
		e.Pos, e.Vel, e.AngVel = roundedVec(e.Pos), roundedVec(e.Vel), roundedVec(e.AngVel)
		before, known := s.sent[e.ID]
		if e == before {
			continue
		}
		s.sent[e.ID] = e
		if known {
			e.Type = ""
		}
		news = append(news, e)
	}
	return news
}

func (s *server) Hear(message []byte) ([][]byte, error) {
	var in input
	if err := json.Unmarshal(message, &in); err != nil {
		return nil, err
	}
	if s.player != nil {
		s.player.queue = append(s.player.queue, in)
	}
	return nil, nil
}

// mostInputs is how many inputs the server applies in a tick, so that a player
// catches up after a stall without a leap.
const mostInputs = 3

// authority is the server's side of the predicted player.
type authority struct {
	entity
	queue []input
	// inMode counts the inputs since the mode last changed.
	inMode int
}

func newAuthority(route []leg) *authority {
	return &authority{entity: entity{ID: self, Type: "player", Pos: start(route)}}
}

func (a *authority) tick() entity {
	n := min(len(a.queue), mostInputs)
	for _, in := range a.queue[:n] {
		if in.Action != a.Mode {
			a.Mode, a.inMode = in.Action, 0
		}
		a.inMode++
		a.Pos, a.Ack = step(a.Pos, in).Add(ledgeFit(a.Mode, a.inMode)), in.Number
	}
	a.queue = a.queue[n:]
	return a.entity
}
