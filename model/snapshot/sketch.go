package snapshot

import (
	"time"

	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/snapshot/internal/client"
)

// Sketch is a client without its rules. It draws what a [World] does at a small part of the cost, so that many settings can be tried.
type Sketch struct {
	client *client.Client
	player *predict.Player
}

// NewSketch returns a client with no entities.
func NewSketch(choice Choice) *Sketch {
	player := predict.New(body.Defaults().Tolerance)
	return &Sketch{client.New(choice.choice, unobserved{player}, player), player}
}

// Apply takes the next packet.
func (s *Sketch) Apply(p *event.Packet) {
	s.client.Skip(p.At)
	for _, e := range p.Events {
		switch e := e.(type) {
		case *event.Snapshot:
			s.client.Snapshot(p, e)
		case *event.Input:
			s.player.Input(p, e, 0, "")
		case *event.Hello:
			s.client.Hello(e)
		case *event.RoundTrip:
			s.client.RoundTrip(p, e)
		}
	}
	s.client.Redraw()
}

// Forget follows lost traffic.
func (s *Sketch) Forget() {
	s.player.Forget()
	s.client.Forget()
}

// Drawn is where an entity is drawn at a moment. Moments must not go back.
func (s *Sketch) Drawn(id string, at time.Duration) (pos event.Vec, known bool) {
	e := s.client.ByID(id)
	if e == nil {
		return pos, false
	}
	s.client.Skip(at)
	placed := s.client.Placement(e)
	return placed.Pos, placed.Known
}

// unobserved only keeps the predicted player informed.
type unobserved struct{ player *predict.Player }

func (unobserved) Arriving(*client.Arrival)                                  {}
func (unobserved) Clocked(*client.Arrival)                                   {}
func (unobserved) Applied(*client.Arrival)                                   {}
func (unobserved) Removing(*client.Entity)                                   {}
func (unobserved) Moved(*client.Arrival, *client.Move)                       {}
func (unobserved) Snapped(*client.Entity, client.Snap)                       {}
func (unobserved) BodyUpdated(*client.Arrival, *client.Entity, body.Outcome) {}
func (unobserved) Sampling(*client.Arrival, *client.Entity)                  {}
func (unobserved) Ticked(*client.Tick) bool                                  { return false }
func (unobserved) Restarting()                                               {}
func (unobserved) Mode(*client.Arrival, string)                              {}
func (unobserved) Trouble(*event.Packet, *event.Trouble)                     {}

func (u unobserved) Acknowledged(a *client.Arrival, e *client.Entity, input int64, teleported bool) {
	if teleported {
		u.player.Teleported(a.Packet, input, e.Pos)
	} else {
		u.player.Ack(a.Packet, e.ID(), input, e.Pos)
	}
}
