package vanilla

import (
	"fmt"
	"maps"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	blinkTicks  = 5
	blinks      = 3
	blinkWindow = 10 * time.Second
	// maxSpots bounds the places watched at once.
	maxSpots = 20_000
	// spotGrid is the number of places to a block, on each axis.
	spotGrid = 4
)

// spot is a type of entity in a place.
type spot struct {
	kind    string
	x, y, z int32
}

func spotOf(kind *event.EntityType, pos event.Vec) spot {
	grid := func(v float64) int32 { return int32(math.Round(v * spotGrid)) }
	return spot{kind.Name, grid(pos[0]), grid(pos[1]), grid(pos[2])}
}

// blinking is the recent history of a spot.
type blinking struct {
	// packet is the last removal, or 0.
	packet           int
	removed, spawned time.Duration
	// newest is the last decoration to be spawned here, and elder the last from an earlier tick.
	newest, elder entityRef
	// times are the last blinks, newest last.
	times [blinks]time.Duration
	count int
}

// noteRemoval remembers where an entity went away. Items and projectiles come and go in one place by nature.
func (w *World) noteRemoval(p *event.Packet, e *entity) {
	if e.class == simulated || e == w.self || len(w.spots) >= maxSpots {
		return
	}
	at := spotOf(e.kind, e.track.Pos)
	b := w.spots[at]
	next := w.successor(e, b.newest)
	// A successor that came in this same tick hasn't been drawn yet, so only an earlier one fills the place.
	if w.successor(e, b.elder) != nil || next != nil && !w.together(next.born, p.At) {
		return
	}
	b.removed, b.packet = p.At, p.Number
	if w.spots[at] = b; next != nil {
		w.checkFlicker(p, next)
	}
}

// successor returns the entity, if it is still there and came after e.
func (w *World) successor(e *entity, ref entityRef) *entity {
	if next := w.byID[ref.id]; ref.ok && next != nil && next.born > e.born && !w.together(e.born, next.born) {
		return next
	}
	return nil
}

func (w *World) noteSpawn(p *event.Packet, e *entity) {
	if at := spotOf(e.kind, e.track.Pos); e.isDecoration() && len(w.spots) < maxSpots {
		b := w.spots[at]
		if !w.together(b.spawned, p.At) {
			b.elder = b.newest
		}
		b.newest, b.spawned = entityRef{e.id, true}, p.At
		w.spots[at] = b
	}
	w.checkFlicker(p, e)
}

func (w *World) checkFlicker(p *event.Packet, e *entity) {
	at := spotOf(e.kind, e.track.Pos)
	b := w.spots[at]
	if b.packet == 0 || p.At-b.removed > blinkTicks*w.clock.length {
		return
	}
	// The parts of one model blink together, and once.
	if b.count == 0 || b.removed > b.times[blinks-1] && p.At-b.times[blinks-1] >= w.clock.length/2 {
		copy(b.times[:], b.times[1:])
		b.times[blinks-1], b.count = p.At, b.count+1
		w.spots[at] = b
	}
	took := p.At - b.times[0]
	if b.count < blinks || took > blinkWindow {
		return
	}
	f := w.ledger.Raise(model.Sighting{Rule: rule.RespawnFlicker, Group: e.kind.Name, Entity: e.key, At: p.At, Packets: [3]int{b.packet, e.spawnPacket}})
	if f != nil {
		pos := e.track.Pos
		f.Message = fmt.Sprintf("a %s at %.1f %.1f %.1f was removed and spawned again %d times in %.1f s", e.kind.Name, pos[0], pos[1], pos[2], blinks, took.Seconds())
		f.Numbers = []model.Figure{{Name: "period_ms", Value: float64(took.Milliseconds()) / (blinks - 1)}}
	}
}

func (w *World) tickSpots() {
	if w.clock.count%normalRate == 0 {
		maps.DeleteFunc(w.spots, func(_ spot, b blinking) bool { return w.clock.last-max(b.removed, b.spawned) > blinkWindow })
	}
}
