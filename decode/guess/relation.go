package guess

import (
	"math"
	"slices"
)

// This file measures the facts of a candidate that come from other fields and other messages.

const (
	// comparedTracks is how many moving entities show how two fields relate.
	comparedTracks = 8
	// fewestCompared is the least steps in which an agreement of two fields is no chance.
	fewestCompared = 8
	// nearSteps is how many usual steps apart two positions of one entity may be.
	nearSteps = 2
	// leastThird is the least travel of a third axis, as a share of the first's.
	leastThird = 0.02
	// leastTogether is the share of the moves in which it must change.
	leastTogether = 0.5
	// mostAlone is the share of the steps in which it may change while the other two rest.
	mostAlone = 0.15
	// maxSpawns bounds the rows of another site that are searched for an entity's first position.
	maxSpawns = 1000
)

// compare completes the facts of the best candidates with one id, adds those with a third axis, and ranks them.
func (s *site) compare(all []*candidate, groups []axes, kinds []*kind) []*candidate {
	speeds, angles, most := map[*column]float64{}, map[*column]float64{}, 0
	for i, c := range all {
		if ground := s.groundAround(c, kinds); ground > 0 {
			c = s.candidate(c.id, c.tracks, axes{c.pos, c.named, c.apart > 0}, ground)
			c.placed, all[i] = 1, c
		}
		if c.score() >= leastScore {
			most = max(most, len(c.moves))
		}
		movers := c.movers()
		for _, a := range groups {
			if len(a.columns) != len(c.pos) || overlap(a.columns, c.pos) {
				continue
			}
			strength := c.tryVelocity(movers, a.columns)
			for _, o := range a.columns {
				speeds[o] = max(speeds[o], strength*yes(c.isClock == 0))
			}
		}
		for _, o := range s.siblings(c.pos[0]) {
			if i < maxRivals/2 && !slices.Contains(c.pos, o) {
				angles[o] = max(angles[o], yes(o.fillsTurn() || headingUnit(movers, c.pos, o) != ""))
			}
		}
	}
	doubt := func() {
		for _, c := range all {
			c.seldom = yes(most > 0) - ramp(ratio(len(c.moves), most), 0.05, 0.3)*yes(most > 0)
			for _, o := range c.pos {
				c.isVelocity, c.isAngle = max(c.isVelocity, speeds[o]), max(c.isAngle, angles[o])
			}
		}
		rank(all)
	}
	doubt()
	all = append(all, s.widen(all[0], groups)...)
	doubt()
	return all
}

// movers returns the tracks of a few entities that move.
func (c *candidate) movers() (tracks [][]*row) {
	var taken []int
	for _, m := range c.moves {
		if len(taken) < comparedTracks && !slices.Contains(taken, m.track) {
			taken, tracks = append(taken, m.track), append(tracks, c.tracks[m.track])
		}
	}
	return tracks
}

// tryVelocity returns how far some columns are the candidate's velocity, and keeps the best.
func (c *candidate) tryVelocity(movers [][]*row, vel []*column) float64 {
	strength := ramp(agreement(movers, vel, c.pos), 0.75, 0.9)
	if strength > 0 && strength >= c.hasVelocity {
		c.hasVelocity, c.velocity = strength, vel
	}
	return strength
}

// agreement is the correlation between where one group points and where another is going.
func agreement(tracks [][]*row, vel, pos []*column) float64 {
	var pointing, going vector
	var both, n float64
	eachStep(tracks, pos, func(st step) {
		if v, ok := st.to.vector(vel); ok && st.Len() > 0 && v.Len() > 0 {
			v, d := v.Mul(1/v.Len()), st.Mul(1/st.Len())
			pointing, going, both, n = pointing.Add(v), going.Add(d), both+v.Dot(d), n+1
		}
	})
	// With the means taken out, two pairs don't agree just because both are positive.
	spread := (n - pointing.Dot(pointing)/n) * (n - going.Dot(going)/n)
	if n < fewestCompared || spread < 1e-6 {
		return 0
	}
	return min(both/n, (both-pointing.Dot(going)/n)/math.Sqrt(spread))
}

