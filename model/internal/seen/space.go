package seen

import (
	"math"

	"ticktap/model/event"
)

const (
	// leastPairs positions are needed for a verdict.
	leastPairs = 20
	// longestLag is the most seconds by which a wrong client alone puts the model behind or ahead.
	longestLag = 0.4
	// longestLead is the same for a local player, whose prediction is a round trip further ahead.
	longestLead = 1.5
	// mendedShare is the most of the error that a change of space may leave.
	mendedShare = 0.35
	// A scale within scaleDoubt of 1 is taken for 1, and one within roundShare of a round number for that.
	scaleDoubt, roundShare = 0.08, 0.03
	// leastSpread is by how many times a scale's positions must spread more than its error.
	leastSpread = 3
	// A velocity that varies by variedShare of its size tells a lag from an offset.
	variedShare = 0.5
	// An offset under leastOffset seconds of travel is lost in the doubt of frame times.
	leastOffset = 0.05
	// rounding is the share of the positions' spread that may be lost in writing them.
	rounding = 0.002
)

// moments holds the means and the sums of products around them, of the model's
// position, the seen one, and the seen velocity. Each has three axes.
type moments struct {
	n    float64
	mean [9]float64
	sums [9][9]float64
}

// These are where each vector starts in [moments].
const modelAt, seenAt, velocityAt = 0, 3, 6

func (m *moments) cov(i, j int) float64 { return m.sums[min(i, j)][max(i, j)] / m.n }

// Space finds whether the real client counts in other units, or on other axes, than the stream.
// The zero value is ready to use.
type Space struct {
	moments
	// lagError sums the squares of the errors that a wrong client alone could make.
	lagError float64
}

// Add takes where the model drew an entity, and where and how fast the real client did.
func (s *Space) Add(model, seen, velocity event.Vec, local bool) {
	lag := longestLag
	if local {
		lag = longestLead
	}
	s.lagError += lag * lag * velocity.LenSqr()
	var x, off [9]float64
	copy(x[modelAt:], model[:])
	copy(x[seenAt:], seen[:])
	copy(x[velocityAt:], velocity[:])
	s.n++
	for i := range x {
		off[i] = x[i] - s.mean[i]
		s.mean[i] += off[i] / s.n
	}
	for i := range x {
		for j := i; j < len(x); j++ {
			s.sums[i][j] += off[i] * (x[j] - s.mean[j])
		}
	}
}

// Change takes the stream's space to the client's: each axis is the stream's axis From, times Scale, plus Offset.
type Change struct {
	From          [3]int
	Scale, Offset event.Vec
}

// NoChange is for two spaces that are the same.
var NoChange = Change{From: [3]int{0, 1, 2}, Scale: event.Vec{1, 1, 1}}

// axisFit explains one seen axis by one of the model's. left is the variance that remains.
type axisFit struct {
	from                int
	scale, offset, left float64
	// lagKnown is true if the offset can't be a lag.
	lagKnown bool
}

// fit lets the client be behind or ahead by any time, which shows as a multiple of its velocity. A scale of 0 is to be found.
func (s *Space) fit(axis, from int, scale float64) axisFit {
	y, x, v := seenAt+axis, modelAt+from, velocityAt+axis
	vv := s.cov(v, v)
	varied := vv > 0 && vv >= variedShare*variedShare*s.mean[v]*s.mean[v]
	// apart is the covariance once the velocity's part is taken out.
	apart := func(i, j int) float64 {
		if !varied {
			return s.cov(i, j)
		}
		return s.cov(i, j) - s.cov(i, v)*s.cov(j, v)/vv
	}
	if scale == 0 && apart(x, x) > 0 {
		scale = apart(x, y) / apart(x, x)
	}
	f := axisFit{from: from, scale: scale, offset: s.mean[y] - scale*s.mean[x], lagKnown: varied || s.mean[v] == 0}
	f.left = max(0, apart(y, y)-2*scale*apart(x, y)+scale*scale*apart(x, x))
	if varied {
		f.offset -= (s.cov(y, v) - scale*s.cov(x, v)) / vv * s.mean[v]
	}
	return f
}

