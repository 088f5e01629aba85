package playback

import (
	"testing"
	"time"
)

const s = time.Second

func TestPlayer(t *testing.T) {
	file := Extent{Loaded: 10 * s, End: 10 * s}
	live := func(end time.Duration) Extent { return Extent{Loaded: end, End: end, Live: true} }
	type state struct {
		at                time.Duration
		speed             float64
		paused, following bool
	}
	for _, c := range []struct {
		name  string
		start Extent
		act   func(*Player)
		want  state
	}{
		{"plays at its speed", file, func(p *Player) { p.Shift(1); p.Advance(s, file) }, state{2 * s, 2, false, false}},
		{"fastest", file, func(p *Player) { p.Shift(99) }, state{0, 16, false, false}},
		{"slowest", file, func(p *Player) { p.Shift(-99) }, state{0, 0.1, false, false}},
		{"pauses at the end", file, func(p *Player) { p.Advance(11*s, file) }, state{10 * s, 1, true, false}},
		{"starts again", file, func(p *Player) { p.Now(); p.Toggle() }, state{0, 1, false, false}},
		{"stays inside", file, func(p *Player) { p.Stop(-s) }, state{0, 1, true, false}},
		{"waits for loading", Extent{Loaded: s, End: 10 * s}, func(p *Player) {
			p.Seek(5 * s)
			p.Advance(s, Extent{Loaded: 2 * s, End: 10 * s})
		}, state{5 * s, 1, false, false}},
		{"follows", live(s), func(p *Player) { p.Shift(1); p.Advance(0, live(3*s)) }, state{3 * s, 1, false, true}},
		{"pauses while live", live(s), func(p *Player) { p.Toggle(); p.Advance(2*s, live(3*s)) }, state{s, 1, true, false}},
		{"slows while live", live(s), func(p *Player) { p.Shift(-1); p.Advance(2*s, live(3*s)) }, state{2 * s, 0.5, false, false}},
		{"catches up", live(5 * s), func(p *Player) { p.Seek(s); p.Shift(3); p.Advance(s, live(6*s)) }, state{6 * s, 1, false, true}},
		{"returns to now", live(5 * s), func(p *Player) { p.Stop(s); p.Now() }, state{5 * s, 1, false, true}},
		{"live ends", live(s), func(p *Player) { p.Advance(0, file) }, state{10 * s, 1, true, false}},
	} {
		p := New(c.start, 0, false)
		c.act(p)
		if got := (state{p.At(), p.Speed(), p.Paused(), p.Following()}); got != c.want {
			t.Errorf("%s: got %+v, want %+v", c.name, got, c.want)
		}
	}
}
