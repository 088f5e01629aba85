package snapshot

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// spinning says how a game writes its rotations.
type spinning struct {
	// sign is "positive" to keep w so, "alternating", or empty to follow the angle.
	sign string
	// stated is the degrees a tick in its angular velocity.
	stated float64
	body   bool
}

func (s *scene) spin(how spinning, degrees []float64) {
	angle := 0.0
	for i, step := range slices.Concat([]float64{0}, degrees) {
		angle += step * math.Pi / 180
		y, w := math.Sincos(angle / 2)
		if how.sign == "positive" && w < 0 || how.sign == "alternating" && i%2 == 1 {
			y, w = -y, -w
		}
		s.ticks(1, event.Update{
			ID: "fan", Set: event.PartPos | event.PartRot | event.PartAngVel | event.PartBody, Body: how.body,
			Rot: event.Quat{0, y, 0, w}, AngVel: vec{0, how.stated * 20 * math.Pi / 180},
		})
	}
}

func TestSpinsOfHalfATurnOrMore(t *testing.T) {
	positive := spinning{sign: "positive"}
	for name, c := range map[string]struct {
		how     spinning
		degrees []float64
		want    string
	}{
		"half a turn":               {positive, steps(3, 179), "either direction"},
		"just under":                {positive, steps(40, 177), ""},
		"faces about and back":      {positive, []float64{180, 180, 0, 180, 0, 180}, ""},
		"follows a growing angle":   {spinning{}, steps(5, 295), "65° backwards"},
		"a sign that may be noise":  {spinning{}, steps(5, 305), ""},
		"a sign alone":              {spinning{sign: "alternating"}, steps(20, 30), ""},
		"an angle that wraps":       {positive, steps(40, 80), ""},
		"shakes across the wrap":    {positive, slices.Concat([]float64{130}, slices.Repeat([]float64{100, -100}, 9)), ""},
		"speeds up":                 {positive, slices.Concat([]float64{140, 168}, steps(3, 196)), "164° backwards"},
		"turns round":               {positive, slices.Concat([]float64{140, 164}, steps(9, -164)), ""},
		"states a full turn":        {spinning{sign: "positive", stated: 360}, steps(5, 360), "no turn at all"},
		"states more":               {spinning{sign: "positive", stated: 400}, steps(5, 400), "only 40°"},
		"states what it doesn't do": {spinning{sign: "positive", stated: 250}, steps(9, 5), ""},
		"a body spins by itself":    {spinning{stated: 250, body: true}, steps(9, 250), ""},
	} {
		s := newScene(t, "vixen")
		s.spin(c.how, c.degrees)
		if found := s.sightings(rule.SpinAliased) > 0; found != (c.want != "") || found && !strings.HasSuffix(s.finding(rule.SpinAliased).Message, c.want) {
			t.Errorf("%s: %+v", name, s.ledger.Findings())
		}
	}
}

func TestFacingAboutWithEachStepIsNoSpin(t *testing.T) {
	for shake, want := range map[float64]int{0: 1, 0.01: 0} {
		s := newScene(t, "geckos")
		for i := range 20 {
			side := float64(i % 2)
			s.ticks(1, event.Update{ID: "bat", Set: event.PartPos | event.PartRot, Pos: vec{side * shake}, Rot: event.Quat{0, side, 0, 1 - side}})
		}
		spins := slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule != rule.SpinAliased })
		if len(spins) != want {
			t.Errorf("with steps of %v: %+v", shake, spins)
		}
	}
}
