package vanilla

import (
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestOpenBundle(t *testing.T) {
	lasting := func(ticks int) *scene {
		s := newScene(t, 769)
		s.server(&event.Bundle{Open: true})
		s.ticks(ticks)
		s.server(&event.Bundle{})
		return s
	}
	lasting(41).raised(rule.OpenBundle, "still open after 2s")
	lasting(40).untroubled()
}
