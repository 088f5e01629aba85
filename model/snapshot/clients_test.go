package snapshot

import (
	"fmt"
	"slices"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func ofType(kind string, u event.Update) event.Update {
	u.Set, u.Type = u.Set|event.PartType, kind
	return u
}

func flying(id string, pos, vel vec) event.Update {
	return event.Update{ID: id, Set: event.PartPos | event.PartVel, Pos: pos, Vel: vel}
}

func TestATweenStartsWhereItIsDrawn(t *testing.T) {
	s := newScene(t, "tween", "duration=200ms")
	s.ticks(1, at("a", vec{}))
	s.ticks(1, at("a", vec{8}))
	s.ticks(1, at("a", vec{12}))
	s.expect("a", model.Interpolated, vec{2})
	s.wait(100 * ms)
	s.expect("a", model.Interpolated, vec{7})
	s.wait(100 * ms)
	s.expect("a", model.Idle, vec{12})
}

func TestABendTakesAShareOfTheErrorAway(t *testing.T) {
	s := newScene(t, "bend", "share=0.8", "duration=2ticks", "lead=100ms")
	s.ticks(1, flying("a", vec{}, vec{10}))
	s.expect("a", model.Extrapolated, vec{1})
	s.ticks(1, flying("a", vec{0.5, 5}, vec{10}))
	s.wait(50 * ms)
	s.expect("a", model.Extrapolated, vec{2, 2})
	s.wait(450 * ms)
	s.expect("a", model.Extrapolated, vec{6.5, 4})
	// A late update is simulated on to the present, and so pulls nothing back.
	s.deliver(tick, 0, nil, flying("a", vec{1, 4}, vec{10}))
	s.wait(100 * ms)
	s.expect("a", model.Extrapolated, vec{7.5, 4})
}

func TestEachTypeHasItsClient(t *testing.T) {
	s := newScene(t, "raw", "Big+Ball:client=geckos", "shot:client=geckos", "shot:delay=50ms", "shot:clock=arrival")
	for i := range 9 {
		pos := vec{float64(i)}
		s.ticks(1, ofType("Big Ball", at("a", pos)), ofType("shot", at("b", pos)), ofType("Shot", at("c", pos)))
	}
	s.world = s.world.Clone(s.ledger).(*World)
	s.expect("a", model.Interpolated, vec{6})
	s.expect("b", model.Interpolated, vec{7})
	s.expect("c", model.Snapped, vec{8})
}

func TestAPresetIsForEveryType(t *testing.T) {
	for preset, want := range map[string][]TypePreset{"": {{"", "lerp"}, {"a,b:c=d", "tween"}}, "raw": {{"", "raw"}}} {
		s := newScene(t, preset)
		s.send(&event.Hello{Client: "lerp", Settings: ForType("a,b:c=d", "client=tween")})
		if got := s.world.Presets(); !slices.Equal(got, want) {
			t.Errorf("under %q: %v, want %v", preset, got, want)
		}
	}
}

func TestBadSettingsOfTheNewClients(t *testing.T) {
	var types []string
	for i := range 32 {
		types = append(types, fmt.Sprintf("t%d:client=raw", i))
	}
	for _, changes := range [][]string{{"a:client=nope"}, {"client=raw"}, {"a:predict=yes"}, {"predict=1"}, {"lead=2m"}, {"duration=-1s"}, types} {
		if _, err := Choose("", changes); err == nil {
			t.Errorf("%v was taken", changes)
		}
	}
	if _, err := Choose("", types[1:]); err != nil {
		t.Error(err)
	}
}

func TestAStallFreezesOnlyWhatRunsOutOfMotion(t *testing.T) {
	for _, c := range []struct {
		changes []string
		frozen  []string
	}{
		{nil, []string{"ball", "paddle"}},
		{[]string{"Ball:client=bend"}, []string{"paddle"}},
		{[]string{"Ball:client=bend", "Paddle:client=bend"}, []string{"paddle"}}, // it has no velocity to go on with
		{[]string{"Ball:client=bend", "Paddle:client=tween", "duration=600ms"}, nil},
		{[]string{"Ball:client=bend", "Paddle:client=tween", "duration=450ms"}, []string{"paddle"}},
		{[]string{"Paddle:delay=600ms"}, []string{"ball"}},
	} {
		for _, sparse := range []bool{false, true} {
			s := newScene(t, "geckos", append(c.changes, "clock=first")...)
			s.send(&event.Hello{Sparse: sparse})
			for i := range 100 {
				gap, pos := tick, vec{float64(i) / 20}
				if i == 50 {
					gap = 11 * tick
				} else if i > 50 && i <= 60 {
					gap = 0
				}
				s.deliver(tick, gap, nil, ofType("Ball", flying("ball", pos, vec{1})), ofType("Paddle", at("paddle", pos)))
			}
			s.world.End()
			var frozen []string
			for _, f := range s.ledger.Findings() {
				if f.Rule == rule.Starved || f.Symptom == rule.Freeze {
					frozen = slices.AppendSeq(frozen, f.Affected())
				}
			}
			if slices.Sort(frozen); !slices.Equal(frozen, c.frozen) {
				t.Errorf("%v, sparse %t: %v froze, want %v", c.changes, sparse, frozen, c.frozen)
			}
		}
	}
}

func TestOnlyAPredictedPlayerHasNoBuffer(t *testing.T) {
	for _, c := range []struct {
		predict          string
		inputs, buffered bool
	}{{"auto", false, true}, {"auto", true, false}, {"yes", false, false}, {"no", true, true}} {
		s := newScene(t, "geckos", "predict="+c.predict)
		if s.send(&event.Hello{Self: "a"}); c.inputs {
			s.send(&event.Input{Number: 1})
		}
		s.run(9, tick, tick)
		if e, _ := s.world.Entity("a"); e.Drawn.Known != c.buffered || e.ClientPredicts == c.buffered {
			t.Errorf("%+v: drawn at %v, %s", c, e.Drawn, e.Motion)
		}
	}
}
