package guess

import (
	"fmt"
	"math"
	"slices"
)

// Fewer moves than these could be chance. Names stand in for some of the evidence.
const (
	fewestNamed   = 2
	fewestUnnamed = 8
)

// findMovers returns the sites where something moves.
func findMovers(kinds []*kind) (movers []*site) {
	for _, k := range kinds {
		if k.fromClient {
			continue
		}
		movers = append(movers, k.sites[0].singles()...)
		for _, s := range k.sites[1:] {
			if s.findID(s.columns); s.findPosition(s.columns) {
				movers = append(movers, s)
			}
		}
	}
	// Beside plenty of motion, a few steps without a telling name are chance, as in a list of spawns.
	most := 0.0
	for _, s := range movers {
		most = max(most, s.steps)
	}
	return slices.DeleteFunc(movers, func(s *site) bool {
		s.moves = s.named || s.steps >= min(2*fewestUnnamed, most/5)
		return !s.moves
	})
}

// singles returns the moving things that stand alone in a message, such as me and ball.
func (s *site) singles() (found []*site) {
	left := s.free()
	for len(found) < 8 {
		one := *s
		if one.findID(left); !one.findPosition(left) {
			break
		}
		one.settle(left)
		if !one.findPosition(one.pos) {
			break
		}
		found = append(found, &one)
		// Another kind of entity may come in the same place, with its position under another key.
		left = slices.DeleteFunc(left, func(c *column) bool {
			_, in := under(c.path, one.home)
			return in && (one.id == nil || c != one.id && s.together(c, one.pos[0]))
		})
	}
	return found
}

// together reports whether any row has both columns.
func (s *site) together(a, b *column) bool {
	return slices.ContainsFunc(s.rows, func(r *row) bool { return r.cell(a) != nil && r.cell(b) != nil })
}

// settle decides which object around the position is the entity: the nearest that has an id.
func (s *site) settle(among []*column) {
	first := s.pos[0]
	s.home, s.key = first.holder, first.holderKey
	if positionWords.is(s.key) {
		s.home = s.home[:max(0, len(s.home)-len(s.key)-1)]
	}
	anywhere := s.id
	if anywhere != nil && !s.couldName(anywhere) {
		anywhere = nil
	}
	s.findID(slices.DeleteFunc(slices.Clone(among), func(c *column) bool { return c.holder != s.home || slices.Contains(s.pos, c) || !s.couldName(c) }))
	if s.id != nil || anywhere == nil {
		return
	}
	_, encloses := under(s.home, anywhere.holder)
	if tracks := s.follow(anywhere); encloses || s.kind.wrapped || len(tracks) > len(s.tracks) {
		s.id, s.tracks = anywhere, tracks
		if _, inside := under(anywhere.holder, s.kind.unwrap); encloses && inside {
			s.home = anywhere.holder
		}
	}
}

// couldName reports whether a column may say which thing a message is about. Unless it is named
// as an id, the position must jump when it changes: a state or a score changes while one thing moves on.
func (s *site) couldName(c *column) bool {
	if idWords.has(c.key) {
		return true
	}
	var across, within []float64
	eachStep(s.follow(nil), s.pos, func(st step) {
		if st.from.cell(c).name() != st.to.cell(c).name() {
			across = append(across, st.Len())
		} else if st.Len() > 0 {
			within = append(within, st.Len())
		}
	})
	if across == nil {
		return c.numbers == 0 || c.at < s.pos[0].at
	}
	return quantile(across, 0.5) > 2*quantile(within, 0.5)
}

// axes is a group of columns that may be a position.
type axes struct {
	columns []*column
	// named is true if the keys say x and y, or position.
	named bool
}

