package follower

import (
	"testing"

	"ticktap/model"
)

// bothSides plays a scene on each side of a threshold. It must report false for the first value and true for the second.
func bothSides[T any](t *testing.T, name string, no, yes T, play func(T) bool) {
	t.Helper()
	if play(no) {
		t.Errorf("%s: true at %v, want false", name, no)
	}
	if !play(yes) {
		t.Errorf("%s: false at %v, want true", name, yes)
	}
}

// chase is a player on a path, and an entity that the server sends after it on every tick from tick 1.
type chase struct {
	ticks  int
	remote bool
	// path is the player's, and place the entity's. By default it is the player's too.
	path, place func(tick int) vec
	yaw         func(tick int) float64
}

// walk stands until one tick, goes along x until another, and stands again.
func walk(speed float64, from, until int) func(int) vec {
	return func(n int) vec { return vec{speed * float64(min(max(n, from), until)-from)} }
}

func stand(int) vec { return vec{} }

// steady has no start and no stop.
var steady = walk(0.25, -100, 1000)

func beside(path func(int) vec, offset vec) func(int) vec {
	return func(n int) vec { return path(n).Add(offset) }
}

func delayed(path func(int) vec, ticks int) func(int) vec {
	return func(n int) vec { return path(n - ticks) }
}

func leading(path func(int) vec, lead float64) func(int) vec {
	return func(n int) vec { return path(n).Add(path(n).Sub(path(n - 1)).Mul(lead)) }
}

func (c chase) play() (*Trace, *Leader) {
	if c.place == nil {
		c.place = c.path
	}
	t, l := new(Trace), &Leader{Local: !c.remote}
	t.Begin(0, 0, c.place(0))
	for n := -30; n <= c.ticks; n++ {
		s := Stance{Known: c.path(n), Drawn: c.path(n)}
		if c.yaw != nil {
			s.Look.Yaw = c.yaw(n)
		}
		if l.Record(int64(n), s); n > 0 {
			t.Draw(int64(n), c.place(n-2), c.place(n-1))
			t.Aim(int64(n), c.place(n))
		}
	}
	return t, l
}

func (c chase) targets() ([]target, *Leader) {
	t, l := c.play()
	return t.recent(nil, l), l
}

// judge has no ping, and a glide of one tick.
func (c chase) judge(r *Reading) Verdict {
	t, l := c.play()
	v, _ := r.Judge(t, l, Conditions{Ping: model.Number(0), Glide: 1})
	return v
}

func (c chase) follows() bool { return c.judge(new(Reading)) == Follows }
