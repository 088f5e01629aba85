package replay_test

import (
	"math"
	"os"
	"path"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"ticktap/decode/game"
	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot"
	"ticktap/replay"
)

// openVixen opens a recording of the real engine. Only a game with types of its own is given its components.
func openVixen(t *testing.T, name string, described bool, settings ...string) *replay.Session {
	t.Helper()
	rec, err := replay.Open(testenv.Shared(t, "captures/vixen/"+name+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rec.Log.Close() })
	var o replay.Options
	if described {
		o.Components = vixenComponents(t, path.Dir(name))
	}
	if o.Client, err = snapshot.Choose("", settings); err != nil {
		t.Fatal(err)
	}
	if o, err = o.For(rec.Log); err != nil {
		t.Fatal(err)
	}
	return replay.NewSession(rec.Log, o)
}

func vixenComponents(t *testing.T, folder string) *game.Components {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, "captures/vixen/"+folder+"/components.json"))
	if err != nil {
		t.Fatal(err)
	}
	c, err := game.ParseComponents(string(text))
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func vixenLines[T any](t *testing.T, name string) (lines []T) {
	t.Helper()
	text, err := os.ReadFile(testenv.Shared(t, "captures/vixen/"+name))
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		var v T
		if err := json.Unmarshal([]byte(line), &v, json.MatchCaseInsensitiveNames(true)); err != nil {
			t.Fatal(err)
		}
		lines = append(lines, v)
	}
	return lines
}

func playVixen(t *testing.T, s *replay.Session) *replay.Connection {
	t.Helper()
	if err := s.PlayTo(math.MaxInt64); err != nil {
		t.Fatal(err)
	}
	return s.Connections()[0]
}

type vixenEntity struct {
	ID, Parent, Prefab, Owner uint32
	Teleport                  int64
	Pos, Vel, AngVel          [3]float32
	Rot                       event.Quat
	Resting                   bool
}

func narrow(v event.Vec) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

func (e *vixenEntity) take(u *event.Update) {
	number := func(text string) uint32 {
		n, _ := strconv.ParseUint(strings.TrimLeft(text, "prefab_ly "), 10, 32)
		return uint32(n)
	}
	if e.ID = number(u.ID); u.Set.Has(event.PartPos) {
		e.Pos, e.Rot, e.Teleport = narrow(u.Pos), u.Rot, u.Teleport
	}
	if u.Set.Has(event.PartParent) {
		e.Parent = number(u.Parent)
	}
	if u.Set.Has(event.PartType) {
		e.Prefab, e.Owner = number(u.Type), number(u.Label)
	}
	if u.Body {
		e.Vel, e.AngVel, e.Resting = narrow(u.Vel), narrow(u.AngVel), u.Vel == event.Vec{}
	}
}

func TestVixenHoldsWhatTheRealClientHeld(t *testing.T) {
	type truth struct {
		Tick     float64
		Entities []vixenEntity
	}
	for name, rate := range map[string]time.Duration{"open/clean": 30, "open/lag": 30, "open/lossy": 30, "plain/clean": 60, "sample08/lossy": 30} {
		s, want, held := openVixen(t, name, name != "plain/clean"), vixenLines[truth](t, name+".truth.jsonl"), map[string]vixenEntity{}
		s.Observe(func(_ *replay.Connection, p *event.Packet) {
			for _, e := range p.Events {
				got, ok := e.(*event.Snapshot)
				if !ok {
					continue
				}
				for _, id := range got.Removed {
					delete(held, id)
				}
				for _, u := range got.Entities {
					e := held[u.ID]
					e.take(&u)
					held[u.ID] = e
				}
				if len(want) > 0 && want[0].Tick == got.Stamp {
					compareVixen(t, name, held, want[0].Entities)
					want = want[1:]
				}
			}
		})
		c := playVixen(t, s)
		if len(want) > 0 || c.Ledger.Counters.Undecoded > 0 {
			t.Errorf("%s: %d ticks never came, and %d messages are undecoded", name, len(want), c.Ledger.Counters.Undecoded)
		}
		// Without the file, which states the rate, it must be fitted.
		if tick := playVixen(t, openVixen(t, name, false)).World.Status().Tick; (tick - time.Second/rate).Abs() > 1 {
			t.Errorf("%s: the fitted tick is %v, want %d a second", name, tick, rate)
		}
	}
}

