package snapshot

import (
	"fmt"
	"maps"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// An entity flickers if it is gone for up to longestBlink, blinks times within blinkWindow. A pickup or a player takes longer to return.
	blinks, longestBlink, blinkWindow = 3, 500 * time.Millisecond, 10 * time.Second
	// It is the same entity if it returns no further on than blinkReach times what its speed explains.
	blinkReach = 2
	// maxDepartures bounds the removed entities that are remembered.
	maxDepartures = 4096
)

// respawnFlicker finds an id that keeps being removed, and comes back where it would have been.
type respawnFlicker struct {
	shown slot.Table[showing]
	gone  map[string]departure
	// swept is when old departures were last dropped.
	swept time.Duration
}

// showing is one stay of an entity.
type showing struct {
	placed bool
	since  time.Duration
	// step is its last, which took interval seconds.
	step     event.Vec
	interval float64
	// times are the blinks in a row that have led to it, newest last.
	times [blinks]time.Duration
	count int
}

type departure struct {
	showing
	pos event.Vec
	at  time.Duration
}

var _ interface {
	movedHook
	removingHook
} = (*respawnFlicker)(nil)

func (r *respawnFlicker) clone() detector {
	return &respawnFlicker{r.shown.Clone(), maps.Clone(r.gone), r.swept}
}

func (r *respawnFlicker) removing(in *env, e *client.Entity) {
	now := in.client.Now()
	if now-r.swept > longestBlink {
		r.swept = now
		maps.DeleteFunc(r.gone, func(_ string, d departure) bool { return now-d.at > longestBlink })
	}
	if s := r.shown.Find(e.Key()); s != nil && len(r.gone) < maxDepartures {
		if r.gone == nil {
			r.gone = map[string]departure{}
		}
		r.gone[e.ID()] = departure{*s, e.Pos, now}
	}
}

func (r *respawnFlicker) moved(in *env, a *client.Arrival, m *client.Move) {
	e := m.Entity
	s := r.shown.Of(e.Key())
	if s.placed {
		if m.Kind == client.Stepped {
			s.step, s.interval = m.Step, m.Interval
		}
		return
	}
	s.placed, s.since = true, a.At
	d, returns := r.gone[e.ID()]
	if delete(r.gone, e.ID()); !returns || !d.goesOn(e.Pos, a.At) {
		return
	}
	copy(s.times[:], d.times[1:])
	s.times[blinks-1], s.count, s.step, s.interval = a.At, d.count+1, d.step, d.interval
	took := a.At - s.times[0]
	if s.count < blinks || took > blinkWindow {
		return
	}
	f := in.ledger.Raise(model.Sighting{Rule: rule.RespawnFlicker, Group: e.Type(), Entity: e.ID(), At: a.At, Packets: [3]int{a.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s was removed and came back %s in %.1f s, after %d ms the last time", e.ID(), prose.Count(blinks, "time"), took.Seconds(), (a.At - d.at).Milliseconds())
		f.Numbers = []model.Figure{{Name: "period_ms", Value: float64(took.Milliseconds()) / (blinks - 1)}}
	}
}

// goesOn is false for an id from a pool, which starts anew elsewhere, and for a flash, which is gone for longer than it is shown.
func (d *departure) goesOn(pos event.Vec, now time.Duration) bool {
	gap, way := now-d.at, pos.Sub(d.pos)
	if gap <= 0 || gap > min(longestBlink, d.at-d.since) {
		return false
	}
	if d.interval <= 0 {
		return way == event.Vec{}
	}
	return way.Dot(d.step) >= 0 && way.Len() <= blinkReach*d.step.Len()*(1+gap.Seconds()/d.interval)
}
