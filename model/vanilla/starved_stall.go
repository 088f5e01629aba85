package vanilla

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/blame"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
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
	// linkChanged is true if the silence comes from a longer simulated lag.
	linkChanged bool
}

// suspect takes an update that went on with a motion after it had run dry.
func (s *stall) suspect(w *env, p *event.Packet, e *client.Entity, on channel, last, now *pace) {
	quiet, tick := w.link.silence, w.Clock.Length
	// The silence must account for the gap: if others were updated meanwhile, this entity just paused.
	if quiet.until < last.at || quiet.until-quiet.from < time.Duration(now.gap-2*last.gap-1)*tick {
		return
	}
	if s.open && s.until != quiet.until {
		// A game time that this stall has held up says nothing of the last, and a lossy link holds up any.
		s.after, s.measured = min(s.after, quiet.lost), s.measured && !s.lossy
		s.judge(w)
	}
	if !s.open {
		*s = stall{
			open: true, from: last.at + time.Duration(last.cover)*tick, until: quiet.until, packets: [3]int{last.packet, p.Number},
			leadID: e.ID, leadOn: on, missed: now.gap/cmp.Or(last.gap, last.cover) - 1, lost: quiet.lost, catchUps: s.catchUps, lossy: s.lossy,
			linkChanged: w.ledger.Link.Explains(quiet.from, quiet.until, time.Duration(now.gap-last.gap)*tick),
		}
		s.measure(w.server.last.at, w.server.lost)
	}
	dry := now.gap - last.cover
	s.dry, s.longest, s.moved = s.dry+dry, max(s.longest, dry), s.moved || on == positions
	if len(s.entities) < maxStalled {
		s.entities = append(s.entities, e.Key)
	}
}

// inClump reports whether an update is part of the clump after the silence.
func (s *stall) inClump(e *client.Entity, on channel, p *event.Packet, last *pace) bool {
	if last.at < s.until || p.At-last.at > time.Duration(max(1, last.gap))*client.NormalTick/2 {
		return false
	}
	if e.ID == s.leadID && on == s.leadOn {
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

// due reports whether a game time from after the stall has come, or has been waited for long enough.
func (s *stall) due(w *env) bool {
	since := w.Clock.Last - s.until
	answered := since >= verdictAfter && w.server.last.at > s.until+verdictAfter/4
	return s.open && (answered || since >= 2*verdictAfter)
}

func (s *stall) judge(w *env) {
	if !s.open {
		return
	}
	s.open = false
	frozen, lost := time.Duration(s.longest)*w.Clock.Length, s.after-s.lost
	clump := blame.MadeUp(float64(s.missed), float64(s.clumped))
	verdict := blame.Decide(blame.LinkChanged.If(s.linkChanged) | blame.Clump.If(clump) | blame.TimedByGame.If(w.Options.ReplayMod) |
		blame.ServerBehind.If(s.measured && blame.LostInStall(lost, frozen)))
	if !verdict.IsFault() {
		return
	}
	w.ledger.Counters.Starved += s.dry
	s.lossy = clump
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: verdict.Blame(), Entity: s.entities[0], Others: s.entities[1:], At: s.from, Size: float64(s.longest), Packets: s.packets,
	})
	if verdict != blame.Link {
		s.catchUps++
	}
	// An animation that catches up once is a slow viewer, not a fault.
	slowViewer := clump && !s.moved && s.catchUps == 1
	severity := rule.Warning
	if slowViewer || !verdict.Warns() {
		severity = rule.Info
	}
	if !slowViewer && !verdict.Doubtful() {
		w.ledger.Counters.StarvedMoving += s.dry
	}
	if amended := w.ledger.Amend(rule.Starved, verdict.Blame()); amended != nil {
		amended.Severity = severity
	}
	if f == nil {
		return
	}
	cause, fix := s.explain(verdict)
	f.Blame, f.Fix = verdict.Blame(), fix
	f.Message = fmt.Sprintf("motion froze for %d ms: %s", frozen.Milliseconds(), cause)
	f.Numbers = []model.Figure{{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "entities", Value: float64(len(s.entities))}}
}

func (s *stall) explain(verdict blame.Verdict) (cause, fix string) {
	switch verdict {
	case blame.Server:
		return fmt.Sprintf("the server stalled, and its game time fell %d ms behind", (s.after - s.lost).Milliseconds()), fixSlowServer
	case blame.Link:
		return "ticktap's simulated lag was raised", blame.LinkFix
	case blame.NetworkOrRecorder:
		return fmt.Sprintf("the network or the recording game itself held up %d updates, which then came at once", s.clumped+1),
			"Record with 'ticktap mc' to tell a slow link from a slow frame."
	}
	return fmt.Sprintf("the network held up %d updates, which then came at once", s.clumped+1),
		"The client has no jitter buffer. Steady the link; on displays, a longer duration rides out short stalls."
}

func (s stall) clone() stall {
	s.entities = slices.Clone(s.entities)
	return s
}
