package vanilla

import (
	"cmp"
	"fmt"
	"math"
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
	// clearSilence is the least silence, in the server's ticks, that interrupts unsteady motion. A mob is updated every 3.
	clearSilence = 6
	// longestWait is how long a stall waits for any game time at all. They are 10 s apart at 2 ticks a second.
	longestWait = 10 * time.Second
)

// stall follows the silences during which motion ran dry.
type stall struct {
	freeze
	// earlier is the longest freeze that another followed before any game time could explain it.
	earlier freeze
	// suspects counts the updates taken, and catchUps the stalls found.
	suspects, catchUps int
	// lossy is true if the last verdict was against the network.
	lossy bool
}

// freeze is one such silence. An entity that pauses looks the same at first, so it is only
// a finding once there is a culprit: updates that come in a clump, or game time that has fallen behind.
type freeze struct {
	open  bool
	quiet silence
	// The first motion ran dry at from, and the last went on at until.
	from, until time.Duration
	packets     [3]int
	entities    []string
	// dry sums the entity ticks without motion. The most for one entity is longest, for who.
	dry, longest int
	who          client.Name
	// moved is true if positions stalled, and not only transforms.
	moved bool

	// The lead is the first entity to go on. It missed some updates, and has had some too early since.
	leadID  int32
	leadOn  channel
	missed  int
	clumped int
	// after is the least that the server's lost time has been since the silence, if measured.
	after    time.Duration
	measured bool
	// known is what was clear when the silence ended.
	known blame.Evidence
	// noClump is true if early updates would prove nothing, as when other packets did come.
	noClump bool
	// paused is true if a single player had paused the game, and beat if the silence is one of a regular series.
	paused, beat bool
}

// suspect takes an update that went on with a steady motion after it had run dry.
func (s *stall) suspect(w *env, p *event.Packet, e *client.Entity, on channel, last, now *pace) {
	// The silence must account for the gap: if others were updated meanwhile, this entity just paused.
	if quiet := w.link.silence; quiet.until >= last.at && quiet.length() >= w.after(0, now.gap-2*last.gap-1) {
		s.add(w, p, e, on, last, quiet)
	}
}

// interrupted takes any other update of a moving entity that is its first since a silence.
func (s *stall) interrupted(w *env, p *event.Packet, e *client.Entity, on channel, last, now *pace) {
	tick := w.Clock.Length
	serverTick := tick
	if tps := w.server.tps(); w.server.slow && tps.Value > 0 {
		serverTick = time.Duration(float64(time.Second) / tps.Value)
	}
	// Updates were coming about as fast as they are played, and only the silence kept the next one.
	usual := time.Duration(2*last.cover+1) * serverTick
	gap := ticksBetween(w, last.at, p.At)
	unusual := gap-max(last.cover, last.gap) >= max(visibleFreeze, last.gap/2)
	if w.after(0, last.gap) > usual || !unusual {
		return
	}
	fits := func(quiet silence) bool {
		spanned := last.at <= quiet.from && quiet.from-last.at <= usual
		return spanned && p.At-quiet.until <= max(usual, quiet.length()) && quiet.length() >= clearSilence*serverTick
	}
	// Mobs are sent at fixed intervals, but a plugin may send a few frames at once when it starts an animation.
	wasOpen := s.open && s.quiet.until > last.at
	switch motion := w.link.motion[moverOf(e)].silence; {
	case s.open && fits(s.quiet):
		s.add(w, p, e, on, last, s.quiet)
	case fits(w.link.silence):
		s.add(w, p, e, on, last, w.link.silence)
	case fits(motion):
		s.add(w, p, e, on, last, motion)
	default:
		return
	}
	now.gap, s.noClump = last.gap, s.noClump || !wasOpen && e.IsDecoration()
}

func ticksBetween(w *env, from, until time.Duration) int {
	return int(math.Round(float64(until-from) / float64(w.Clock.Length)))
}

// add counts an entity as frozen by a silence.
func (s *stall) add(w *env, p *event.Packet, e *client.Entity, on channel, last *pace, quiet silence) {
	s.suspects++
	gap, ranDry := ticksBetween(w, last.at, p.At), w.after(last.at, last.cover)
	if s.open && (s.quiet.until <= quiet.from || quiet.until <= s.quiet.from) {
		s.makeRoom(w, quiet)
	}
	if !s.open {
		linkChanged := w.ledger.Link.Explains(quiet.from, quiet.until, w.after(0, gap-last.gap))
		s.freeze = freeze{
			open: true, quiet: quiet, from: ranDry, packets: [3]int{last.packet, p.Number},
			leadID: e.ID, leadOn: on, missed: gap/cmp.Or(last.gap, last.cover) - 1,
			known:   blame.LinkChanged.If(linkChanged) | blame.TimedByGame.If(w.Options.ReplayMod && w.link.ranUntil != quiet.until),
			noClump: quiet != w.link.silence, paused: w.link.pausedAt > quiet.from, beat: w.link.hasBeat(w.Clock.Length),
		}
		s.measure(w.server.last.at, w.server.lost)
	}
	dry := gap - last.cover
	if dry > s.longest {
		s.longest, s.who = dry, e.Name()
	}
	s.from, s.until = min(s.from, ranDry), p.At
	s.dry, s.moved = s.dry+dry, s.moved || on == positions
	if len(s.entities) < maxStalled {
		s.entities = append(s.entities, e.Key)
	}
}

