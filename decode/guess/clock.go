package guess

import (
	"math"
	"slices"
)

const (
	// sameMoment is the seconds within which a repeated stamp belongs to one update.
	sameMoment = 0.005
	// An even number rises in at least leastRising of its steps, falls at most once in risesPerFall, and its pace spreads by less than paceSpread.
	leastRising, risesPerFall, paceSpread = 0.7, 50, 0.25
	// unitSlack is how far a clock's pace may be from that of its unit.
	unitSlack = 0.2
	// fastestTicks is the most ticks a second, and sameRate how far apart two measurements of one counter may be.
	fastestTicks, sameRate = 500, 0.03
	// inputSlack is how many times faster or slower than its messages an input's number may rise.
	inputSlack = 4
)

// rise is how much a number gains in a second.
type rise struct {
	// The rate may be out by doubt. It was measured over span seconds.
	rate, doubt, span float64
}

// pace returns how a column rises, and whether it does so evenly and never falls.
func pace(rows []*row, c *column) (_ rise, even bool) {
	var times, values, slopes, spans []float64
	rises, falls := 0, 0
	for _, r := range rows {
		n, ok := r.number(c)
		if !ok || r.conn != rows[len(rows)-1].conn {
			continue
		}
		if last := len(values) - 1; last >= 0 {
			if n == values[last] && r.at.Seconds()-times[last] < sameMoment {
				continue
			}
			if n > values[last] {
				rises++
			} else if n < values[last] {
				falls++
			}
		}
		times, values = append(times, r.at.Seconds()), append(values, n)
	}
	// Long baselines, so that jitter hardly counts.
	for i, half := 0, (len(times)+1)/2; i+half < len(times); i++ {
		if span := times[i+half] - times[i]; span > 0 {
			slopes, spans = append(slopes, (values[i+half]-values[i])/span), append(spans, span)
		}
	}
	perSecond := quantile(slopes, 0.5)
	spread := quantile(slopes, 0.75) - quantile(slopes, 0.25)
	measured := rise{perSecond, 2 * spread / math.Sqrt(float64(max(1, len(slopes)))), quantile(spans, 0.5)}
	rising := rises >= 2 && falls*risesPerFall <= rises && ratio(rises, len(values)-1) >= leastRising
	return measured, rising && spread < paceSpread*perSecond
}

// stamp is a kind's time stamp.
type stamp struct {
	*column
	// unit is the mapping's key: time, seconds or tick.
	unit string
	rise
}

// findStamp prefers a clock to a count of ticks.
func (w *world) findStamp(k *kind) (best stamp) {
	top := k.sites[0]
	for _, c := range top.free() {
		taken := slices.ContainsFunc(w.sites, func(s *site) bool { return s.id == c || slices.Contains(s.pos, c) })
		measured, even := pace(top.rows, c)
		rate := measured.rate
		steady, isAck := even && ratio(c.count, len(top.rows)) >= mostly, ackWords.has(c.key) && w.input != nil
		counts, otherName := c.whole() && rate >= 1 && rate <= fastestTicks, c.key != "tick" && otherWords.has(c.key)
		ticks := counts && !otherName && !w.events
		if taken || isAck || !steady {
			continue
		}
		switch {
		case math.Abs(rate/1000-1) < unitSlack:
			return stamp{c, "time", measured}
		case math.Abs(rate-1) < unitSlack && !c.whole():
			return stamp{c, "seconds", measured}
		case best.column == nil && ticks:
			best = stamp{c, "tick", measured.rounded()}
		}
	}
	return best
}

// rounded prefers a whole tick rate only if the measurement can't tell the two apart:
// timers run a few per cent off, and a rate that is wrong by that much starves the buffer.
func (r rise) rounded() rise {
	if whole := math.Round(r.rate); math.Abs(r.rate-whole) <= min(max(r.doubt, r.rate/5000), r.rate/200) {
		r.rate = whole
	}
	scale := math.Pow(10, 3-math.Floor(math.Log10(r.rate))) // four digits
	r.rate = math.Round(r.rate*scale) / scale
	return r
}

// field is a column of a site.
type field struct {
	*site
	*column
}

// findInput looks for a number that the client counts up and that the server echoes a little later.
func (w *world) findInput() {
	for _, k := range w.kinds {
		top := k.sites[0]
		for _, c := range top.free() {
			perMessage := (c.high - c.low) / float64(c.count)
			number := c.numeric() && c.whole() && c.count >= fewestCompared
			countsUp := perMessage >= 1.0/inputSlack && perMessage <= inputSlack
			if !k.fromClient || !number || !countsUp {
				continue
			}
			if ack := w.findAck(top, c); ack != nil {
				w.input, w.ack = &field{top, c}, ack
				return
			}
		}
	}
}

func (w *world) findAck(inputs *site, number *column) *field {
	type input struct {
		conn   int
		number float64
	}
	sent := map[input]*row{}
	for _, r := range inputs.rows {
		if n, ok := r.number(number); ok {
			sent[input{r.conn, n}] = r
		}
	}
	for _, mover := range w.sites {
		for _, s := range []*site{mover.kind.sites[0], mover} {
			for _, c := range s.free() {
				// A server's own tick can run level with the inputs by chance, so the name must agree.
				if !ackWords.has(c.key) && (c.key != number.key || !s.listed) {
					continue
				}
				echoes, early := map[float64]bool{}, 0
				for _, r := range s.rows {
					n, ok := r.number(c)
					if in := sent[input{r.conn, n}]; ok && in != nil && in.at <= r.at {
						echoes[n] = true
					} else if ok && in != nil && n > 0 && !s.listed {
						early++
					}
				}
				if len(echoes) >= fewestCompared/2 && early == 0 {
					return &field{s, c}
				}
			}
		}
	}
	return nil
}
