package snapshot

import (
	"slices"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

type vec = event.Vec

const (
	ms   = time.Millisecond
	tick = 50 * ms
)

// scene plays a 20 Hz stream into a world.
type scene struct {
	testing.TB
	world  *World
	ledger *model.Ledger
	unit   event.StampUnit
	now    time.Duration
	// clock is the server's time.
	clock  time.Duration
	number int
}

func newScene(tb testing.TB, preset string, changes ...string) *scene {
	choice, err := Choose(preset, append([]string{"delay=100ms"}, changes...))
	if err != nil {
		tb.Fatal(err)
	}
	s := &scene{TB: tb, ledger: model.NewLedger(), unit: event.Ticks}
	s.world = New(s.ledger, choice)
	s.send(&event.Hello{TickRate: 20})
	return s
}

func (s *scene) send(e event.Event) {
	s.number++
	s.world.Apply(&event.Packet{Number: s.number, At: s.now, Events: []event.Event{e}})
}

// deliver sends a snapshot that is stamped and arrives so long after the last.
func (s *scene) deliver(stamped, arrives time.Duration, removed []string, updates ...event.Update) {
	s.clock, s.now = s.clock+stamped, s.now+arrives
	stamp := float64(s.clock / ms)
	if s.unit == event.Ticks {
		stamp = float64(s.clock / tick)
	}
	s.send(&event.Snapshot{Stamp: stamp, Unit: s.unit, Entities: updates, Removed: removed})
}

// ticks sends n snapshots on time, each with the same updates.
func (s *scene) ticks(n int, updates ...event.Update) {
	for range n {
		s.deliver(tick, tick, nil, updates...)
	}
}

// run sends n snapshots of an entity that moves at one unit a second of server time.
func (s *scene) run(n int, stamped, arrives time.Duration) {
	for range n {
		s.deliver(stamped, arrives, nil, at("a", vec{(s.clock + stamped).Seconds()}))
	}
}

func (s *scene) wait(d time.Duration) {
	s.now += d
	s.world.Advance(s.now)
}

func at(id string, pos vec) event.Update { return event.Update{ID: id, Set: event.PartPos, Pos: pos} }

func on(parent, id string, pos vec) event.Update {
	return event.Update{ID: id, Set: event.PartPos | event.PartParent, Pos: pos, Parent: parent}
}

func (s *scene) expect(id string, state model.State, drawn vec) {
	s.Helper()
	if e, _ := s.world.Entity(id); e.State != state || !e.Drawn.Known || e.Drawn.Sub(drawn).Len() > 1e-6 {
		s.Errorf("at %v, %s is %s at %v; want %s at %v", s.now, id, e.State, e.Drawn, state, drawn)
	}
}

// finding ends the stream and returns the only finding of a rule.
func (s *scene) finding(r *rule.Rule) model.Finding {
	s.Helper()
	s.world.End()
	found := slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule != r })
	if len(found) != 1 {
		s.Fatalf("want one %s, got %+v", r.Name, found)
	}
	return found[0]
}

// expectSeen checks that the only finding is the watcher's note of a symptom that the scene does have.
func (s *scene) expectSeen(symptom rule.Symptom) {
	s.Helper()
	s.world.End()
	found := s.ledger.Findings()
	if len(found) != 1 || found[0].Rule != rule.Unexplained || found[0].Symptom != symptom || found[0].Severity != rule.Info {
		s.Errorf("want only an unexplained %s, got %+v", symptom, found)
	}
}

func (s *scene) expectHealthy() {
	s.Helper()
	s.world.End()
	for _, f := range s.ledger.Findings() {
		s.Errorf("false alarm: %s: %s", f.Rule.Name, f.Message)
	}
}
