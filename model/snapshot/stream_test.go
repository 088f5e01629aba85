package snapshot

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

var stampUnits = []event.StampUnit{event.Ticks, event.Millis, event.Unstamped}

// walkers is a scene of entities that each move at a speed of their own.
type walkers struct {
	*scene
	count int
	way   float64
}

func newWalkers(tb testing.TB, count int, unit event.StampUnit, preset string, changes ...string) *walkers {
	w := &walkers{scene: newScene(tb, preset, changes...), count: count}
	w.unit = unit
	return w
}

// walk sends n snapshots. Each is stamped and arrives so many ms after the last, and holds so many ms of motion.
func (w *walkers) walk(n int, stamped, arrives, moves float64) *walkers {
	for range n {
		w.way += moves / 1000
		var all []event.Update
		for i := range w.count {
			all = append(all, at(fmt.Sprint("e", i), vec{w.way * float64(i+1), float64(i)}))
		}
		if !w.world.env.client.Habits().Sparse {
			w.deliver(seconds(stamped/1000).Round(time.Microsecond), seconds(arrives/1000).Round(time.Microsecond), nil, all...)
			continue
		}
		w.clock, w.now = w.clock+seconds(stamped/1000).Round(time.Microsecond), w.now+seconds(arrives/1000)
		for _, u := range all {
			w.deliver(0, 0, nil, u)
		}
	}
	return w
}

func (w *walkers) steady(n int) *walkers { return w.walk(n, 50, 50, 50) }

func (w *walkers) hello(h event.Hello) *walkers {
	w.send(&h)
	return w
}

func (w *walkers) silent(millis float64) *walkers {
	w.wait(seconds(millis / 1000))
	return w
}

// verdict ends the stream, and lists the blames of a rule's findings. Info is in brackets.
func (s *scene) verdict(r *rule.Rule) string {
	s.world.End()
	var all []string
	for _, f := range s.ledger.Findings() {
		switch {
		case f.Rule != r:
		case f.Severity == rule.Info:
			all = append(all, "("+f.Blame+")")
		case f.Blame == "":
			all = append(all, "nobody")
		default:
			all = append(all, f.Blame)
		}
	}
	return strings.Join(slices.Compact(all), " ")
}

func TestEveryClientSeesAStall(t *testing.T) {
	for name, c := range map[string]struct {
		blame string
		play  func(*walkers)
	}{
		"none":     {"", func(w *walkers) { w.walk(1, 50, 80, 50).walk(1, 50, 20, 50) }},
		"held up":  {"network", func(w *walkers) { w.walk(1, 50, 550, 50).walk(10, 50, 0.1, 50) }},
		"skipped":  {"server", func(w *walkers) { w.walk(1, 550, 550, 550) }},
		"overrun":  {"server", func(w *walkers) { w.walk(1, 50, 550, 50) }},
		"long gap": {"server", func(w *walkers) { w.walk(1, 2800, 2800, 2800) }},
	} {
		for _, preset := range client.Presets() {
			for _, unit := range stampUnits {
				for _, sparse := range []bool{false, true} {
					w := newWalkers(t, 2, unit, preset).hello(event.Hello{Sparse: sparse}).steady(40)
					began := w.now
					c.play(w)
					ended := w.now
					if got := w.steady(40).verdict(rule.Starved); got != c.blame || w.verdict(rule.SlowServer) != "" {
						t.Errorf("%s, %s, %q, sparse %t: blames %q, want %q", name, preset, unit, sparse, got, c.blame)
					} else if got != "" {
						f := w.finding(rule.Starved)
						if covered := f.At >= began && f.At < ended && f.Until >= ended-ms; !covered || w.ledger.Counters.StarvedMoving == 0 {
							t.Errorf("%s, %s, %q, sparse %t: %v to %v, %+v", name, preset, unit, sparse, f.At, f.Until, w.ledger.Counters)
						}
					}
				}
			}
		}
	}
}

func TestJitterAloneRaisesNothing(t *testing.T) {
	for _, preset := range client.Presets() {
		for seed := range uint64(9) {
			w, random, lag := newWalkers(t, 3, stampUnits[seed%3], preset), rand.New(rand.NewPCG(seed, 2)), 0.0
			for range 400 {
				next := 30 * random.Float64()
				w.walk(1, 50, 50+next-lag, 50)
				lag = next
			}
			w.expectHealthy()
		}
	}
}

func TestACrowdThatFreezesForSecondsIsNoRest(t *testing.T) {
	for count, want := range map[int]string{2: "", 3: "server"} {
		if got := newWalkers(t, count, event.Millis, "lerp").steady(40).walk(1, 2800, 2800, 50).steady(9).verdict(rule.Starved); got != want {
			t.Errorf("%d entities: %q, want %q", count, got, want)
		}
	}
}

func TestRegularClumpsSuggestNoDelay(t *testing.T) {
	for _, preset := range []string{"geckos", "raw"} {
		for _, unit := range stampUnits {
			w := newWalkers(t, 2, unit, preset)
			for range 20 {
				w.walk(1, 50, 199.7, 50).walk(3, 50, 0.1, 50)
			}
			if f := w.finding(rule.Starved); f.Blame != "network" || !strings.Contains(f.Fix, "TCP_NODELAY") {
				t.Errorf("%s, %q: %+v", preset, unit, f)
			}
		}
	}
}

