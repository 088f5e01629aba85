package vanilla

import (
	"fmt"
	"slices"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// maxDepartures bounds the removals that a spawn is compared with.
	maxDepartures = 64
	// An entity is in motion if its last step is at most stepTicks old: the server moves a mob every third tick.
	stepTicks = 4
	// A spawn is on an entity's way if it is within wayBlocks of it, plus wayShare of how far along it is.
	wayBlocks, wayShare = 0.25, 0.3
	// shortestShow is how long an entity must have been there to be known again under a new id. Particles are shorter.
	shortestShow = 500 * time.Millisecond
)

// movingBlinks follows the entities that are removed in mid-motion, and spawned again further along.
type movingBlinks struct {
	departures []departure
	runs       slot.Table[blinkRun]
}

// blinkRun is the blinks in a row that have led to an entity, newest last.
type blinkRun struct {
	times [blinks]time.Duration
	count int
}

type departure struct {
	blinkRun
	kind      string
	id        int32
	pos, step event.Vec
	at, shown time.Duration
	packet    int
}

func (m *movingBlinks) clone() movingBlinks {
	return movingBlinks{slices.Clone(m.departures), m.runs.Clone()}
}

func (m *movingBlinks) leave(w *env, p *event.Packet, e *client.Entity) {
	moving := e.Track.Step.Len() > visibleStep && p.At-e.Track.At <= stepTicks*w.Clock.Length
	// At the edge of its range, any server removes and spawns what walks there.
	if !moving || e.Class == client.Simulated || mayBeOutOfRange(w, e.Track.Pos) {
		return
	}
	d := departure{kind: e.Kind.Name, id: e.ID, pos: e.Track.Pos, step: e.Track.Step, at: p.At, shown: p.At - e.Born, packet: p.Number}
	if run := m.runs.Find(e.Slot); run != nil {
		d.blinkRun = *run
	}
	if len(m.departures) == maxDepartures {
		m.departures = slices.Delete(m.departures, 0, 1)
	}
	m.departures = append(m.departures, d)
}

// goesOnAs reports whether e is spawned where the entity that left would now be.
func (d *departure) goesOnAs(w *env, p *event.Packet, e *client.Entity) bool {
	ticks := float64(p.At-d.at) / float64(w.Clock.Length)
	known := d.id == e.ID || ticks <= blinkTicks && d.shown >= shortestShow
	if d.kind != e.Kind.Name || !known {
		return false
	}
	way := e.Track.Pos.Sub(d.pos)
	steps := min(max(0, way.Dot(d.step)/d.step.LenSqr()), ticks+stepTicks)
	along := d.step.Mul(steps)
	return way.Sub(along).Len() <= wayBlocks+wayShare*along.Len()
}

// arrive reports whether a spawn has raised the rule.
func (m *movingBlinks) arrive(w *env, p *event.Packet, e *client.Entity) bool {
	for len(m.departures) > 0 && p.At-m.departures[0].at > slowBlinkTicks*w.Clock.Length {
		m.departures = slices.Delete(m.departures, 0, 1)
	}
	i := slices.IndexFunc(m.departures, func(d departure) bool { return d.goesOnAs(w, p, e) })
	if i < 0 {
		return false
	}
	d, run := m.departures[i], m.runs.Of(e.Slot)
	m.departures = slices.Delete(m.departures, i, i+1)
	copy(run.times[:], d.times[1:])
	run.times[blinks-1], run.count = p.At, d.count+1
	took := p.At - run.times[0]
	if run.count < blinks || took > slowBlinkWindow {
		return false
	}
	f := raiseAs(w, true, model.Sighting{Rule: rule.RespawnFlicker, Group: e.Kind.Name, Entity: e.Key, At: p.At, Packets: [3]int{d.packet, e.SpawnPacket}})
	if f != nil {
		f.Message = fmt.Sprintf("%s was removed in mid-motion and spawned again %s in %.1f s", e.Title(), prose.Count(blinks, "time"), took.Seconds())
		f.Numbers = []model.Figure{{Name: "period_ms", Value: float64(took.Milliseconds()) / (blinks - 1)}}
	}
	return true
}