func compareVixen(t *testing.T, name string, held map[string]vixenEntity, all []vixenEntity) {
	t.Helper()
	if len(held) != len(all) {
		t.Fatalf("%s: holds %v, want %v", name, held, all)
	}
	for _, want := range all {
		got := held[strconv.Itoa(int(want.ID))]
		if want.Resting {
			want.Vel, want.AngVel = [3]float32{}, [3]float32{}
		}
		for i, member := range want.Rot {
			if math.Abs(got.Rot[i]-member) <= 1e-5 {
				got.Rot[i] = member
			}
		}
		if got != want {
			t.Fatalf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestVixenDrawsTheRealClientsTick(t *testing.T) {
	type drawn struct{ T, Render, Alpha float64 }
	for _, name := range []string{"open/clean", "open/lag", "open/lossy", "plain/clean"} {
		s, ticks := openVixen(t, name, name != "plain/clean"), vixenLines[drawn](t, name+".drawn.jsonl")
		var welcomed time.Duration
		var newest float64
		s.Observe(func(_ *replay.Connection, p *event.Packet) {
			for _, e := range p.Events {
				if e, ok := e.(*event.Snapshot); ok {
					newest = e.Stamp
				}
			}
			if p.Name == "welcome" {
				welcomed = p.At
			}
		})
		for welcomed == 0 {
			if r, err := s.Step(time.Hour); r == nil {
				t.Fatal("no welcome", err)
			}
		}
		within := 0
		for _, real := range ticks {
			if err := s.PlayTo(welcomed + time.Duration(real.T*float64(time.Millisecond))); err != nil {
				t.Fatal(err)
			}
			e, _ := s.Connections()[0].World.Entity("1")
			// It must hold with the fraction of the client's tick, and without.
			off := newest - e.Depth.Value - real.Render
			if e.Depth.Known && max(math.Abs(off), math.Abs(off-real.Alpha)) <= 1 {
				within++
			}
		}
		if t.Logf("%s: %d of %d", name, within, len(ticks)); 100*within < 99*len(ticks) {
			t.Errorf("%s: the render tick is within one on under 99%% of the ticks", name)
		}
	}
}

func TestVixenCountsAsTheRealClient(t *testing.T) {
	if got := playVixen(t, openVixen(t, "open/clean", true)).Ledger.Counters; got.Unresolved != 30 || got.Evicted != 1 {
		t.Errorf("unresolved %d and evicted %d, want 30 and 1", got.Unresolved, got.Evicted)
	}
}

func findingOf(c *replay.Connection, r *rule.Rule) *model.Finding {
	for _, f := range c.Ledger.Findings() {
		if f.Rule == r {
			return &f
		}
	}
	return nil
}

func TestVixenClockFaultsAreNamedWithTheirCure(t *testing.T) {
	for _, r := range []*rule.Rule{rule.AlwaysExtrapolates, rule.TimeStepsBack, rule.HardSnap, rule.Starved, rule.Unexplained} {
		for _, name := range []string{"open/clean", "plain/clean"} {
			if f := findingOf(playVixen(t, openVixen(t, name, true)), r); f != nil {
				t.Errorf("%s: false alarm: %s: %s", name, r.Name, f.Message)
			}
		}
	}
	for name, r := range map[string]*rule.Rule{"open/lag": rule.AlwaysExtrapolates, "open/lossy": rule.TimeStepsBack} {
		c := playVixen(t, openVixen(t, name, true))
		if f := findingOf(c, rule.Unexplained); f != nil {
			t.Errorf("%s: the clock's faults should explain that %s", name, f.Message)
		}
		f := findingOf(c, r)
		if f == nil {
			t.Fatalf("%s has no %s", name, r.Name)
		}
		cure := strings.Split(strings.TrimSuffix(f.Fix, "."), " --set ")[1:]
		cured := playVixen(t, openVixen(t, name, true, cure...))
		if findingOf(cured, r) != nil || findingOf(cured, rule.Starved) != nil {
			t.Errorf("%s: %v is no cure: %+v", name, cure, cured.Ledger.Findings())
		}
	}
}

func TestVixenSaysWhenItNeedsComponents(t *testing.T) {
	for _, name := range []string{"open/clean", "sample08/lossy"} {
		c := playVixen(t, openVixen(t, name, false))
		found := c.Ledger.Findings()
		if len(found) != 1 || !strings.Contains(found[0].Message, "needs --components FILE") {
			t.Errorf("%s: the findings are %+v", name, found)
		}
		if c.Ledger.Examined.Placed > 0 || c.Ledger.Knows("starved") || c.ComponentsError() == nil {
			t.Errorf("%s: something is known of the game: %v", name, c.Ledger.Examined)
		}
	}
}