// scaled returns the fit of an axis whose positions spread enough to show a scale.
func (s *Space) scaled(axis int) (best axisFit, found bool) {
	spread := s.cov(seenAt+axis, seenAt+axis)
	for i := range 3 {
		f := s.fit(axis, (axis+i)%3, 0)
		fits := f.scale != 0 && spread > leastSpread*leastSpread*f.left
		// On a straight path any axis fits, so its own is kept unless another is far better.
		if better := f.left+rounding*rounding*spread < mendedShare*mendedShare*best.left; fits && (!found || better) {
			best, found = f, true
		}
	}
	if !found {
		return best, false
	}
	return s.fit(axis, best.from, round(best.scale)), true
}

// round returns the scale that a programmer would have written.
func round(scale float64) float64 {
	size := math.Abs(scale)
	if math.Abs(size-1) <= scaleDoubt {
		return math.Copysign(1, scale)
	}
	for _, nice := range [...]float64{math.Pow(10, math.Round(math.Log10(size))), math.Exp2(math.Round(math.Log2(size))), math.Round(size), 1 / math.Round(1/size)} {
		if math.Abs(nice/size-1) <= roundShare {
			return math.Copysign(nice, scale)
		}
	}
	return scale
}

// roundOffset drops the digits that are lost in a variance.
func roundOffset(offset, variance float64) float64 {
	digit := math.Pow(10, math.Ceil(math.Log10(variance)/2))
	if digit == 0 {
		return offset
	}
	return math.Round(offset/digit) * digit
}

// Change returns what would bring the stream into the client's space. It is [NoChange] unless that explains most of the error.
func (s *Space) Change() Change {
	if s.n < leastPairs {
		return NoChange
	}
	var fits [3]axisFit
	var known [3]bool
	// An axis that doesn't show its scale has the units of the one that shows it best.
	unit, doubt := 1.0, math.Inf(1)
	for axis := range fits {
		fits[axis], known[axis] = s.scaled(axis)
		if own := fits[axis].left / s.cov(seenAt+axis, seenAt+axis); known[axis] && own < doubt {
			unit, doubt = math.Abs(fits[axis].scale), own
		}
	}
	c, lagKnown := NoChange, true
	var before, left, spread float64 // all are squares
	for axis, f := range fits {
		y, x, v := seenAt+axis, modelAt+axis, velocityAt+axis
		if !known[axis] {
			f = s.fit(axis, axis, unit)
		} else if math.Abs(math.Abs(f.scale)/unit-1) <= scaleDoubt {
			f = s.fit(axis, f.from, math.Copysign(unit, f.scale))
		}
		off, ownSpeed := s.mean[y]-s.mean[x], s.cov(v, v)+s.mean[v]*s.mean[v]
		before += s.cov(y, y) - 2*s.cov(x, y) + s.cov(x, x) + off*off
		left, spread = left+f.left, spread+s.cov(y, y)
		c.From[axis], c.Scale[axis] = f.from, f.scale
		if f.offset*f.offset > max(f.left, leastOffset*leastOffset*ownSpeed, rounding*rounding*s.cov(y, y)) {
			c.Offset[axis], lagKnown = roundOffset(f.offset, max(f.left/s.n, rounding*rounding*s.cov(y, y))), lagKnown && f.lagKnown
		}
	}
	onlyOffset := c.From == NoChange.From && c.Scale == NoChange.Scale
	beyondLag := before > s.lagError/s.n || onlyOffset && lagKnown
	if mends := left < mendedShare*mendedShare*before && before > rounding*rounding*spread; !beyondLag || !mends {
		return NoChange
	}
	return c
}
