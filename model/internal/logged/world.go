// Package logged is the world of a client that is known only from Unreal's log.
// It recomputes nothing: the engine tells of its corrections, and of little between them.
package logged

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/rule"
)

const (
	// frame is the step of the debugger. A log doesn't give the real one.
	frame = time.Second / 60
	// fresh is how long a line describes the present. A client at rest still sends a move every 0.2 s.
	fresh = 250 * time.Millisecond
	// maxActors bounds the pawns that are kept. Each respawn has a new name.
	maxActors = 32
	// player and body stand for the actors that the lines don't name.
	player, body = "player", "body"
)

// World implements [model.World].
type World struct {
	ledger  *model.Ledger
	now     time.Duration
	version string
	// self is the player's latest name.
	self   string
	actors []actor

	corrections, rollbacks, snaps variable
	// hearsClient is true once the client has logged a correction, and hearsServer once the server has logged an error.
	hearsClient, hearsServer bool
	// empty counts the client's corrections of zero length.
	empty int
	burst burst
	moves moves
}

type actor struct {
	model.Entity
	marks                model.EntityMarks
	corrected, moved     bool
	correctedAt, movedAt time.Duration
}

// variable is a console variable that turns lines on.
type variable struct {
	// seen is true if it has been on. since is when it was first turned on, or 0 if a line showed it to be on already.
	seen, on     bool
	since, offAt time.Duration
}

func (v *variable) set(on bool, at time.Duration) {
	if on && !v.seen {
		v.since = at
	}
	if !on && v.on && v.offAt == 0 {
		v.offAt = at
	}
	v.seen, v.on = v.seen || on, on
}

// New returns an empty world that writes to ledger.
func New(ledger *model.Ledger) *World {
	ledger.Game = rule.Unreal
	ledger.SetLimit(model.OnlyALog, true)
	ledger.SetLimit(model.NoPositions, true)
	w := &World{ledger: ledger}
	w.noteLimits()
	return w
}

func (w *World) noteLimits() {
	corrections := w.corrections.seen || w.rollbacks.seen
	w.ledger.SetLimit(model.NothingLogged, !corrections && !w.snaps.seen)
	w.ledger.SetLimit(model.NoCorrectionLog, !corrections)
	w.ledger.SetLimit(model.NoSnapLog, !w.snaps.seen)
	w.ledger.SetLimit(model.OnlyServerLog, w.hearsServer && !w.hearsClient)
}

// Clone implements [model.World].
func (w *World) Clone(ledger *model.Ledger) model.World {
	twin := *w
	twin.ledger, twin.actors, twin.moves.recent = ledger, slices.Clone(w.actors), slices.Clone(w.moves.recent)
	return &twin
}

// Apply implements [model.World].
func (w *World) Apply(p *event.Packet) {
	w.Advance(p.At)
	w.ledger.Carry(p)
	for _, e := range p.Events {
		switch e := e.(type) {
		case *event.Logged:
			w.take(p, e)
		case *event.Trouble:
			w.ledger.Trouble(p, e)
		}
	}
	w.noteLimits()
}

func (w *World) take(p *event.Packet, e *event.Logged) {
	switch e.What {
	case event.ClientError:
		w.corrections.set(true, 0)
		w.clientError(p, e)
	case event.ServerError:
		w.corrections.set(true, 0)
		w.serverError(p, e)
	case event.Rollback:
		w.rollbacks.set(true, 0)
		w.rollback(p, e)
	case event.PhysicsSnap:
		w.snaps.set(true, 0)
		w.snap(p, e)
	case event.ClientMove, event.ServerMove:
		w.move(p, e)
	case event.ModeChange:
		w.moves.logsModes = true
		w.setMode(e.Mode)
	case event.MovesFull:
		w.movesFull(p, e)
	case event.MoveExpired:
		w.expired(p, e)
	case event.LogsCorrections:
		w.corrections.set(e.On, p.At)
	case event.LogsRollbacks:
		w.rollbacks.set(e.On, p.At)
	case event.LogsSnaps:
		w.snaps.set(e.On, p.At)
	case event.EngineVersion:
		w.version = e.Version
	}
}

