package fit

import (
	"cmp"
	"slices"
)

// simplexSteps bounds [searcher.descend]. Three dials mostly settle sooner.
const simplexSteps = 40

// descend moves all dials at once, by the method of Nelder and Mead. It follows a valley that lies across
// the dials, such as that of a bend which takes twice the share away in twice the time. size scales its first steps.
func (s *searcher) descend(start trial, size float64) trial {
	if len(start.dials) < 2 {
		return start
	}
	corners := []trial{start}
	for i, d := range start.dials {
		v := start.values[i]
		step := size * d.reach(v)
		if v+step > d.grid[len(d.grid)-1] {
			step = -step
		}
		corners = append(corners, s.try(start.with(i, v+step)))
	}
	byLoss, last := func(a, b trial) int { return cmp.Compare(a.loss, b.loss) }, len(corners)-1
	for range simplexSteps {
		slices.SortStableFunc(corners, byLoss)
		best, worst := corners[0], corners[last]
		next := s.toward(worst, corners[:last], 2)
		switch {
		case next.loss < best.loss:
			next = slices.MinFunc([]trial{next, s.toward(worst, corners[:last], 3)}, byLoss)
		case next.loss >= corners[last-1].loss:
			next = s.toward(worst, corners[:last], 0.5)
		}
		if next.loss < worst.loss {
			corners[last] = next
			continue
		}
		for i := 1; i <= last; i++ {
			corners[i] = s.toward(corners[i], corners[:1], 0.5)
		}
	}
	return slices.MinFunc(corners, byLoss)
}

// toward tries the client that is so many times the way from one to the middle of some others.
func (s *searcher) toward(from trial, others []trial, times float64) trial {
	for i, v := range from.values {
		middle := 0.0
		for _, other := range others {
			middle += other.values[i] / float64(len(others))
		}
		from = from.with(i, v+times*(middle-v))
	}
	return s.try(from)
}
