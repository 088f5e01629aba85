package cadence

import (
	"math"
	"testing"
)

func TestTheUsualIntervalSurvivesClumps(t *testing.T) {
	for name, c := range map[string]struct {
		gaps []float64
		want float64
	}{
		"even":                    {[]float64{0.04}, 0.04},
		"always in clumps":        {[]float64{0.2, 0, 1e-5, 0.001, 0}, 0.04},
		"faster than a clump":     {[]float64{0.001}, 0.001},
		"far slower than assumed": {[]float64{1}, 1},
	} {
		var updates Cadence
		for i := range 500 {
			updates.Add(c.gaps[i%len(c.gaps)], 0.1)
		}
		if got := updates.Usual(); math.Abs(got/c.want-1) > 0.02 {
			t.Errorf("%s: %g, want %g", name, got, c.want)
		}
	}
}

func TestARestMovesItLittle(t *testing.T) {
	var updates Cadence
	updates.Add(60, 0.04)
	if updates.Add(0.04, 0.04); updates.Usual() != 0.05 {
		t.Error(updates.Usual())
	}
}

func TestOnlyAnEarlyGapIsReplaced(t *testing.T) {
	if early, onTime := Interval(19, 40), Interval(20, 40); early != 40 || onTime != 20 {
		t.Error(early, onTime)
	}
}

func TestOnlyAGapOfAFewMillisecondsIsInAClump(t *testing.T) {
	for gap, inClump := range map[float64]bool{0.0025: true, 0.0035: false} {
		var updates Cadence
		updates.Add(0.08, 0.04)
		if updates.Add(gap, 0.04); (updates.Usual() == 0.04) != inClump {
			t.Errorf("after %g s, the usual interval is %g", gap, updates.Usual())
		}
	}
}
