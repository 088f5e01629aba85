package vanilla

import (
	"time"

	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/vanilla/internal/client"
)

const (
	// A link is busy if packets came in busyTicks of the busyWindow ticks before a silence.
	busyTicks, busyWindow = 4, 8
	// clumpTicks is how long after a stall its packets take to come.
	clumpTicks = 2
	// frameTicks is the most ticks that a client runs in one frame.
	frameTicks = 10
	// A link has a beat after beatRun silences in a row of one length, with only a clump between them.
	beatRun = 3
	// longestBeat is a delayed acknowledgement, 200 ms, and the wait for a tick. Nagle's algorithm holds nothing for longer.
	longestBeat = 260 * time.Millisecond
)

// silence is a gap in the server's packets that is long enough to show.
type silence struct {
	from, until time.Duration
	// lost is the time that the server had lost before it.
	lost time.Duration
}

func (s silence) length() time.Duration { return s.until - s.from }

// arrivals follows some of the server's packets.
type arrivals struct {
	lastHeard time.Duration
	// silence is the latest.
	silence silence
}

// hear notes a packet, and reports whether it ends a silence.
func (a *arrivals) hear(at, tick, lost time.Duration) bool {
	ends := at-a.lastHeard >= visibleFreeze*tick
	if ends {
		a.silence = silence{a.lastHeard, at, lost}
	}
	a.lastHeard = at
	return ends
}

// mover is who moves an entity. A plugin may move its decorations from a thread of its own, which goes on in a stall.
type mover uint8

const (
	mobs mover = iota
	decorations
	movers
)

func moverOf(e *client.Entity) mover {
	if e.IsDecoration() {
		return decorations
	}
	return mobs
}

// link follows the arrival of the server's packets, and tells a stall from a server that had nothing to say.
type link struct {
	arrivals
	// motion follows only the updates of motion. Chunks, chat and a proxy's packets can come while no tick runs.
	motion [movers]arrivals
	// beats counts the silences in a row that were like the one before.
	beats int
	// ownTicks counts the ticks of a recording game since the server's last packet.
	ownTicks int
	// pausedAt is when that game last went on after a pause. ranUntil ends the last silence that it ticked through.
	pausedAt, ranUntil time.Duration
	// heard has the last packet of each of the latest ticks that had any, newest last.
	heard [busyTicks]time.Duration
	// wasBusy is the verdict on the silence that ended at judged.
	judged  time.Duration
	wasBusy bool
	// stalled is true in the ticks that take what a stall held up.
	stalled bool
	// heldUp is true for the displays whose blend began in such a tick.
	heldUp slot.Table[bool]
}

func (l link) clone() link {
	l.heldUp = l.heldUp.Clone()
	return l
}

// hear notes a packet from the server, before it is applied.
func (w *env) hear(p *event.Packet) {
	l, tick := &w.link, w.Clock.Length
	if w.MadeUp(p) {
		if _, ok := p.Events[0].(*event.Move); ok {
			l.ownTicks++
		}
		return
	}
	if l.ownTicks > frameTicks && l.gamePaused(p.At, tick) {
		l.pausedAt = p.At
		w.server.forget()
	}
	if before := l.silence; l.hear(p.At, tick, w.server.lost) {
		l.countBeat(before, tick)
		if w.after(l.silence.from, 2*l.ownTicks) >= p.At {
			l.ranUntil = p.At
		}
	}
	l.ownTicks = 0
}

// gamePaused reports whether a single player has paused since the server's last packet.
// ReplayMod then nearly stops its clock, but goes on writing a move for each tick.
func (l *link) gamePaused(now, tick time.Duration) bool {
	return l.ownTicks > frameTicks+2*int((now-l.lastHeard)/tick)
}

func (l *link) countBeat(before silence, tick time.Duration) {
	length := l.silence.length()
	alike := (length-before.length()).Abs() <= tick && length <= longestBeat
	if l.beats++; !alike || l.silence.from-before.until >= tick {
		l.beats = 0
	}
}

// hasBeat reports whether the packets have been coming in clumps at even, short intervals.
func (l *link) hasBeat(tick time.Duration) bool {
	return l.beats >= beatRun && l.lastHeard-l.silence.until < tick
}

// hearMotion notes an update of an entity's place or transform.
func (w *env) hearMotion(p *event.Packet, e *client.Entity) {
	if !e.Steered && e != w.Self {
		w.link.motion[moverOf(e)].hear(p.At, w.Clock.Length, w.server.lost)
	}
}

func (l *link) tick(length time.Duration) {
	s := &l.silence
	if s.until != l.judged {
		l.judged, l.wasBusy = s.until, l.heard[0] > 0 && s.from-l.heard[0] <= busyWindow*length
	}
	if l.lastHeard != l.heard[busyTicks-1] {
		copy(l.heard[:], l.heard[1:])
		l.heard[busyTicks-1] = l.lastHeard
	}
	l.stalled = l.wasBusy && l.lastHeard-s.until <= clumpTicks*length
}

// takeBlend notes a display's update, and reports whether the blend before it had been held up.
func (l *link) takeBlend(e *client.Entity, startsBlend bool) (oldHeldUp bool) {
	heldUp := l.heldUp.Of(e.Slot)
	if oldHeldUp = *heldUp; startsBlend {
		*heldUp = l.stalled
	}
	return oldHeldUp
}