// widen returns an unnamed pair with each neighbour that may be its third axis.
func (s *site) widen(pair *candidate, groups []axes) (wider []*candidate) {
	if pair.named || len(pair.pos) != 2 {
		return nil
	}
	for _, o := range s.siblings(pair.pos[0]) {
		three := append(slices.Clone(pair.pos), o)
		slices.SortFunc(three, func(a, b *column) int { return a.place - b.place })
		if o == pair.id || three[0].place+1 != three[1].place || three[1].place+1 != three[2].place {
			continue
		}
		c := s.candidate(pair.id, pair.tracks, axes{columns: three}, 0)
		// A height between x and z may change only in jumps. At either end, an axis must move with the others.
		between := o == three[1]
		joins := len(c.axes) == 3 && c.together() >= leastTogether && c.axes[2].travel >= leastThird*c.axes[0].travel
		if !between && (!joins || s.changesAlone(o, pair)) {
			continue
		}
		c.third, c.placed, c.hasVelocity = 1, pair.placed, yes(between)*pair.hasVelocity
		// If the pair has a velocity, a third axis has one too.
		for _, a := range groups {
			for _, z := range s.siblings(a.columns[0]) {
				vel := append(slices.Clone(a.columns), z)
				slices.SortFunc(vel, func(a, b *column) int { return a.place - b.place })
				if len(vel) == 3 && vel[2].place-vel[0].place == 2 && !overlap(vel, three) && !slices.Contains(a.columns, z) {
					c.tryVelocity(c.movers(), vel)
				}
			}
		}
		wider = append(wider, c)
	}
	return wider
}

// changesAlone reports whether a column often goes on changing while a position rests.
func (s *site) changesAlone(o *column, c *candidate) bool {
	changes := 0
	eachStep(c.movers(), c.pos, func(st step) {
		if st.Len() == 0 && !sameValue(st.from.cell(o), st.to.cell(o)) {
			changes++
		}
	})
	return ratio(changes, c.steps) > mostAlone
}

// isClock is true for a column that rises in step with time, alike for all entities. One entity may just be walking a line.
func (s *site) isClock(c *column, entities int) bool {
	const epoch = 1e6
	if c.even == nil {
		_, even := pace(s.rows, c)
		c.even = &even
	}
	return *c.even && (c.whole() || entities > 1 || c.low > epoch)
}

// usualStep is the median length of the moves.
func (m *motion) usualStep() float64 {
	lengths := make([]float64, len(m.moves))
	for i, move := range m.moves {
		lengths[i] = move.Len()
	}
	return quantile(lengths, 0.5)
}

// handovers is the share of the id's changes at one place in a message across which the position just moves on.
// A state or a score changes like that. With a true id, the position jumps.
func (s *site) handovers(id *column, c *candidate) float64 {
	if s.places == nil {
		s.places = s.follow(nil)
	}
	near, changes, smooth := nearSteps*c.usualStep(), 0, 0
	eachStep(s.places, c.pos, func(st step) {
		if st.from.cell(id).name() != st.to.cell(id).name() {
			if changes++; st.Len() <= near {
				smooth++
			}
		}
	})
	return ratio(smooth, changes)
}

// groundAround looks for another kind of message, such as a list of spawns, that puts the candidate's first entity
// where it starts to move. It returns the usual distance between the entities there, or 0.
func (s *site) groundAround(c *candidate, kinds []*kind) float64 {
	if c.id == nil || len(c.moves) == 0 {
		return 0
	}
	track := c.tracks[c.moves[0].track]
	start, ok := track[0].vector(c.pos)
	id, near := s.entityBy(c.id, track[0]), c.usualStep()
	for _, k := range kinds {
		for _, other := range k.sites {
			spawns := !k.fromClient && len(other.rows) > lag && len(other.rows) <= maxSpawns
			if !ok || k == s.kind || !spawns {
				continue
			}
			for _, column := range other.free() {
				i := slices.IndexFunc(other.rows, func(r *row) bool { return other.entityBy(column, r) == id })
				if i < 0 || ratio(len(other.follow(column)), len(other.rows)) < mostly {
					continue
				}
				for _, a := range other.groups(other.free()) {
					if pos, ok := other.rows[i].vector(a.columns); ok && pos.Sub(start).Len() < near {
						// Where the steps are as long as the ground, anything is near.
						ground := groundOf(sightings([][]*row{other.rows}, a.columns))
						return ground * yes(ground > lag*near)
					}
				}
			}
		}
	}
	return 0
}

// listsOnce reports whether a column's values seldom repeat within a message, as ids do and tiles don't.
func (s *site) listsOnce(id *column) bool {
	type mention struct {
		entity
		message int
	}
	return ratio(len(groupBy(s.rows, func(r *row) mention { return mention{s.entityBy(id, r), r.serial} })), len(s.rows)) >= mostly
}
