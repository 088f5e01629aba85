package vanilla

import (
	"time"

	"ticktap/model/internal/slot"
	"ticktap/model/vanilla/internal/client"
)

const (
	// A link is busy if packets came in busyTicks of the busyWindow ticks before a silence.
	busyTicks, busyWindow = 4, 8
	// clumpTicks is how long after a stall its packets take to come.
	clumpTicks = 2
)

// silence is a gap in the server's packets that is long enough to show.
type silence struct {
	from, until time.Duration
	// lost is the time that the server had lost before it.
	lost time.Duration
}

// link follows the arrival of the server's packets, and tells a stall from a server that had nothing to say.
type link struct {
	lastHeard time.Duration
	// silence is the latest.
	silence silence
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
func (l *link) hear(at, tick, lost time.Duration) {
	if at-l.lastHeard >= visibleFreeze*tick {
		l.silence = silence{l.lastHeard, at, lost}
	}
	l.lastHeard = at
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