// makeRoom closes the open freeze, because another silence has ended.
func (s *stall) makeRoom(w *env, next silence) {
	undecided := !s.measured && !s.lossy && s.verdict() == blame.None
	if undecided && (!s.earlier.open || s.longest > s.earlier.longest) {
		s.earlier, s.freeze = s.freeze, s.earlier
	}
	// A game time that the next stall has held up says nothing of this one, and a lossy link holds up any.
	s.after, s.measured = min(s.after, next.lost), s.measured && !s.lossy
	s.judge(w, &s.freeze)
}

// inClump reports whether an update is part of the clump after the silence.
func (s *stall) inClump(e *client.Entity, on channel, p *event.Packet, last *pace) bool {
	if last.at < s.quiet.until || p.At-last.at > time.Duration(max(1, last.gap))*client.NormalTick/2 {
		return false
	}
	if e.ID == s.leadID && on == s.leadOn {
		s.clumped++
	}
	return true
}

// measure takes a reading of the server's lost time.
func (s *freeze) measure(at, lost time.Duration) {
	if at >= s.quiet.until && (!s.measured || lost < s.after) {
		s.after, s.measured = lost, true
	}
}

// due reports whether a game time from after the stall has come, or has been waited for long enough.
func (s *freeze) due(w *env) bool {
	if !s.open {
		return false
	}
	since := w.Clock.Last - s.quiet.until
	if _, hasClock := w.server.interval(); hasClock && !s.measured && s.verdict() == blame.None {
		return since >= longestWait
	}
	answered := since >= verdictAfter && w.server.last.at > s.quiet.until+verdictAfter/4
	return answered || since >= 2*verdictAfter
}

func (s *stall) judgeDue(w *env) {
	if s.earlier.due(w) {
		heldUp := s.lossy || s.open && s.clump() // and so was the game time
		s.earlier.measured = s.earlier.measured && !heldUp
		s.judge(w, &s.earlier)
	}
	if s.due(w) {
		s.judge(w, &s.freeze)
	}
}

func (s *freeze) clump() bool {
	return !s.noClump && blame.MadeUp(float64(s.missed), float64(s.clumped))
}

// verdict is that on the evidence besides the game time.
func (s *freeze) verdict() blame.Verdict { return blame.Decide(s.evidence()) }

func (s *freeze) evidence() blame.Evidence { return s.known | blame.Clump.If(s.clump()) }

func (s *stall) judge(w *env, z *freeze) {
	if !z.open {
		return
	}
	z.open = false
	frozen := w.after(0, z.longest)
	// Entities that were between two updates stood for longer than the server did.
	behind := z.measured && blame.LostInStall(z.after-z.quiet.lost, min(frozen, z.quiet.length()))
	verdict := blame.Decide(z.evidence() | blame.ServerBehind.If(behind))
	if z.paused {
		verdict = blame.Rest
	} else if !verdict.IsFault() {
		return
	}
	// An animation that catches up once is a slow viewer, not a fault.
	slowViewer := z.clump() && !z.moved && s.catchUps == 0
	w.ledger.Counters.Starved += z.dry
	if verdict.IsFault() {
		s.lossy = z.clump()
		if verdict != blame.Link {
			s.catchUps++
		}
		if !slowViewer && !verdict.Doubtful() {
			w.ledger.Counters.StarvedMoving += z.dry
		}
	}
	f := w.raiseUntil(model.Sighting{
		Rule: rule.Starved, Group: verdict.Blame(), Entity: z.who.Key, Others: z.entities, At: z.from, Size: float64(z.longest), Packets: z.packets,
	}, z.until)
	w.grade(rule.Starved, verdict.Blame(), verdict.Warns() && !slowViewer)
	if f != nil {
		z.describe(f, verdict, frozen)
	}
	// The beat only shows after the first few stalls.
	if latest := w.ledger.Amend(rule.Starved, verdict.Blame()); latest != nil && z.beat && verdict == blame.Network {
		latest.Fix = fixNoDelay
	}
}

func (s *freeze) describe(f *model.Finding, verdict blame.Verdict, frozen time.Duration) {
	cause, fix := s.explain(verdict)
	f.Blame, f.Fix = verdict.Blame(), fix
	f.Message = fmt.Sprintf("%s froze for %d ms: %s", s.who, frozen.Milliseconds(), cause)
	f.Numbers = []model.Figure{{Name: "frozen_ms", Value: float64(frozen.Milliseconds())}, {Name: "entities", Value: float64(len(s.entities))}}
}

func (s *freeze) explain(verdict blame.Verdict) (cause, fix string) {
	switch verdict {
	case blame.Rest:
		return "the player had paused the game", "Nothing in the game is at fault."
	case blame.Server:
		return fmt.Sprintf("the server stalled, and its game time fell %d ms behind", (s.after - s.quiet.lost).Milliseconds()), fixSlowServer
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
	s.entities, s.earlier.entities = slices.Clone(s.entities), slices.Clone(s.earlier.entities)
	return s
}
