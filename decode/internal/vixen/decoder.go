package vixen

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// maxUnreadable is how many snapshots may fail to fit before the types are taken to be wrong.
const maxUnreadable = 3

// Setup is what the wire doesn't say of a game.
type Setup struct {
	// Components is nil unless the user has described the game's types.
	Components *Components
	// TickRate is the one that a [Fit] found, or 0.
	TickRate float64
}

// Decoder decodes one connection, from the message that [Begins] its session.
type Decoder struct {
	state
	layout   layout
	entities entities

	// Events are built here and reused.
	parsed    snapshot
	packet    event.Packet
	snapshot  event.Snapshot
	roundTrip event.RoundTrip
}

// state is the part of a decoder that a plain copy clones.
type state struct {
	setup Setup
	ticks counter
	// applied is the tick of the last snapshot that was taken, once hasApplied.
	applied    uint32
	hasApplied bool
	// asked is the client's join or ping that waits for its answer.
	asked question
	// unreadable counts the snapshots that didn't fit, and blind is true once no more are read.
	unreadable int
	blind      bool
}

type question struct {
	// answer is the name of the frame that answers it, or empty if there is no question.
	answer string
	id     uint32
	at     time.Duration
}

// New returns a decoder.
func New(s Setup) *Decoder {
	return &Decoder{state: state{setup: s}, entities: entities{byID: map[uint32]*entity{}}}
}

// Clone returns a decoder that goes on from here independently.
func (d *Decoder) Clone() *Decoder {
	return &Decoder{state: d.state, layout: layout{d.layout.source, slices.Clone(d.layout.candidates)}, entities: d.entities.clone()}
}

// Decode takes the connection's next record. Every Text or Binary record leads
// to one call of emit. The packet is valid only during the call.
func (d *Decoder) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if r.Kind == record.Gap {
		d.entities.forget()
	}
	if !r.IsMessage() {
		return
	}
	f, p := readFrame(r), &d.packet
	*p = event.Packet{
		Number: number, At: r.Time, FromClient: r.Dir == record.ToServer,
		Bytes: cmp.Or(r.WireSize, len(r.Data)), Name: f.name, Events: p.Events[:0],
	}
	if d.layout.candidates == nil {
		d.greet(&f)
	}
	switch {
	case f.rest.bad:
		d.complain(errors.New("it is cut short"))
	case f.name == nameJoin:
		d.asked = question{answer: nameWelcome, at: p.At}
	case f.name == namePing && p.FromClient:
		d.asked = question{namePong, f.number, p.At}
	case p.FromClient:
	case f.name == nameWelcome:
		d.entities.player = f.number
		d.answer(&f, 0)
	case f.name == namePong:
		d.answer(&f, f.number)
	case f.name == nameSnapshot:
		d.readSnapshot(&f)
	}
	emit(p)
}

func (d *Decoder) add(e event.Event) { d.packet.Events = append(d.packet.Events, e) }

func (d *Decoder) complain(err error) {
	d.add(&event.Trouble{What: event.Undecoded, Detail: fmt.Sprintf("%s (%s): %v", d.packet.Name, d.packet.Dir(), err)})
}

func (d *Decoder) greet(first *frame) {
	var manifest uint32
	if first.name == nameJoin {
		manifest = first.number
	}
	d.layout = newLayout(manifest, d.setup.Components)
	rate := cmp.Or(d.setup.TickRate, defaultRate)
	// A server can be slower than the file says, which is a finding. It can't be faster.
	if c := d.setup.Components; c != nil && c.registry.manifest == d.layout.candidates[0].manifest {
		if c.tickRate > 0 && d.setup.TickRate < c.tickRate*(1+sameRate) {
			rate = c.tickRate
		}
	}
	d.add(&event.Hello{TickRate: rate, Client: "vixen", Vixen: true, Quiet: true, Unit: "metres", Decoding: d.layout.describe()})
}

func (d *Decoder) answer(f *frame, id uint32) {
	if d.asked.answer != f.name || d.asked.id != id {
		return
	}
	d.roundTrip = event.RoundTrip{Tick: float64(d.ticks.widen(f.tick)), Millis: float64(d.packet.At-d.asked.at) / float64(time.Millisecond)}
	d.asked = question{}
	d.add(&d.roundTrip)
}

func (d *Decoder) readSnapshot(f *frame) {
	if old := d.hasApplied && int32(f.tick-d.applied) <= 0; old || d.blind {
		return
	}
	if err := d.layout.parse(&d.parsed, f); err != nil {
		d.unreadable++
		if neverFitted := d.layout.source == inferred || !d.hasApplied; neverFitted || d.unreadable >= maxUnreadable {
			d.giveUp(fmt.Errorf("can't be read, because %w", err))
		} else {
			d.complain(err)
		}
		return
	}
	s, self := &d.snapshot, d.entities.self
	*s = event.Snapshot{Stamp: float64(d.ticks.widen(f.tick)), Unit: event.Ticks, Entities: s.Entities[:0], Removed: s.Removed[:0]}
	err := d.entities.apply(&d.parsed, d.layout.types(), s)
	// A base is a value that the client has acknowledged, so it could read what ticktap couldn't.
	if errors.Is(err, errNoBase) && d.unreadable > 0 {
		d.giveUp(errors.New("builds on one that couldn't be read"))
		return
	}
	d.applied, d.hasApplied = f.tick, true
	if now := d.entities.self; now != self && now != 0 {
		d.add(&event.Hello{Self: idText(now)})
	}
	if d.add(s); err != nil {
		d.complain(err)
	}
}

// giveUp reads no more snapshots. A record has no length, so all that follows an unknown one would be misread.
func (d *Decoder) giveUp(why error) {
	d.blind, d.entities.byID = true, nil
	d.add(&event.Hello{Decoding: "nothing: " + d.layout.advice()})
	d.add(&event.Trouble{What: event.UnknownComponents, Detail: fmt.Sprintf("%s: the snapshot in packet %d %v", d.layout.advice(), d.packet.Number, why)})
}
