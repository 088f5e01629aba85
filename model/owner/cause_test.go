package owner

import (
	"math"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
)

func TestAMisplacedAckIsNamed(t *testing.T) {
	// The player starts, stops, and then walks back.
	path := func(n int) event.Vec {
		return event.Vec{math.Min(math.Max(float64(n-10), 0), 10) - math.Max(float64(n-30), 0)}
	}
	now := func(n int) int { return n }
	for name, c := range map[string]struct {
		simulated func(ack int) int
		want      string
	}{
		"always early":    {func(n int) int { return n - 1 }, "ack is early"},
		"always late":     {func(n int) int { return n + 1 }, "ack is late"},
		"sometimes early": {func(n int) int { return n - n%3/2 }, "ack is early"},
		"sometimes late":  {func(n int) int { return n + n%3/2 }, "ack is late"},
		"right":           {now, ""},
	} {
		s, offset := newScene(), 0.0
		for n := 1; n < 50; n++ {
			s.send(n, path(n).X()+offset)
			if ack := n - 2; ack > 0 {
				s.ack(ack, path(c.simulated(ack)).X())
				offset = path(c.simulated(ack)).X() - path(ack).X()
			}
		}
		if got := s.l.Findings(); len(got) != min(1, len(c.want)) || c.want != "" && !strings.HasSuffix(got[0].Message, c.want) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestTheCauseNeedsEnoughExactErrors(t *testing.T) {
	const short, long = 10*time.Second - 3*frame, 10 * time.Second
	for name, c := range map[string]struct {
		errors []float64
		apart  time.Duration
		want   string
	}{
		"once":                {[]float64{-1}, 0, ""},
		"twice":               {[]float64{-1, 1}, 0, "ack is early"},
		"nearly exact":        {[]float64{-1.09, 1.09}, 0, "ack is early"},
		"not exact":           {[]float64{-1.11, 1.11}, 0, ""},
		"three of four":       {[]float64{0.3, -1, 1, -1}, 0, "ack is early"},
		"two of three":        {[]float64{-1, 1, 0.3}, 0, ""},
		"never given back":    {[]float64{-1, -1, -1, -1}, 0, "don't move the player"},
		"ever further":        {[]float64{1, 1, 1, 1}, 0, "applies inputs twice"},
		"within ten seconds":  {[]float64{-1, 1}, short, "ack is early"},
		"in separate minutes": {[]float64{-1, 1}, long, ""},
	} {
		s, offset := newScene(), 0.0
		for i, miss := range c.errors {
			s.p.At += c.apart
			for n := 3*i + 1; n <= 3*i+3; n++ {
				s.send(n, float64(n)+offset)
			}
			offset += miss
			s.ack(3*i+2, float64(3*i+2)+offset)
			s.ack(3*i+3, float64(3*i+3)+offset)
		}
		all := s.l.Findings()
		f := all[len(all)-1]
		named := strings.Count(f.Message, "exactly one input")
		if named != min(1, len(c.want)) || !strings.HasSuffix(f.Message, c.want) || (f.Fix == f.Game.Only(f.Rule.Fix)) != (named == 0) {
			t.Errorf("%s: %s\n%s", name, f.Message, f.Fix)
		}
	}
}

func TestTheLatest128ReportsWaitForTheirTwin(t *testing.T) {
	for others, want := range map[int]int{127: 128, 128: 130} {
		s := newScene()
		s.walk(1, 5)
		s.Reported(&s.p, &event.Correction{}, "me", s.l)
		for range others {
			s.Reported(&s.p, &event.Correction{}, "crate", s.l)
		}
		if s.ack(2, 3); s.l.Counters.Corrections != want {
			t.Errorf("after %d others: %d corrections", others, s.l.Counters.Corrections)
		}
	}
}
