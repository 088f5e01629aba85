package vanilla

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// ticking is a server that sends its game time, and moves entity 2 every so many ticks.
type ticking struct {
	*scene
	every, tick int
	paused      bool
	// timeless servers always send the same game time.
	timeless bool
}

func newTicking(t *testing.T, kind string, every int) *ticking {
	s := &ticking{scene: newScene(t, 769), every: every}
	s.spawn(2, kind, vec{})
	return s
}

// run sends n server ticks that arrive the given time apart.
func (s *ticking) run(n int, apart time.Duration) {
	for range n {
		s.wait(apart)
		if s.tick%20 == 0 && s.timeless {
			s.server(&event.GameTime{})
		} else if s.tick%20 == 0 {
			s.server(&event.GameTime{Ticks: int64(s.tick)})
		}
		if s.tick++; s.tick%s.every == 0 && !s.paused {
			s.move(2, 0.5)
		}
	}
}

func TestUpdatesFurtherApartThanTheirDuration(t *testing.T) {
	s := newTicking(t, "item_display", 5)
	s.glide(2, 2)
	s.run(64, normalTick)
	if got := s.entity(2).State; got != model.Starved {
		t.Errorf("between updates the state is %s", got)
	}
	if f := s.raised(rule.Starved, "every 5 ticks but plays each in 2"); f.Blame != "setting" || s.ledger.Counters.Starved != 33 {
		t.Errorf("blames the %s; %+v", f.Blame, s.ledger.Counters)
	}

	for _, duration := range []int32{0, 5, 6} {
		s := newTicking(t, "item_display", 5)
		s.glide(2, duration)
		s.run(64, normalTick)
		s.untroubled()
	}
}

func TestBackAndForthIsNotStopAndGo(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "block_display", vec{})
	s.glide(2, 2)
	for i := range 10 {
		s.teleport(2, vec{float64(i % 2)})
		s.ticks(10)
	}
	s.untroubled()
}

func TestSlowServer(t *testing.T) {
	s := newTicking(t, "pig", 3)
	s.run(60, 2*normalTick)
	if f := s.raised(rule.Starved, "10.0 TPS"); f.Blame != "server" || s.world.Status().TPS != model.Number(10) {
		t.Errorf("blames the %s at %v TPS", f.Blame, s.world.Status().TPS)
	}
}

// blamed ends the scene and counts the sightings of starved by their blame.
func (s *scene) blamed() map[string]int {
	s.world.End()
	counts := map[string]int{}
	for _, f := range s.ledger.Findings() {
		if f.Rule == rule.Starved {
			counts[f.Blame] += f.Count
		}
	}
	return counts
}

func TestADipInTPSIsNotTheSettingsFault(t *testing.T) {
	for onset := 100; onset < 120; onset += 3 {
		s := newTicking(t, "item_display", 2)
		s.glide(2, 2)
		s.run(onset, normalTick)
		s.run(20, 80*time.Millisecond)
		s.run(60, normalTick)
		if got := s.blamed(); len(got) != 1 || got["server"] == 0 {
			t.Errorf("a dip at tick %d blames %v", onset, got)
		}
	}
}

func TestASlowServerDoesNotExcuseASetting(t *testing.T) {
	s := newTicking(t, "item_display", 6)
	s.glide(2, 2)
	s.run(200, 60*time.Millisecond)
	if got := s.blamed(); len(got) != 1 || got["setting"] == 0 {
		t.Errorf("blames %v", got)
	}
}

func TestPartsOfATickAddUp(t *testing.T) {
	s := newTicking(t, "item_display", 1)
	s.glide(2, 1)
	s.run(200, 70*time.Millisecond)
	if f := s.raised(rule.Starved, "every 1.4 ticks"); f.Blame != "server" || s.ledger.Counters.Starved < 65 || s.ledger.Counters.Starved > 80 {
		t.Errorf("blames the %s; %+v", f.Blame, s.ledger.Counters)
	}

	s = newTicking(t, "item_display", 1)
	s.glide(2, 1)
	s.run(200, 52*time.Millisecond)
	s.untroubled()
}

