package snapshot

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestQuaternionsOfAnotherLength(t *testing.T) {
	mapped := event.Hello{Decoding: "a mapping"}
	for _, c := range []struct {
		hello  event.Hello
		length float64
		want   int
	}{
		{length: 1}, {length: 0.981}, {length: 1.019}, {length: 0.979, want: 1}, {length: 1.021, want: 1}, {length: 0, want: 1},
		{length: 1000, want: 1}, {mapped, 49, 1}, {mapped, 51, 0}, {event.Hello{Guessed: true}, 2, 0},
	} {
		s, u := newScene(t, "vixen"), at("a", vec{})
		s.send(&c.hello)
		u.SetRotation(event.Quat{0, 0.6 * c.length, 0, -0.8 * c.length})
		if s.ticks(1, u); s.sightings(rule.BadRotation) != c.want {
			t.Errorf("%+v: %+v", c, s.ledger.Findings())
		}
		if e, _ := s.world.Entity("a"); !e.Yaw.Known {
			t.Errorf("%+v has no yaw", c)
		}
	}
}
