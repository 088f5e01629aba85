// Package cadence tells how far apart updates were made, where only their arrivals are known.
// A link delivers in clumps, and a step divided by the gap within one is thousands of times too fast.
package cadence

const (
	// ClumpGap is closer, in seconds, than any game sends its updates.
	ClumpGap = 0.003
	// earlyShare is the share of the usual interval under which a gap says more of the link than of the game.
	earlyShare = 0.5
	// weight is how far one gap moves the usual interval. A gap counts as at most
	// restLimit intervals, because a longer one is a rest.
	weight, restLimit = 0.25, 2
)

// Cadence follows the updates of one thing. Its times are seconds.
type Cadence struct {
	usual float64
	// The updates of the latest clump, which is mostly of one, share the silence before it and its own length.
	silence, length, updates float64
}

// Add takes the gap since the last update. assumed is the usual interval until the updates show their own.
func (c *Cadence) Add(gap, assumed float64) {
	switch {
	case c.updates == 0:
		c.usual = assumed
	case gap <= ClumpGap && c.length < c.usual:
		c.length, c.updates = c.length+gap, c.updates+1
		return
	default:
		c.usual += (min((c.silence+c.length)/c.updates, restLimit*c.usual) - c.usual) * weight
	}
	c.silence, c.length, c.updates = gap, 0, 1
}

// Usual is the usual interval, or 0 before the first gap.
func (c *Cadence) Usual() float64 { return c.usual }

// Interval is the time in which a step was made that arrived gap after the last. It suits any unit.
func Interval(gap, usual float64) float64 {
	if gap < earlyShare*usual {
		return usual
	}
	return gap
}
