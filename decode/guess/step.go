package guess

import (
	"time"

	"ticktap/model/event"
)

type vector = event.Vec

func (r *row) vector(axes []*column) (v vector, ok bool) {
	for i, c := range axes {
		if v[i], ok = r.number(c); !ok {
			break
		}
	}
	return v, ok
}

// step is the change in some columns between two rows of a track.
type step struct {
	vector
	from, to *row
	// first is true at the start of a track.
	first bool
}

func (st step) duration() time.Duration { return st.to.at - st.from.at }

// eachPlace visits the positions along a track. A stream of changes leaves out the axes that stay as they were.
func eachPlace(track []*row, axes []*column, visit func(*row, vector)) {
	var v vector
	known := 0
	for _, r := range track {
		given := 0
		for i, c := range axes {
			if n, ok := r.number(c); ok {
				v[i], given = n, given|1<<i
			}
		}
		if known |= given; given != 0 && known == 1<<len(axes)-1 {
			visit(r, v)
		}
	}
}

func eachStep(tracks [][]*row, axes []*column, visit func(step)) {
	for _, track := range tracks {
		var from *row
		var was vector
		first := true
		eachPlace(track, axes, func(r *row, v vector) {
			if from != nil {
				visit(step{v.Sub(was), from, r, first})
				first = false
			}
			from, was = r, v
		})
	}
}

func sightings(tracks [][]*row, axes []*column) [][]sighting {
	all := make([][]sighting, len(tracks))
	for i, track := range tracks {
		all[i] = make([]sighting, 0, len(track))
		eachPlace(track, axes, func(r *row, v vector) { all[i] = append(all[i], sighting{r.at, v, r.serial}) })
	}
	return all
}
