package vanilla

import (
	"math"
	"strconv"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// This file holds what the display rules share.

// judgeUpdate runs the rules on what a tick did to a display.
func (w *World) judgeUpdate(e *entity, u *update) {
	d := e.display
	w.checkLateGlide(e, &u.lateGlide)
	if !(d.values.viewRange > 0) {
		return
	}
	w.checkCulling(e, u)
	if !d.knows(event.FieldDuration) {
		return
	}
	if !w.checkLostPose(e, u) {
		w.watchLateJoin(e, u)
	}
	// What couldn't be read may have made the update whole, and a part that was hidden had no pose to keep.
	if u.spawn || u.partial && !u.set.Has(event.FieldContent) || u.changed.Has(event.FieldViewRange) && !u.changed.Has(transformFields) {
		return
	}
	if !w.checkRetimed(e, u) {
		w.checkReplay(e, u)
		w.checkMissingStart(e, u)
	}
	w.checkBlendRestart(e, u)
	w.checkDesync(e, u)
	if u.blends(&d.blend) {
		w.displays.started = append(w.displays.started, e)
	}
}

// doubtTicks is how long a finding waits for a packet that would explain it.
const doubtTicks = 5

// doubt is a finding that waits. It is about the culling box if it has an extent, and else a late join.
type doubt struct {
	entity *entity
	due    int64
	extent extent
}

func (w *World) addDoubt(e *entity, x extent) {
	w.displays.doubts = append(w.displays.doubts, doubt{e, w.clock.count + doubtTicks, x})
}

// settleDoubts judges those that are due by the given tick. They are in order.
func (w *World) settleDoubts(tick int64) {
	doubts, n := w.displays.doubts, 0
	for ; n < len(doubts) && doubts[n].due <= tick; n++ {
		switch d := &doubts[n]; {
		case d.entity.gone:
		case d.extent != extent{}:
			w.settleCulling(d.entity, d.extent)
		default:
			w.settleLateJoin(d.entity)
		}
	}
	if n > 0 {
		left := copy(doubts, doubts[n:])
		clear(doubts[left:])
		w.displays.doubts = doubts[:left]
	}
}

func (w *World) endDisplays() { w.settleDoubts(math.MaxInt64) }

const (
	// maxSites bounds the places whose findings are kept apart. A fault that is
	// all over the map has one cause, and mustn't bury the other findings.
	maxSites = 8
	// siteReach is the widest gap, in blocks, between the parts of one model.
	siteReach = 4
	// siteLapse is how long a site outlives its last fault: as long as a finding's episode does.
	siteLapse = 10 * time.Second
)

// variant tells apart the ways in which one rule can be broken.
type variant uint8

const (
	mainVariant variant = iota
	secondVariant
	thirdVariant
	variants
)

// site is a cluster of faulty displays, which is taken to be one model.
type site struct {
	// serial is 0 for a free slot.
	serial    int
	low, high event.Vec
	seen      time.Duration
	groups    [variants]string
}

type sites struct {
	slots  [maxSites]site
	serial int
}

func (s *site) distance(pos event.Vec) float64 {
	var outside event.Vec
	for i := range pos {
		outside[i] = max(0, s.low[i]-pos[i], pos[i]-s.high[i])
	}
	return outside.Len()
}

// of returns the site of a display, which keeps it wherever it goes.
func (s *sites) of(e *entity, now time.Duration) *site {
	pos := e.root().destination().pos
	var nearest, free *site
	for i := range s.slots {
		switch slot := &s.slots[i]; {
		case slot.serial == 0 || now-slot.seen > siteLapse:
			free = slot
		case slot.serial == e.display.site:
			return slot
		case nearest == nil || slot.distance(pos) < nearest.distance(pos):
			nearest = slot
		}
	}
	if nearest == nil || free != nil && nearest.distance(pos) > siteReach {
		s.serial++
		nearest, *free = free, site{serial: s.serial, low: pos, high: pos}
		for v := range free.groups {
			free.groups[v] = strconv.Itoa(s.serial*len(free.groups) + v)
		}
	}
	for i := range pos {
		nearest.low[i], nearest.high[i] = min(nearest.low[i], pos[i]), max(nearest.high[i], pos[i])
	}
	e.display.site = nearest.serial
	return nearest
}

// raiseAt is [model.Ledger.Raise] for a fault of e, grouped with the like in the displays around it.
func (w *World) raiseAt(e *entity, v variant, s model.Sighting) *model.Finding {
	site := w.displays.sites.of(e, w.clock.last)
	site.seen = w.clock.last
	s.Entity, s.Group = e.key, site.groups[v]
	return w.ledger.Raise(s)
}

const (
	// A link is busy if packets came in busyTicks of the busyWindow ticks before a silence.
	busyTicks, busyWindow = 4, 8
	// clumpTicks is how long after a stall its packets take to come.
	clumpTicks = 2
)

// link tells a stall from a server that had nothing to say.
type link struct {
	// heard has the last packet of each of the latest ticks that had any, newest last.
	heard [busyTicks]time.Duration
	// wasBusy is the verdict on the silence that ended at judged.
	judged  time.Duration
	wasBusy bool
	// stalled is true in the ticks that take what a stall held up.
	stalled bool
}

func (l *link) tick(w *World) {
	s := &w.silence
	if s.until != l.judged {
		l.judged, l.wasBusy = s.until, l.heard[0] > 0 && s.from-l.heard[0] <= busyWindow*w.clock.length
	}
	if s.lastHeard != l.heard[busyTicks-1] {
		copy(l.heard[:], l.heard[1:])
		l.heard[busyTicks-1] = s.lastHeard
	}
	l.stalled = l.wasBusy && s.lastHeard-s.until <= clumpTicks*w.clock.length
}
