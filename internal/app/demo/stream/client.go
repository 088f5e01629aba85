package stream

import (
	"encoding/json"
	"slices"
)

const (
	// self is the id of the client's player.
	self = "me"
	// tolerance is the error that the client puts up with.
	tolerance = 0.01
)

// step is the movement code that the client and the server share.
func step(pos vec, in input) vec { return roundedVec(pos.Add(in.Move)) }

// client predicts its player, and reconciles when the server acknowledges an input.
type client struct {
	prompt
	route   []leg
	greeted bool
	pos     vec
	// leg is the one under way, of which done inputs are sent.
	leg, done int
	sent      int
	// pending are the inputs not yet acknowledged, each with its latest prediction.
	pending []input
	// corrections counts the rollbacks.
	corrections int
}

func (s Script) newClient() *client {
	c := &client{route: s.route}
	if s.route != nil {
		c.pos = start(s.route)
	}
	return c
}

func (c *client) Ticking() bool { return c.greeted && c.route != nil }

// Tick steers for the end of the leg, from wherever the client believes it is.
func (c *client) Tick() ([][]byte, error) {
	leg := c.route[c.leg]
	c.sent++
	in := input{Number: c.sent, Action: leg.mode, Move: roundedVec(leg.to.Sub(c.pos).Mul(1 / float64(leg.ticks-c.done)))}
	if c.done++; c.done == leg.ticks {
		c.leg, c.done = (c.leg+1)%len(c.route), 0
	}
	c.pos = step(c.pos, in)
	in.Pos = c.pos
	c.pending = append(c.pending, in)
	data, err := json.Marshal(in)
	return [][]byte{data}, err
}

func (c *client) Hear(message []byte) ([][]byte, error) {
	c.greeted = true
	var s snapshot
	if err := json.Unmarshal(message, &s); err != nil {
		return nil, err
	}
	for _, e := range s.Entities {
		if e.ID == self {
			c.reconcile(e.Ack, e.Pos)
		}
	}
	return nil, nil
}

func (c *client) reconcile(ack int, truth vec) {
	i := slices.IndexFunc(c.pending, func(in input) bool { return in.Number == ack })
	if i < 0 {
		return
	}
	predicted := c.pending[i].Pos
	c.pending = c.pending[i+1:]
	if predicted.Sub(truth).Len() <= tolerance {
		return
	}
	c.corrections++
	c.pos = truth
	for i, in := range c.pending {
		c.pos = step(c.pos, in)
		c.pending[i].Pos = c.pos
	}
}