func TestASlowServerIsNamedAndGetsNoDelay(t *testing.T) {
	for _, settings := range [][]string{{"vixen"}, {"geckos"}, {"lerp"}, {"geckos", "clock=first"}, {"colyseus"}} {
		for name, c := range map[string]struct {
			unit    event.StampUnit
			stamped float64
		}{"ticks": {event.Ticks, 50}, "game time": {event.Millis, 50}, "real time": {event.Millis, 71}, "no stamps": {event.Unstamped, 0}} {
			for _, before := range []int{0, 100} {
				w := newWalkers(t, 2, c.unit, settings[0], settings[1:]...).steady(before).walk(150, c.stamped, 71, 50)
				f := w.finding(rule.SlowServer)
				covered := (f.At-time.Duration(before)*tick).Abs() < 1500*ms && f.Until == w.now
				if !strings.Contains(f.Message, "14 of 20 ticks") || f.Severity != rule.Warning || !covered {
					t.Errorf("%s, %s: %+v", settings, name, f)
				}
				for _, f := range w.ledger.Findings() {
					if strings.Contains(f.Message+f.Fix, "delay") || f.Blame != "server" {
						t.Errorf("%s, %s: %s: %s. %s", settings, name, f.Rule.Name, f.Message, f.Fix)
					}
				}
			}
		}
	}
}

func TestSlowMotionIsToldFromSendingLessOften(t *testing.T) {
	for _, unit := range stampUnits {
		for _, guessed := range []bool{false, true} {
			slowed := newWalkers(t, 1, unit, "lerp").hello(event.Hello{Guessed: guessed}).steady(80)
			if unit == event.Ticks {
				slowed.walk(60, 50, 100, 50)
			} else {
				slowed.walk(60, 100, 100, 50)
			}
			seldom := newWalkers(t, 1, unit, "lerp").hello(event.Hello{Guessed: guessed}).steady(80).walk(60, 100, 100, 100)
			if a, b := slowed.verdict(rule.SlowServer), seldom.verdict(rule.SlowServer); a != "server" || b != "" {
				t.Errorf("%q, guessed %t: slow motion is %q, and fewer snapshots %q", unit, guessed, a, b)
			}
		}
	}
}

func TestAStreamThatStops(t *testing.T) {
	start := func(count int) *walkers { return newWalkers(t, count, event.Ticks, "lerp") }
	quiet, statue := event.Hello{Quiet: true}, start(1)
	statue.ticks(1, at("statue", vec{}))
	for name, c := range map[string]struct {
		*walkers
		want string
	}{
		"in mid-motion":               {start(1).steady(20).silent(20_000), "server"},
		"with the connection":         {start(1).steady(20), ""},
		"at rest":                     {start(3).steady(20).walk(1, 50, 50, 0).silent(20_000), ""},
		"two that may rest":           {start(2).hello(quiet).steady(20).silent(20_000), ""},
		"a crowd":                     {start(3).hello(quiet).steady(20).silent(20_000), "server"},
		"a sparse crowd":              {start(3).hello(event.Hello{Sparse: true}).steady(20).silent(20_000), "server"},
		"one that has rested before":  {start(1).steady(20).walk(1, 2000, 2000, 50).steady(20).silent(20_000), ""},
		"one, where the still is out": {statue.steady(20).silent(20_000), "(server)"},
		"and goes on":                 {start(1).steady(20).silent(20_000).steady(20), "(server)"},
	} {
		if got := c.verdict(rule.StreamStopped); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
	live := start(1).steady(20).silent(11_000)
	if live.ledger.FindingCount() != 1 {
		t.Error("it isn't told until the connection ends")
	}
	if f := live.silent(60_000).finding(rule.StreamStopped); f.At != time.Second || f.Until != live.now {
		t.Errorf("%+v", f)
	}
}

// wobble sends n pairs of snapshots whose stamps and motion are so many ms over a tick, and then under.
func (w *walkers) wobble(n int, stamps, motion float64) *walkers {
	for range n {
		w.walk(1, 50+stamps, 50, 50+motion).walk(1, 50-stamps, 50, 50-motion)
	}
	return w
}

func TestStampsThatAreNotTheTimesOfThePositions(t *testing.T) {
	start := func(count int, preset string) *walkers { return newWalkers(t, count, event.Millis, preset) }
	for name, c := range map[string]struct {
		*walkers
		want string
	}{
		"uneven stamps":           {start(1, "geckos").wobble(60, 15, 0), "server"},
		"uneven steps of a crowd": {start(3, "geckos").wobble(60, 0, 15), "server"},
		"uneven steps of two":     {start(2, "geckos").wobble(60, 0, 15), ""},
		"both alike":              {start(3, "geckos").wobble(60, 15, 15), ""},
		"nobody reads them":       {start(1, "lerp").wobble(60, 15, 0), "(server)"},
	} {
		if got := c.verdict(rule.StampNoise); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