// groups lists the columns that could form a vector: by their names, by filling a container, or as neighbours.
func (s *site) groups(among []*column) (all []axes) {
	numeric := slices.DeleteFunc(slices.Clone(among), func(c *column) bool { return c == s.id || !c.numeric() })
	for _, family := range groupBy(numeric, func(c *column) string { return c.holder }) {
		var rest []*column
		for _, stem := range groupBy(family, func(c *column) string { stem, axis := axisOf(c.key); return fmt.Sprint(stem, axis < 0) }) {
			if _, axis := axisOf(stem[0].key); axis < 0 || len(stem) < 2 || len(stem) > 3 {
				rest = append(rest, stem...)
				continue
			}
			slices.SortStableFunc(stem, func(a, b *column) int { _, i := axisOf(a.key); _, j := axisOf(b.key); return i - j })
			all = append(all, axes{stem, true})
		}
		slices.SortFunc(rest, func(a, b *column) int { return a.at - b.at })
		if n := len(rest); n == len(family) && (n == 2 || n == 3) && rest[0].inArray && rest[0].key == "0" && (rest[0].holder != "" || s.keyed && n == 2) {
			all = append(all, axes{rest, positionWords.has(rest[0].holderKey)})
			continue
		}
		for i := 0; i+1 < len(rest); i++ {
			all = append(all, axes{columns: rest[i : i+2]})
			// On flat ground, the height between x and z never changes.
			if i+2 < len(rest) && rest[i+1].low == rest[i+1].high {
				all = append(all, axes{columns: rest[i : i+3]})
			}
		}
	}
	return all
}

// disowned is true for a group whose names say that it is something else.
func (a axes) disowned() bool {
	return slices.ContainsFunc(a.columns, func(c *column) bool {
		stem, _ := axisOf(c.key)
		if a.named && (velocityWords.is(stem) || rotationWords.is(stem) || otherWords.is(stem) || stem == "d") {
			return true
		}
		return slices.ContainsFunc([]string{c.key, c.holderKey}, func(name string) bool {
			return otherWords.has(name) || len(name) > 1 && (velocityWords.has(name) || rotationWords.has(name))
		})
	})
}

// motion is how a group of columns changes along the tracks.
type oldMotion struct {
	moves, onward, turns, together float64
	travel                         vector
	falls                          [3]bool
}

func (s *site) motion(columns []*column) (m oldMotion) {
	var last vector
	eachStep(s.tracks, columns, func(st step) {
		if st.first {
			last = vector{}
		}
		if st.Len() == 0 {
			return
		}
		m.moves++
		changed := 0
		for i, d := range st.vector {
			m.travel[i], m.falls[i] = m.travel[i]+math.Abs(d), m.falls[i] || d < 0
			if d != 0 {
				changed++
			}
		}
		if changed > 1 {
			m.together++
		}
		if last.Len() > 0 {
			m.onward, m.turns = m.onward+st.Dot(last)/st.Len()/last.Len(), m.turns+1
		}
		last = st.vector
	})
	m.onward /= max(1, m.turns)
	return m
}

// rate scores a group as a position. Zero rules it out.
func (s *site) rate(a axes) float64 {
	if a.disowned() || asideWords.has(s.key) && !a.named {
		return 0
	}
	m := s.motion(a.columns)
	last := len(a.columns) - 1
	if last == 2 && m.travel[1] > m.travel[2] {
		last = 1
	}
	x, y := a.columns[0], a.columns[last]
	balance := min(m.travel[0], m.travel[last]) / max(m.travel[0], m.travel[last], 1e-12)
	score := 1 + m.onward/2 + math.Sqrt(balance) + m.together/max(1, m.moves)/2 - 0.08*float64(min(x.at, 8))
	if a.named && m.moves >= fewestNamed {
		if stem, _ := axisOf(x.key); positionWords.has(x.holderKey) || stem == "" && x.holder == "" || positionWords.is(stem) {
			score++
		}
		return score + 3
	}
	// Scores and counters only rise, in whole numbers; noise has no direction.
	counts := func(c *column, axis int) bool { return c.whole() && !m.falls[axis] }
	counters := counts(x, 0) && counts(y, last)
	// A random walk has none either, but its steps are short beside the ground that it covers.
	wanders := func(c *column, axis int) bool { return m.falls[axis] && m.travel[axis]/m.moves < (c.high-c.low)/6 }
	directed := m.onward >= 0.2 || s.id != nil && m.moves >= 2*fewestUnnamed && m.onward > -0.35 && wanders(x, 0) && wanders(y, last)
	if m.moves < fewestUnnamed || balance < 0.05 || !directed || counters || s.isClock(x) || s.isClock(y) {
		return 0
	}
	if x.whole() != y.whole() {
		score--
	}
	return max(score, 0)
}

