package owner

import (
	"flag"
	"math"
	"reflect"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ticktap/model"
	"ticktap/model/event"
)

const frame = 20 * time.Millisecond

type scene struct {
	*Tracker
	l *model.Ledger
	p event.Packet
}

func newScene() *scene { return &scene{Tracker: New(0.01), l: model.NewLedger()} }

func (s *scene) send(n int, x float64) {
	s.p.At += frame
	s.Input(&s.p, &event.Input{Number: int64(n), HasPos: true, Pos: event.Vec{x}}, s.l)
}

func (s *scene) walk(from, to int) {
	for n := from; n <= to; n++ {
		s.send(n, float64(n))
	}
}

func (s *scene) ack(n int, x float64) { s.Ack(&s.p, "me", int64(n), event.Vec{x}, s.l) }

func TestCorrections(t *testing.T) {
	for name, c := range map[string]struct {
		want int
		then func(*scene)
	}{
		"healthy":                    {0, func(s *scene) { s.ack(2, 2); s.ack(2, 2); s.ack(5, 5.005) }},
		"several in flight":          {1, func(s *scene) { s.ack(2, 2.5); s.ack(2, 2.5); s.ack(5, 5.5) }},
		"a shove under the same ack": {1, func(s *scene) { s.ack(2, 2); s.ack(2, 9); s.ack(3, 10) }},
		"there and back":             {2, func(s *scene) { s.ack(3, 4); s.ack(4, 4); s.ack(5, 5) }},
		"applied early":              {1, func(s *scene) { s.send(6, 6.5); s.ack(2, 2.5); s.ack(6, 6.5) }},
		"applied late":               {1, func(s *scene) { s.ack(2, 2.5); s.send(6, 6); s.send(7, 7.5); s.ack(6, 6.5); s.ack(7, 7.5) }},
		"teleport":                   {0, func(s *scene) { s.Teleported(&s.p, 2, event.Vec{50}); s.ack(4, 48); s.send(6, 46); s.ack(6, 46) }},
		"restart":                    {1, func(s *scene) { s.ack(4, 4); s.send(1, 70); s.ack(5, 5); s.ack(1, 71) }},
		"reported first":             {1, func(s *scene) { s.Reported(&s.p, &event.Correction{}, "me", s.l); s.ack(2, 3) }},
		"reported after":             {1, func(s *scene) { s.ack(2, 3); s.Reported(&s.p, &event.Correction{}, "me", s.l) }},
		"lost traffic":               {0, func(s *scene) { s.Forget(); s.ack(2, 3) }},
	} {
		s := newScene()
		s.walk(1, 5)
		c.then(s)
		if got := s.l.Counters.Corrections; got != c.want || len(s.l.Findings()) != min(c.want, 1) {
			t.Errorf("%s: %d corrections, want %d; findings %v", name, got, c.want, s.l.Findings())
		}
	}
}

func TestCorrectionBelongsToTheMarkOfItsInput(t *testing.T) {
	s := newScene()
	s.l.Ping = model.Number(150)
	s.l.Mark("vault", 0)
	s.walk(1, 2)
	s.l.Mark("slide", s.p.At)
	s.walk(3, 5)
	before := s.l.Clone()
	s.ack(2, 1.5)
	const want = "me was corrected by 0.5 during vault, from [2 0 0] to [1.5 0 0], replay depth 3, ping 150 ms"
	if got := s.l.Findings()[0].Message; got != want {
		t.Error(got)
	}
	if all := s.l.Segments(); all[0].Largest != model.Number(0.5) || all[1].Corrections != 0 {
		t.Error(all)
	}
	if before.Segments()[0].Corrections+len(before.Corrections()) != 0 {
		t.Error("the clone changed")
	}
	var e model.Entity
	if s.Describe(&e, s.p.At, frame); e.Drawn.X() != 4.5 || e.Predicted.X() != 5.5 || e.State != model.Correcting {
		t.Errorf("%+v", e)
	}
}

func TestAckStalled(t *testing.T) {
	run := func(acked int, step time.Duration) []model.Finding {
		s := newScene()
		s.walk(1, 5)
		s.ack(acked, float64(acked))
		for now := step; now <= 5*time.Second; now += step {
			s.Advance(now, "me", s.l)
		}
		return s.l.Findings()
	}
	once, often := run(2, 5*time.Second), run(2, time.Millisecond)
	if len(once) != 1 || once[0].At != time.Second+3*frame || !reflect.DeepEqual(once, often) {
		t.Errorf("once %+v, often %+v", once, often)
	}
	if found := run(5, frame); len(found) != 0 {
		t.Errorf("a client that stopped sending: %+v", found)
	}
	s := newScene()
	for n := range 1000 {
		s.Input(&event.Packet{At: time.Duration(n) * frame}, &event.Input{Number: int64(n), HasPos: true}, s.l)
	}
	if s.Advance(time.Hour, "me", s.l); len(s.l.Findings()) != 0 || s.Knows() {
		t.Errorf("a game without acknowledgements: %+v", s.l.Findings())
	}
}

// The client here really rolls back and replays, and counts its own corrections.
func TestAgreesWithAPredictingClient(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		lag, every := rapid.IntRange(0, 12).Draw(t, "lag"), rapid.IntRange(1, 3).Draw(t, "every")
		s, predicted, server, speed := newScene(), []float64{0}, 0.0, 1.0
		var moves, want []float64
		for n := 1; n <= 100; n++ {
			if rapid.IntRange(0, 9).Draw(t, "turn") == 9 {
				speed = float64(rapid.IntRange(-3, 3).Draw(t, "speed"))
			}
			moves, predicted = append(moves, speed), append(predicted, predicted[n-1]+speed)
			s.send(n, predicted[n])
			k := n - lag
			if k < 1 {
				continue
			}
			server += moves[k-1] + rapid.SampledFrom([]float64{0, 0, 0, 0.04, 0.04, 0.31}).Draw(t, "shove")
			if k%every != 0 {
				continue
			}
			s.ack(k, server)
			if miss := math.Abs(server - predicted[k]); miss > 0.01 {
				want, predicted[k] = append(want, miss), server
				for i := k + 1; i <= n; i++ {
					predicted[i] = predicted[i-1] + moves[i-1]
				}
			}
		}
		got := s.l.Corrections()
		if len(got) != len(want) {
			t.Fatalf("%d corrections, want %d", len(got), len(want))
		}
		for i, c := range got {
			if math.Abs(c.Distance.Value-want[i]) > 1e-9 || c.Depth.Value != float64(lag) {
				t.Fatalf("%+v, want distance %g", c, want[i])
			}
		}
	})
}
