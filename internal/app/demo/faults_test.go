package demo

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/app/report"
	"ticktap/model/rule"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

// warnings maps the rules that raised a warning or an error to their first message.
func warnings(c report.Connection) map[string]string {
	found := map[string]string{}
	for _, f := range slices.Backward(c.Findings) {
		if f.Severity > rule.Info {
			found[f.Rule.Name] = f.Message
		}
	}
	return found
}

func expectWarnings(t *testing.T, c report.Connection, want []string) {
	t.Helper()
	if got := warnings(c); !slices.Equal(slices.Sorted(maps.Keys(got)), want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachMinecraftSceneShowsItsFaultsAndNoOther(t *testing.T) {
	want := map[string][]string{
		"faults":      {"correction", "follower-lag", "ghost-replay", "parent-dropped"},
		"village":     nil,
		"steps":       nil,
		"follower":    {"follower-lag"},
		"ghost":       {"ghost-replay"},
		"nametag":     {"parent-dropped"},
		"rubberband":  {"correction"},
		"stutter":     {"starved"},
		"desync":      {"teleport-transform-desync"},
		"rig":         {"rig-mismatch"},
		"rotation":    {"spin-aliased"},
		"unexplained": {"unexplained"},
	}
	for _, s := range Scenes() {
		if s.Game != record.Minecraft {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			rules, listed := want[s.Name]
			if !listed && !strings.HasSuffix(s.Name, "-fixed") {
				t.Fatal("the scene's warnings are not listed")
			}
			expectWarnings(t, analysed(t, s.Name, nil), rules)
			// A scene goes on for as long as --duration asks.
			expectWarnings(t, analysed(t, s.Name, func(s *Scene) { s.Length = time.Minute }), rules)
		})
	}
}

func TestJitterOfABusyMachineChangesNoWarning(t *testing.T) {
	for _, s := range Scenes() {
		if s.Game != record.Minecraft {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			want := slices.Sorted(maps.Keys(warnings(analysed(t, s.Name, nil))))
			for seed := range uint64(4) {
				noise := link.Conditions{Jitter: 10 * time.Millisecond, Seed: seed}
				expectWarnings(t, analysed(t, s.Name, func(s *Scene) { s.Link = noise }), want)
			}
		})
	}
}

func TestLagOutrunsAPredictionOfOneTick(t *testing.T) {
	c := analysed(t, "follower-fixed", func(s *Scene) { s.Link.Lag = 200 * time.Millisecond })
	if _, found := warnings(c)["follower-lag"]; !found {
		t.Errorf("got %q, want follower-lag", warnings(c))
	}
}

func TestTheDefaultSceneShowsItsFaultsEarly(t *testing.T) {
	// Two seconds short of ten, which leaves room for a slow start.
	c := analysed(t, Scenes()[0].Name, func(s *Scene) { s.Length = 8 * time.Second })
	expectWarnings(t, c, []string{"correction", "follower-lag", "ghost-replay", "parent-dropped"})
}

func TestEverySetbackIsOneCorrection(t *testing.T) {
	for _, s := range []Scene{faults(), rubberband()[0]} {
		setbacks := recorded(t, s).countKinds(t)["player_teleport"] - 1 // the first is the join
		if got := analysed(t, s.Name, nil).Counters.Corrections; setbacks < 3 || got != setbacks {
			t.Errorf("%s: %d corrections for %d setbacks, want the same and at least 3", s.Name, got, setbacks)
		}
	}
}

func TestTheRigIsOneFinding(t *testing.T) {
	findings := slices.DeleteFunc(analysed(t, "rig", nil).Findings, func(f report.Finding) bool { return f.Severity == rule.Info })
	if len(findings) != 1 || len(findings[0].Entities) < 4 {
		t.Errorf("got %+v, want one finding on at least the four outer parts", findings)
	}
}