// isClock is true for a column that rises in step with time, alike for all entities.
func (s *site) isClock(c *column) bool {
	_, even := pace(s.rows, c)
	return even && (c.whole() || len(s.tracks) > 1 || c.low > 1e6)
}

// isVelocity reports whether one group points where the other is going.
func (s *site) isVelocity(vel, pos []*column) bool {
	var agreement, n float64
	eachStep(s.tracks, pos, func(st step) {
		if v, ok := st.to.vector(vel); ok && st.Len() > 0 && v.Len() > 0 {
			agreement, n = agreement+v.Dot(st.vector)/v.Len()/st.Len(), n+1
		}
	})
	return len(vel) == len(pos) && n >= fewestUnnamed && agreement > 0.9*n &&
		!slices.ContainsFunc(vel, func(c *column) bool { return slices.Contains(pos, c) })
}

// velocities returns the columns that tell how fast others change.
func (s *site) velocities(groups []axes) map[*column]bool {
	// Every pair is compared, so only the first groups are.
	groups = groups[:min(len(groups), 12)]
	speeds := map[*column]bool{}
	for _, a := range groups {
		if slices.ContainsFunc(groups, func(of axes) bool { return !of.disowned() && s.isVelocity(a.columns, of.columns) }) {
			for _, c := range a.columns {
				speeds[c] = true
			}
		}
	}
	return speeds
}

// findPosition picks the columns that move most like a position.
func (s *site) findPosition(among []*column) bool {
	var best axes
	top := 0.0
	groups := s.groups(among)
	if s.pos != nil {
		groups = []axes{{s.pos, slices.ContainsFunc(groups, func(a axes) bool { return a.named })}}
	}
	speeds := s.velocities(groups)
	for _, a := range groups {
		score := s.rate(a)
		if slices.ContainsFunc(a.columns, func(c *column) bool { return speeds[c] }) {
			score /= 4
		}
		if score > top {
			top, best = score, a
		}
	}
	if top == 0 {
		return false
	}
	settled := s.pos != nil
	if s.pos = best.columns; !settled && !best.named && len(s.pos) == 2 {
		s.widen(speeds)
	}
	s.moves, s.named, s.steps = true, best.named, s.motion(s.pos).moves
	s.why = fmt.Sprintf("changed like a position in %.0f steps", s.steps)
	return true
}

// widen adds a neighbour to an unnamed pair if that moves like a third axis.
func (s *site) widen(speeds map[*column]bool) {
	for _, c := range s.siblings(s.pos[0]) {
		three := []*column{s.pos[0], s.pos[1], c}
		if c.at == s.pos[0].at-1 {
			three = []*column{c, s.pos[0], s.pos[1]}
		} else if c.at != s.pos[1].at+1 {
			continue
		}
		m := s.motion(three)
		if c == s.id || speeds[c] || c.whole() != s.pos[0].whole() || s.isClock(c) || s.angleUnit(c) != "" || (axes{columns: three}).disowned() ||
			slices.Min(m.travel[:]) < 0.02*slices.Max(m.travel[:]) || m.onward < 0.8*s.motion(s.pos).onward || c.whole() && s.motion([]*column{c}).moves < m.moves/2 {
			continue
		}
		s.pos = three
		return
	}
}

// own returns the columns within the entity.
func (s *site) own() []*column {
	return slices.DeleteFunc(s.free(), func(c *column) bool { _, in := under(c.path, s.home); return !in })
}