func TestLongGlidesForgiveAnUnsteadyServer(t *testing.T) {
	for _, every := range []int{20, 40, 59} {
		for _, tick := range []time.Duration{50500, 51300, 54000} {
			s := newTicking(t, "item_display", every)
			s.glide(2, int32(every))
			s.run(10*every, tick*time.Microsecond)
			s.untroubled()
		}
	}
	s := newTicking(t, "item_display", 80)
	s.glide(2, 59)
	s.run(800, normalTick)
	if f := s.raised(rule.Starved, "every 80 ticks"); !strings.Contains(f.Fix, "at least every 59") {
		t.Error(f.Fix)
	}
}

func TestAGameTimeThatNeverRunsSaysNothing(t *testing.T) {
	s := newTicking(t, "pig", 6)
	s.timeless = true
	s.run(200, normalTick)
	if got, tps := s.blamed(), s.world.Status().TPS; len(got) != 1 || got["setting"] == 0 || tps.Known {
		t.Errorf("blames %v at %v TPS", got, tps)
	}
}

func TestLongStepsAndTurnsStopAndGoToo(t *testing.T) {
	for name, c := range map[string]struct {
		every, short int
		send         func(s *scene, i int)
	}{
		"steps": {40, 20, func(s *scene, _ int) { s.move(2, 1) }},
		"turns": {5, 2, func(s *scene, i int) {
			s.server(&event.Move{ID: 2, HasLook: true, Look: event.Look{Yaw: float64(i * 45 % 360)}})
		}},
	} {
		t.Run(name, func(t *testing.T) {
			play := func(duration int) *scene {
				s := newScene(t, 769)
				s.spawn(2, "block_display", vec{})
				s.glide(2, int32(duration))
				for i := range 12 {
					s.ticks(c.every)
					c.send(s, i)
				}
				return s
			}
			play(c.short).raised(rule.Starved, fmt.Sprint("every ", c.every, " ticks"))
			play(c.every).untroubled()
		})
	}
}

func TestALinkThatKeepsStallingIsNeverTheServersFault(t *testing.T) {
	for seed := range uint64(20) {
		s, random := newTicking(t, "pig", 1+int(seed%3)), rand.New(rand.NewPCG(seed, 1))
		var due, now time.Duration
		for range 600 {
			arrival := max(now, due)
			if due += normalTick; random.IntN(20) == 0 {
				arrival = max(now, due+400*time.Millisecond)
			}
			s.run(1, arrival-now)
			now = arrival
		}
		if got := s.blamed(); len(got) != 1 || got["network"] == 0 {
			t.Errorf("seed %d blames %v", seed, got)
		}
	}
}

func TestStallsAreBlamed(t *testing.T) {
	// The next move is two ticks behind the late one, unless those come with it.
	for blame, c := range map[string]struct{ held, dry int }{"server": {0, 12}, "network": {12, 10}} {
		s := newTicking(t, "pig", 3)
		s.run(45, normalTick)
		s.run(1, 13*normalTick)
		s.run(c.held, time.Millisecond)
		s.run(45, normalTick)
		if f := s.raised(rule.Starved, fmt.Sprintf("froze for %d ms", 50*c.dry)); f.Blame != blame || f.Severity != rule.Warning || s.ledger.Counters.Starved != c.dry {
			t.Errorf("blames the %s, want the %s; %+v", f.Blame, blame, s.ledger.Counters)
		}
	}
}

func TestAMobThatPausesIsNotStarved(t *testing.T) {
	s := newTicking(t, "pig", 3)
	for _, s.paused = range []bool{false, true, false, true, false} {
		s.run(15, normalTick)
	}
	s.untroubled()
}

func TestJitterWithinATickIsNotStarvation(t *testing.T) {
	s := newTicking(t, "item_display", 1)
	s.glide(2, 1)
	for range 50 {
		s.run(1, 80*time.Millisecond)
		s.run(1, 20*time.Millisecond)
	}
	s.untroubled()
}
