package demo

import (
	"time"

	"ticktap/model/event"
)

func nametag() []Scene {
	return twins(Scene{
		Name: "nametag", Summary: "A name tag that comes off when a parrot lands", Protocol: 769, walk: standing(spot(0, 0)),
	}, "The tag is a real passenger, so every list has it", func(s *stage, fixed bool) {
		taggedPlayer(s, circle(spot(0, 0), 5, 8*time.Second), fixed)
	})
}

// taggedPlayer wears a name tag, and now and then carries a parrot. The server
// knows nothing of a fake tag, so its list for the parrot leaves the tag out.
func taggedPlayer(s *stage, way path, fixed bool) {
	const period = 8 * time.Second
	alex := s.player("Runner", way)
	tag := s.spawn("text_display", way).set(nameTag("Runner's name tag"))
	if fixed {
		alex.mount(tag)
	} else {
		tag.fake = true
		s.repeat(tickLength, period, func(int) { s.send(&event.Passengers{ID: alex.id, Riders: []int32{tag.id}}) })
	}

	var parrot *actor
	s.repeat(4500*time.Millisecond, period, func(int) {
		parrot = s.spawn("parrot", way)
		alex.mount(parrot)
	})
	s.repeat(7*time.Second, period, func(int) { parrot.remove() })
}
