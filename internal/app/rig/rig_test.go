package rig

import (
	"math"
	"slices"
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// display has been sent along a path.
func display(path ...event.Vec) model.Entity {
	var track model.Track
	track.Jump(path[0], &event.Packet{})
	for _, pos := range path[1:] {
		track.Add(pos, &event.Packet{}, 1, time.Second)
	}
	e := model.Entity{Type: "item_display", Drawn: model.At(track.Pos)}
	track.Describe(&e, 0, time.Second)
	return e
}

// row is three displays a gap apart that move along z. The last also drifts along x.
func row(gap, move, drift float64) []model.Entity {
	return []model.Entity{
		display(event.Vec{}, event.Vec{0, 0, move}),
		display(event.Vec{gap / 2}, event.Vec{gap / 2, 0, move}),
		display(event.Vec{gap}, event.Vec{gap + drift, 0, move}),
	}
}

func riders(parents ...string) (all []model.Entity) {
	for i, parent := range parents {
		all = append(all, model.Entity{ID: strconv.Itoa(i), Parent: parent})
	}
	return all
}

func TestFind(t *testing.T) {
	one, none := []int{0, 0, 0}, []int{0, 1, 2}
	here, nan := display(event.Vec{1, 2, 3}), display(event.Vec{math.NaN()})
	cow := here
	cow.Type = "cow"
	var s Set
	for name, c := range map[string]struct {
		all   []model.Entity
		heads []int
	}{
		"one rider":            {riders("", "0"), []int{0, 1}},
		"two riders":           {riders("", "0", "0", ""), []int{0, 0, 0, 3}},
		"a stack, top first":   {riders("1", "2", ""), []int{2, 2, 2}},
		"a missing vehicle":    {riders("9", "9", "9"), none},
		"a cycle":              {riders("1", "2", "0"), []int{2, 2, 2}},
		"one place":            {[]model.Entity{here, cow, here, here}, []int{0, 1, 0, 0}},
		"no place":             {[]model.Entity{nan, nan, nan}, none},
		"hardly moved":         {row(2, 0.24, 0), none},
		"moved":                {row(2, 0.26, 0), one},
		"in reach":             {row(3.9, 1, 0), one},
		"out of reach":         {row(4.1, 1, 0), none},
		"within the slack":     {row(2, 1, 0.04), one},
		"drifting":             {row(2, 1, 0.06), none},
		"a limb, a short way":  {row(2, 15.9, 1), none},
		"a limb, a long way":   {row(2, 16.1, 1), one},
		"parted on a long way": {row(2, 20, 3), none},
		"a wheel and its hub, back where they began": {[]model.Entity{
			display(event.Vec{}), display(event.Vec{1}, event.Vec{0, 1}, event.Vec{1}), display(event.Vec{-1}, event.Vec{0, -1}, event.Vec{-1}),
		}, one},
	} {
		s.Find(c.all)
		for i, want := range c.heads {
			size := len(slices.DeleteFunc(slices.Clone(c.heads), func(head int) bool { return head != want }))
			if s.Head(i) != want || s.Size(i) != size {
				t.Errorf("%s: entity %d has the head %d and the size %d, want %d and %d", name, i, s.Head(i), s.Size(i), want, size)
			}
		}
	}
}

// BenchmarkFind has 10,000 displays that move, in models of 25.
func BenchmarkFind(b *testing.B) {
	var all []model.Entity
	for i := range 10_000 {
		at := event.Vec{float64(i%25) / 10, float64(i / 25 * 10)}
		all = append(all, display(at, at.Add(event.Vec{0, 0, 1})))
	}
	var s Set
	for b.Loop() {
		s.Find(all)
	}
}