// Advance implements [model.World].
func (w *World) Advance(now time.Duration) {
	if w.now = max(w.now, now); w.now-w.burst.lastAt > answerTime {
		w.endBurst()
	}
}

// Forget implements [model.World].
func (w *World) Forget() {
	for i := range w.actors {
		w.actors[i].Wire, w.actors[i].moved = model.Point{}, false
	}
}

// End implements [model.World].
func (w *World) End() { w.endBurst() }

func (w *World) find(id string) int {
	return slices.IndexFunc(w.actors, func(a actor) bool { return a.ID == id })
}

// actor returns the one of that id, which may be new. It is valid until the next call.
func (w *World) actor(id string) *actor {
	if i := w.find(id); i >= 0 {
		return &w.actors[i]
	}
	e := model.Entity{ID: id, Type: "pawn"}
	if id == body {
		e.Type = body
	}
	w.actors = append(w.actors[max(0, len(w.actors)+1-maxActors):], actor{Entity: e})
	return &w.actors[len(w.actors)-1]
}

// pawn returns the player, whom a line may name for the first time.
func (w *World) pawn(name string) *actor {
	if i := w.find(player); i >= 0 && name != "" && w.find(name) < 0 {
		w.actors[i].ID = name
	}
	w.self = cmp.Or(name, w.self, player)
	a := w.actor(w.self)
	a.Label = cmp.Or(name, a.Label)
	return a
}

// place notes where the server has an actor.
func (w *World) place(a *actor, at model.Point, packet int) {
	if a.LastPacket, a.LastAt = packet, w.now; at.Known {
		w.ledger.Examined.Update(&a.marks, a.Wire.Known && a.Wire != at)
		a.Updates++
	}
	a.Wire = at
}

func (w *World) describe(a *actor) model.Entity {
	e := a.Entity
	e.Local, e.ClientPredicts = e.ID == w.self, e.ID != body
	e.State, e.Motion = model.Unknown, "unknown between corrections"
	if w.now-a.LastAt >= fresh {
		e.Wire = model.Point{} // it has moved on since, and the log doesn't say where to
	}
	if a.moved && w.now-a.movedAt < fresh {
		e.State, e.Motion = model.Extrapolated, predict.Motion
	} else {
		e.Drawn = model.Point{}
	}
	if a.corrected && w.now-a.correctedAt < fresh {
		e.State = model.Correcting
	} else {
		e.Depth = model.Measure{}
	}
	return e
}

// Entities implements [model.World].
func (w *World) Entities(dst []model.Entity) []model.Entity {
	for i := range w.actors {
		dst = append(dst, w.describe(&w.actors[i]))
	}
	return dst
}

// Entity implements [model.World].
func (w *World) Entity(id string) (model.Entity, bool) {
	if i := w.find(id); i >= 0 {
		return w.describe(&w.actors[i]), true
	}
	return model.Entity{}, false
}

// Status implements [model.World].
func (w *World) Status() model.Status {
	const actorBytes, moveBytes = 640, 48
	s := model.Status{
		Version: w.version, Client: "unreal", Self: w.self, Unit: "centimetres", Tick: frame,
		Entities: len(w.actors), Bytes: len(w.actors)*actorBytes + len(w.moves.recent)*moveBytes,
	}
	v := w.corrections
	if !v.seen || w.rollbacks.seen && w.rollbacks.since < v.since {
		v = w.rollbacks
	}
	notes := []string{"distances are centimetres"}
	if s.CountsFrom = v.since; v.since > 0 {
		notes = append(notes, "corrections are logged from "+timecode.Format(v.since))
	}
	if v.offAt > 0 {
		notes = append(notes, "logging was turned off at "+timecode.Format(v.offAt))
	}
	if w.empty > 0 {
		notes = append(notes, fmt.Sprintf("the count leaves out %s of zero length", prose.Count(w.empty, "correction")))
	}
	s.Note = strings.Join(notes, "; ")
	return s
}
