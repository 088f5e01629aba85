package vixen

import (
	"math"
	"slices"
	"time"

	"ticktap/replay/record"
)

const (
	// defaultRate is the engine's. A rate outside minRate and maxRate is a mistake.
	defaultRate, minRate, maxRate = 30, 1, 1000
	// window is long enough to hold messages that no stall held up, and short enough that a slow spell spoils only a few.
	window = 4 * time.Second
	// maxWindows is a minute, after which more can't change the answer.
	maxWindows = 15
	// sameRate is the share by which two measurements of one rate may differ.
	sameRate = 0.03
)

// Fit finds a server's tick rate, which is never sent, from the ticks in its messages and their times.
type Fit struct {
	ticks counter
	// hull is the lower convex hull of this window's times over their ticks. A link
	// only ever adds time, so the hull runs along the messages that were not held up.
	hull  []arrival
	rates []float64
}

type arrival struct {
	tick int64
	at   time.Duration
}

func (a arrival) rateTo(b arrival) float64 { return float64(b.tick-a.tick) / (b.at - a.at).Seconds() }

// Take takes the connection's next message.
func (f *Fit) Take(m *record.Record) {
	if m.Dir != record.ToClient || len(f.rates) >= maxWindows {
		return
	}
	frame := readFrame(m)
	if !frame.hasTick || frame.rest.bad {
		return
	}
	next := arrival{f.ticks.widen(frame.tick), m.Time}
	if n := len(f.hull); n > 0 && next.tick <= f.hull[n-1].tick {
		return
	}
	for n := len(f.hull); n >= 2 && f.hull[n-2].rateTo(f.hull[n-1]) <= f.hull[n-2].rateTo(next); n-- {
		f.hull = f.hull[:n-1]
	}
	if f.hull = append(f.hull, next); f.span() < window {
		return
	}
	f.rates = f.withHull(f.rates)
	f.hull = append(f.hull[:0], next)
}

func (f *Fit) span() time.Duration {
	if len(f.hull) == 0 {
		return 0
	}
	return f.hull[len(f.hull)-1].at - f.hull[0].at
}

// withHull appends the rate along the hull's longest edge, if that is a possible one.
func (f *Fit) withHull(rates []float64) []float64 {
	var from, to arrival
	for i := 1; i < len(f.hull); i++ {
		if f.hull[i].tick-f.hull[i-1].tick > to.tick-from.tick {
			from, to = f.hull[i-1], f.hull[i]
		}
	}
	if rate := math.Round(from.rateTo(to)); rate >= minRate && rate <= maxRate {
		return append(rates, from.rateTo(to))
	}
	return rates
}

// Rate returns the whole number of ticks a second. It is 0 until the messages cover the least time.
func (f *Fit) Rate(least time.Duration) float64 {
	rates := slices.Clone(f.rates)
	if len(rates) == 0 && f.span() >= least || f.span() >= window/2 {
		rates = f.withHull(rates)
	}
	if len(rates) == 0 {
		return 0
	}
	// The rate that most windows agree on wins, and of two the higher, because a server can only fall behind.
	slices.Sort(rates)
	var best []float64
	for i, lowest := range rates {
		end, _ := slices.BinarySearch(rates, lowest*(1+sameRate))
		if end-i >= len(best) {
			best = rates[i:end]
		}
	}
	return math.Round((best[(len(best)-1)/2] + best[len(best)/2]) / 2)
}
