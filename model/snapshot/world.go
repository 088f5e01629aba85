// Package snapshot recomputes what a client draws from a stream of snapshots:
// buffered and spring-corrected entities, parent frames, and the predicted player.
package snapshot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/owner"
)

// defaultRate is the tick rate of a stream that states none.
const defaultRate = 30

// World is one client's world. It implements [model.World].
type World struct {
	ledger *model.Ledger
	// choice is the user's, and habits are what the stream has said of itself.
	choice Choice
	habits event.Hello
	set    settings
	rate   float64
	// rateStated is false while rate is only the default.
	rateStated bool
	// step is how far ahead predictions look.
	step time.Duration

	now    time.Duration
	clock  clock
	stream stream
	ticker ticker

	byID map[string]*entity
	// all holds the entities in order of spawning, and sorted in order of id; it is nil when stale.
	all, sorted []*entity
	// frame numbers the states of the world, so that poses can be cached within one.
	frame uint64

	self  string
	owner *owner.Tracker

	drought drought
	drift   drift
}

// New returns an empty world that writes to ledger.
func New(ledger *model.Ledger, client Choice) *World {
	w := &World{ledger: ledger, choice: client, set: client.over(Choice{}), rate: defaultRate, byID: map[string]*entity{}}
	w.step = w.tickLength()
	w.owner = owner.New(w.set.body.Tolerance)
	return w
}

// Apply implements [model.World].
func (w *World) Apply(p *event.Packet) {
	w.Advance(p.At)
	w.ledger.Carry(p)
	for _, e := range p.Events {
		switch e := e.(type) {
		case *event.Snapshot:
			w.snapshot(p, e)
		case *event.Input:
			w.owner.Input(p, e, w.ledger)
		case *event.Correction:
			w.owner.Reported(p, e, cmp.Or(e.ID, w.self), w.ledger)
		case *event.Mark:
			if p.FromClient {
				w.ledger.Mark(e.Segment, p.At)
			} else {
				w.ledger.ServerMark(e.Segment, p.At)
			}
		case *event.Hello:
			w.hello(e)
		case *event.Trouble:
			w.ledger.Trouble(p, e)
		}
	}
	w.frame++
	w.noteUnknown()
}

// noteUnknown says which counters can't be told from 0: corrections for a player whose
// predictions never reach the wire, and starvation where any silence may be a rest.
func (w *World) noteUnknown() {
	counters := &w.ledger.Counters
	corrections := w.owner.Active() && !w.owner.Knows() && counters.Corrections == 0
	starved := w.habits.Sparse && w.set.smoothing == buffered && counters.Starved == 0
	if corrections != w.ledger.Knows("corrections") && starved != w.ledger.Knows("starved") {
		return
	}
	var unknown []string
	if corrections {
		unknown = append(unknown, "corrections")
	}
	if starved {
		unknown = append(unknown, "starved")
	}
	w.ledger.SetUnknown(unknown...)
}

func (w *World) hello(h *event.Hello) {
	w.self = cmp.Or(h.Self, w.self)
	w.learn(h)
	if h.TickRate <= 0 {
		return
	}
	if h.TickRate != w.rate {
		w.restart()
	}
	w.rate, w.rateStated = h.TickRate, true
	w.step = w.tickLength()
}

// learn takes what a stream says of itself and of its client.
func (w *World) learn(h *event.Hello) {
	was := w.habits
	w.habits = event.Hello{
		Client: cmp.Or(h.Client, was.Client), Settings: cmp.Or(h.Settings, was.Settings),
		Unit: cmp.Or(h.Unit, was.Unit), Decoding: cmp.Or(h.Decoding, was.Decoding),
		Quiet: h.Quiet || h.Sparse || was.Quiet, Sparse: h.Sparse || was.Sparse, Guessed: h.Guessed || was.Guessed,
	}
	if w.habits.Client == was.Client && w.habits.Settings == was.Settings {
		return
	}
	suggested, err := Choose(w.habits.Client, strings.FieldsFunc(w.habits.Settings, func(r rune) bool { return r == ',' }))
	if err != nil {
		w.ledger.Trouble(&event.Packet{At: w.now}, &event.Trouble{What: event.Undecoded, Detail: "hello: " + err.Error()})
		return
	}
	w.set = w.choice.over(suggested)
	w.restart()
	if !w.owner.Active() {
		w.owner = owner.New(w.set.body.Tolerance)
	}
}

// restart drops all that depends on the server's clock.
func (w *World) restart() {
	w.settleDrought()
	w.clock, w.stream, w.drought, w.drift = clock{}, stream{}, drought{}, drift{}
	w.ledger.Counters.Buffered = 0
	for _, e := range w.all {
		e.buffer.clear()
		e.stamp, e.motion, e.relay = 0, motion{}, nil
		e.fresh = true
	}
}

// Forget implements [model.World].
func (w *World) Forget() {
	w.restart()
	w.owner.Forget()
	for _, e := range w.all {
		e.placed, e.track.Known, e.held = false, false, model.Point{}
	}
	w.frame++
}

// End implements [model.World].
func (w *World) End() { w.settleDrought() }

// Clone implements [model.World].
func (w *World) Clone(ledger *model.Ledger) model.World {
	c := *w
	c.ledger, c.owner, c.sorted = ledger, w.owner.Clone(), nil
	c.drought.entities = slices.Clone(w.drought.entities)
	c.byID, c.all = make(map[string]*entity, len(w.all)), make([]*entity, len(w.all))
	for i, e := range w.all {
		twin := *e
		twin.buffer.ring = slices.Clone(e.buffer.ring)
		if e.relay != nil {
			twin.relay = new(*e.relay)
		}
		c.all[i], c.byID[e.id] = &twin, &twin
	}
	return &c
}
