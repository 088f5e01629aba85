package watch

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
)

// scene shows a watcher some entities, which are called 0, 1 and so on.
type scene struct {
	watcher Watcher
	ledger  *model.Ledger
	length  time.Duration
	tick    int64
	keys    slot.Keys
	samples []*Sample
}

func newScene(m *Mover, places ...event.Vec) *scene {
	s := &scene{ledger: model.NewLedger(), length: 50 * time.Millisecond}
	for _, pos := range places {
		s.samples = append(s.samples, &Sample{Key: s.keys.New(), Mover: m, Pos: pos, Anchor: pos, Span: 1, Rot: event.NoRotation})
	}
	return s
}

func (s *scene) Name(key slot.Key) (id, title string) {
	if key == (slot.Key{}) {
		return "", ""
	}
	id = strconv.Itoa(key.Index() - s.samples[0].Key.Index())
	return id, "thing " + id
}

func (*scene) Unit() string { return "blocks" }

// step plays a tick in which the first entities make these steps.
func (s *scene) step(steps ...event.Vec) {
	s.tick++
	s.watcher.Begin(s.tick, time.Duration(s.tick)*s.length, s.length)
	for i, e := range s.samples {
		if i < len(steps) {
			e.Pos, e.Anchor = e.Pos.Add(steps[i]), e.Anchor.Add(steps[i])
		}
		e.Packet = int(s.tick)
		s.watcher.See(e)
	}
	s.watcher.End(s, s.ledger)
}

func (s *scene) repeat(n int, steps ...event.Vec) {
	for range n {
		s.step(steps...)
	}
}

// sizes reads steps such as "1*20 0*3 4", which is twenty of 1, three of 0 and one of 4. An @ turns by so many degrees.
func sizes(t *testing.T, text string, each func(size float64, way event.Vec)) {
	t.Helper()
	way := event.Vec{1}
	for word := range strings.FieldsSeq(text) {
		size, times, degrees := 0.0, 1, 0.0
		if n, _ := fmt.Sscanf(word, "@%g", &degrees); n == 1 {
			way[2], way[0] = math.Sincos(degrees * math.Pi / 180)
			continue
		}
		if n, _ := fmt.Sscanf(word, "%g*%d", &size, &times); n == 0 {
			t.Fatalf("bad step %q", word)
		}
		for range times {
			each(size, way)
		}
	}
}

// walk moves the first entity by steps that are multiples of speed.
func (s *scene) walk(t *testing.T, speed float64, steps string) *scene {
	t.Helper()
	sizes(t, steps, func(size float64, way event.Vec) { s.step(way.Mul(size * speed)) })
	return s
}

// found lists the findings, each as its symptom, entity and severity.
func (s *scene) found() string {
	s.watcher.Finish(s.ledger)
	var all []string
	for _, f := range s.ledger.Findings() {
		all = append(all, fmt.Sprint(f.Symptom, " ", f.Entity, " ", f.Severity))
	}
	return strings.Join(all, ", ")
}

func (s *scene) expect(t *testing.T, name, want string) {
	t.Helper()
	if got := s.found(); got != want {
		t.Errorf("%s: found %q, want %q", name, got, want)
	}
}
