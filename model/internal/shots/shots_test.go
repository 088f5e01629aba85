package shots

import (
	"math"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
)

// firing is a gun whose shots all stay, except those at the indexes in removed, which go before the last shot.
type firing struct {
	shots, steps  int
	apart, launch time.Duration
	degrees       float64
	removed       []int
}

func (f firing) warns() bool {
	var tally Tally
	var keys slot.Keys
	var fired []slot.Key
	ledger := model.NewLedger()
	sin, cos := math.Sincos(f.degrees * math.Pi / 180)
	for n := range f.shots {
		if n == f.shots-1 {
			for _, i := range f.removed {
				tally.Remove(ledger, fired[i])
			}
		}
		key, at, step := keys.New(), time.Duration(n)*f.apart, event.Vec{1}
		fired = append(fired, key)
		tally.Spawn(key, at)
		for range f.steps {
			if tally.Step(ledger, key, &step, at+f.launch) {
				tally.Count(ledger, key, "b", "bullet", n)
			}
			step = event.Vec{cos, sin}
		}
	}
	found := ledger.Findings()
	return len(found) > 0 && found[0].Severity == rule.Warning
}

func TestWhatSlowsDownIsNoShot(t *testing.T) {
	for pace, want := range map[float64]bool{0.74: false, 0.76: true} {
		var tally Tally
		key, ledger := new(slot.Keys).New(), model.NewLedger()
		tally.Spawn(key, 0)
		tally.Step(ledger, key, &event.Vec{1}, 0)
		tally.Step(ledger, key, &event.Vec{1}, 0)
		if got := tally.Step(ledger, key, &event.Vec{pace}, 0); got != want {
			t.Errorf("at %v of its speed: %v", pace, got)
		}
	}
}

func TestThresholds(t *testing.T) {
	const ms = time.Millisecond
	for name, sides := range map[string][2]firing{
		"how many":        {{25, 3, time.Second, 0, 0, nil}, {26, 3, time.Second, 0, 0, nil}},
		"how long":        {{40, 3, 500 * ms, 0, 0, nil}, {41, 3, 500 * ms, 0, 0, nil}},
		"steps":           {{30, 2, time.Second, 0, 0, nil}, {30, 3, time.Second, 0, 0, nil}},
		"launch":          {{30, 3, time.Second, 501 * ms, 0, nil}, {30, 3, time.Second, 500 * ms, 0, nil}},
		"turn":            {{30, 3, time.Second, 0, 61, nil}, {30, 3, time.Second, 0, 59, nil}},
		"the first goes":  {{30, 3, time.Second, 0, 0, []int{0}}, {30, 3, time.Second, 0, 0, []int{1}}},
		"later ones go":   {{26, 3, time.Second, 0, 0, []int{3}}, {26, 3, time.Second, 0, 0, nil}},
		"fired in a rush": {{2001, 3, 10 * ms / 2, 0, 0, nil}, {2001, 3, 10 * ms, 0, 0, nil}},
	} {
		if sides[0].warns() || !sides[1].warns() {
			t.Errorf("%s: %v and %v", name, sides[0].warns(), sides[1].warns())
		}
	}
}
