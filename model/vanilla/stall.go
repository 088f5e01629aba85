package vanilla

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// verdictAfter leaves time for a game time that was sent after the stall. They come every second.
	verdictAfter = 1200 * time.Millisecond
	// maxStalled bounds the entities listed for one stall.
	maxStalled = 2000
)

// stall is a silence during which motion ran dry. An entity that pauses looks
// the same at first, so it is only a finding once there is a culprit: updates
// that come in a clump, or game time that has fallen behind.
type stall struct {
	open bool
	// The silence ended at until, and the first motion ran dry at from.
	from, until time.Duration
	packets     [3]int
	entities    []string
	// dry sums the entity ticks without motion, and longest is the most for one entity.
	dry, longest int
	// moved is true if positions stalled, and not only transforms.
	moved bool

	// The lead is the first entity to go on. It missed some updates, and has had some too early since.
	leadID  int32
	leadOn  channel
	missed  int
	clumped int
	// lost is the server's lost time before the silence, and after the least that it has been since, if measured.
	lost, after time.Duration
	measured    bool
	// catchUps counts the clumps of transforms so far.
	catchUps int
	// lossy is true if the last verdict was against the network.
	lossy bool
}

// silence is the last long gap in the server's packets.
type silence struct {
	lastHeard   time.Duration
	from, until time.Duration
	lost        time.Duration
}

// heard notes a packet from the server, before it is applied.
func (w *World) heard(p *event.Packet) {
	s := &w.silence
	if p.At-s.lastHeard >= visibleFreeze*w.clock.length {
		s.from, s.until, s.lost = s.lastHeard, p.At, w.server.lost
	}
	s.lastHeard = p.At
}

// suspectStall takes an update that went on with a motion after it had run dry.
func (w *World) suspectStall(p *event.Packet, e *entity, on channel, last, now *pace) {
	quiet, tick := w.silence, w.clock.length
	// The silence must account for the gap: if others were updated meanwhile, this entity just paused.
	if quiet.until < last.at || quiet.until-quiet.from < time.Duration(now.gap-2*last.gap-1)*tick {
		return
	}
	s := &w.stall
	if s.open && s.until != quiet.until {
		// A game time that this stall has held up says nothing of the last, and a lossy link holds up any.
		s.after, s.measured = min(s.after, quiet.lost), s.measured && !s.lossy
		w.judgeStall()
	}
	if !s.open {
		*s = stall{
			open: true, from: last.at + time.Duration(last.cover)*tick, until: quiet.until, packets: [3]int{last.packet, p.Number},
			leadID: e.id, leadOn: on, missed: now.gap/cmp.Or(last.gap, last.cover) - 1, lost: quiet.lost, catchUps: s.catchUps, lossy: s.lossy,
		}
		s.measure(w.server.last.at, w.server.lost)
	}
	dry := now.gap - last.cover
	s.dry, s.longest, s.moved = s.dry+dry, max(s.longest, dry), s.moved || on == positions
	if len(s.entities) < maxStalled {
		s.entities = append(s.entities, e.key)
	}
}

// witness reports whether an update is part of the clump after the silence.
func (s *stall) witness(e *entity, on channel, p *event.Packet, last *pace) bool {
	if last.at < s.until || p.At-last.at > time.Duration(max(1, last.gap))*normalTick/2 {
		return false
	}
	if e.id == s.leadID && on == s.leadOn {
		s.clumped++
	}
	return true
}

// measure takes a reading of the server's lost time.
func (s *stall) measure(at, lost time.Duration) {
	if at >= s.until && (!s.measured || lost < s.after) {
		s.after, s.measured = lost, true
	}
}

func (w *World) tickStall() {
	s := &w.stall
	if since := w.clock.last - s.until; s.open && since >= verdictAfter && (w.server.last.at > s.until+verdictAfter/4 || since >= 2*verdictAfter) {
		w.judgeStall()
	}
}

func (w *World) judgeStall() {
	s := &w.stall
	if !s.open {
		return
	}
	s.open = false
	frozen, lost := time.Duration(s.longest)*w.clock.length, s.after-s.lost
	clump := s.clumped > 0 && 2*s.clumped >= s.missed
	var blame, cause, fix string
	switch {
	case !clump && s.measured && lost >= frozen/2:
		blame, fix = "server", fixSlowServer
		cause = fmt.Sprintf("the server stalled, and its game time fell %d ms behind", lost.Milliseconds())
	case clump && w.options.ReplayMod:
		// The mod stamps packets as the game takes them, so a hitch of the game's own looks the same.
		blame, fix = "network", "Record with 'ticktap mc' to tell a slow link from a slow frame."
		cause = fmt.Sprintf("the network or the recording game itself held up %d updates, which then came at once", s.clumped+1)
	case clump:
		blame, fix = "network", "The client has no jitter buffer. Steady the link; on displays, a longer duration rides out short stalls."
		cause = fmt.Sprintf("the network held up %d updates, which then came at once", s.clumped+1)
	default:
		return
	}
	w.ledger.Counters.Starved += s.dry
	s.lossy = clump
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: blame, Entity: s.entities[0], Others: s.entities[1:], At: s.from, Size: float64(s.longest), Packets: s.packets,
	})
	severity := rule.Warning
	// An animation that catches up once is a slow viewer, not a fault. Nor is a doubtful hitch.
	if s.catchUps++; blame == "network" && (!s.moved && s.catchUps == 1 || w.options.ReplayMod) {
		severity = rule.Info
	}
	if amended := w.ledger.Amend(rule.Starved, blame); amended != nil {
		amended.Severity = severity
	}
	if f == nil {
		return
	}
	f.Blame, f.Fix = blame, fix
	f.Message = fmt.Sprintf("motion froze for %d ms: %s", frozen.Milliseconds(), cause)
	f.Numbers = []model.Figure{{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "entities", Value: float64(len(s.entities))}}
}

func (s stall) clone() stall {
	s.entities = slices.Clone(s.entities)
	return s
}
