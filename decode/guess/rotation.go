package guess

import (
	"math"
	"math/cmplx"
	"slices"
)

// mostRadians is how far a game that never wraps its angles is taken to turn. Degrees soon pass it.
const mostRadians = 12 * math.Pi

// angleUnit says how a column gives an angle, if it follows the heading or stays within one turn in a far wider world.
func (s *site) angleUnit(c *column) string {
	oneTurn := max(-c.low, c.high) <= 2*math.Pi+0.01
	switch {
	case c.low == c.high:
	case s.followsHeading(c, 1), oneTurn && !c.whole() && c.high-c.low > 2 && s.pos[0].high-s.pos[0].low > 100:
		return "radians"
	case !oneTurn && max(-c.low, c.high) <= 360 && s.followsHeading(c, math.Pi/180):
		return "degrees"
	}
	return ""
}

// followsHeading reports whether c, times scale, turns as the entities' paths do. The
// angle may start anywhere and turn either way: only a steady difference counts.
func (s *site) followsHeading(c *column, scale float64) bool {
	var with, against, headings complex128
	n := 0.0
	eachStep(s.tracks, []*column{s.pos[0], s.pos[len(s.pos)-1]}, func(st step) {
		if angle, ok := st.to.number(c); ok && st.Len() > 0 {
			heading := complex(st.vector[0], st.vector[1]) / complex(st.Len(), 0)
			with, against = with+heading*cmplx.Rect(1, -angle*scale), against+heading*cmplx.Rect(1, angle*scale)
			headings, n = headings+heading, n+1
		}
	})
	return max(cmplx.Abs(with), cmplx.Abs(against)) > 0.95*n && cmplx.Abs(headings) < 0.9*n
}

// rotation returns the path of the entity's rotation, its form ("" for a quaternion) and the evidence.
func (s *site) rotation() (path, form, why string) {
	others := slices.DeleteFunc(s.own(), func(c *column) bool { return !c.numeric() || c == s.id || slices.Contains(s.pos, c) })
	for _, family := range groupBy(others, func(c *column) string { return c.holder }) {
		first := family[0]
		if first.holder == s.home || first.holder == s.pos[0].holder || first.key != "0" && s.index[join(first.holder, "x")] == nil {
			continue
		}
		if len(family) == 4 && s.unitLength(family) {
			return first.holder, "", "four numbers of length 1"
		}
		reach := 0.0
		for _, c := range family {
			reach = max(reach, -c.low, c.high)
		}
		if len(family) == 3 && (rotationWords.has(first.holderKey) || isIndex(first.holderKey) && reach <= 360 && !s.isVelocity(family, s.pos)) {
			if reach > 2*math.Pi+0.01 || isIndex(first.holderKey) {
				return first.holder, "euler_degrees", "three angles beside the position"
			}
			return first.holder, "euler", "three angles within ±2π"
		}
	}
	for _, c := range others {
		unit := s.angleUnit(c)
		if unit != "" && !otherWords.has(c.key) && !velocityWords.has(c.key) && c.holder == s.home {
			return c.path, unit, "turns like an angle"
		}
		if len(c.key) > 1 && rotationWords.has(c.key) && (!c.whole() || c.high > 8) {
			if max(-c.low, c.high) > mostRadians || c.whole() {
				return c.path, "degrees", "by its name and range"
			}
			return c.path, "radians", "by its name and range"
		}
	}
	return "", "", ""
}

func (s *site) unitLength(columns []*column) bool {
	return !slices.ContainsFunc(s.rows, func(r *row) bool {
		v, ok := r.vector(columns[:3])
		w, _ := r.number(columns[3])
		return ok && math.Abs(v.Dot(v)+w*w-1) > 0.05
	})
}
