package snapshot

import (
	"math"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// stroll moves a labelled entity for n ticks.
func (s *scene) stroll(n int, label string, ids ...string) {
	for range n {
		var all []event.Update
		for _, id := range ids {
			all = append(all, event.Update{ID: id, Set: event.PartPos | event.PartLabel, Label: label, Pos: vec{s.clock.Seconds()}})
		}
		s.ticks(1, all...)
	}
}

func TestAPlayerWhoIsThereTwice(t *testing.T) {
	for name, c := range map[string]struct {
		want int
		then func(*scene)
	}{
		"left behind":        {1, func(s *scene) { s.ticks(30); s.stroll(60, "Ash", "new") }},
		"removed first":      {0, func(s *scene) { s.deliver(tick, tick, []string{"old"}); s.stroll(60, "Ash", "new") }},
		"removed in time":    {0, func(s *scene) { s.stroll(38, "Ash", "new"); s.deliver(tick, tick, []string{"old"}) }},
		"removed late":       {1, func(s *scene) { s.stroll(42, "Ash", "new"); s.deliver(tick, tick, []string{"old"}) }},
		"another name":       {0, func(s *scene) { s.stroll(60, "Elm", "new") }},
		"stops soon after":   {1, func(s *scene) { s.stroll(6, "Ash", "old", "new"); s.stroll(60, "Ash", "new") }},
		"a namesake":         {0, func(s *scene) { s.stroll(7, "Ash", "old", "new"); s.stroll(60, "Ash", "new") }},
		"a common name":      {0, func(s *scene) { s.stroll(20, "Ash", "old", "new"); s.stroll(60, "Ash", "third") }},
		"only resting":       {0, func(s *scene) { s.stroll(60, "Ash", "new"); s.stroll(5, "Ash", "old") }},
		"both are still":     {0, func(s *scene) { s.stroll(1, "Ash", "new"); s.ticks(60) }},
		"sets off later":     {1, func(s *scene) { s.stroll(1, "Ash", "new"); s.ticks(60); s.stroll(5, "Ash", "new") }},
		"a new self":         {1, func(s *scene) { s.send(&event.Hello{Self: "new"}); s.stroll(60, "", "new") }},
		"takes another over": {0, func(s *scene) { s.stroll(60, "", "car"); s.send(&event.Hello{Self: "car"}); s.stroll(60, "", "car") }},
	} {
		s := newScene(t, "vixen")
		s.send(&event.Hello{Self: "old"})
		s.stroll(20, "Ash", "old")
		if c.then(s); s.sightings(rule.Orphan) != c.want || c.want > 0 && s.finding(rule.Orphan).Entity != "old" {
			t.Errorf("%s: %+v", name, s.ledger.Findings())
		}
	}
}

func TestAPartThatIsLeftOut(t *testing.T) {
	for name, c := range map[string]struct {
		// The gun is 1 from the hull at first, and drift further at the end.
		travel, drift float64
		rest          int
		removed       []string
		owner         string
		want          int
	}{
		"left out":                {20, 0, 0, []string{"hull", "track"}, "", 1},
		"after a rest":            {20, 0, 30, []string{"hull", "track"}, "", 1},
		"all removed":             {20, 0, 0, []string{"hull", "track", "gun"}, "", 0},
		"one of three goes":       {20, 0, 0, []string{"hull"}, "", 0},
		"sways a little":          {20, 0.04, 0, []string{"hull", "track"}, "", 1},
		"only went the same way":  {20, 0.06, 0, []string{"hull", "track"}, "", 0},
		"rigid on a short way":    {2, 0.015, 0, []string{"hull", "track"}, "", 1},
		"not rigid on that way":   {2, 0.025, 0, []string{"hull", "track"}, "", 0},
		"scenery":                 {0, 0, 0, []string{"hull", "track"}, "", 0},
		"scenery that is owned":   {0, 0, 30, []string{"hull", "track"}, "hull", 1},
		"owned, and swings about": {20, 3, 0, []string{"hull", "track"}, "hull", 1},
	} {
		s := newScene(t, "vixen")
		for i := range 21 {
			share := float64(i) / 20
			hull, out := vec{c.travel * share}, vec{math.Sin(share * min(c.travel, 0.1)), 0, math.Cos(share * min(c.travel, 0.1))}
			parts := []event.Update{at("hull", hull), on(c.owner, "track", hull), on(c.owner, "gun", hull.Add(out.Mul(1+c.drift*share)))}
			parts[1].InWorld, parts[2].InWorld = true, true
			s.ticks(1, parts...)
		}
		s.ticks(c.rest)
		s.deliver(tick, tick, c.removed)
		if s.ticks(60); s.sightings(rule.Orphan) != c.want || c.want > 0 && s.finding(rule.Orphan).Entity != "gun" {
			t.Errorf("%s: %+v", name, s.ledger.Findings())
		}
	}
}
