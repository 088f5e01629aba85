package snapshot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/internal/blame"
	"ticktap/model/internal/seen"
	"ticktap/model/rule"
)

const (
	// framesDue is how long a stall waits for its frames. A client that has been silent for framesGone reports no more.
	framesDue, framesGone = 2 * time.Second, 10 * time.Second
	// maxHeld bounds the stalls that wait. A sparse stream has one for each entity.
	maxHeld = 4096
	// stopDoubt is how much earlier or later than the model a real client may run out of motion.
	stopDoubt = 200 * time.Millisecond
	// A freeze shows in frames if it lasts surelyShown times their gap: one step then has little of the motion.
	surelyShown = 1.5
	// A freeze is seen if mostStopped times as many entities stop as go on. Some stop by their own will.
	mostStopped = 2
	// stalledShare of a silence must lie in slow frames for the client to be a suspect.
	stalledShare = 0.7
)

// heldStall is a stall that has been judged on the model, and waits for the real client's frames.
type heldStall struct {
	stall
	verdict blame.Verdict
	// regularClumps is for the advice. prolongs is true if it only comes from the stall before.
	regularClumps, prolongs bool
}

// heldStalls are in order of their verdicts.
type heldStalls struct {
	list []heldStall
	// last is the final verdict on the latest stall that was reported.
	last blame.Verdict
}

func (h heldStalls) clone() heldStalls {
	h.list = slices.Clone(h.list)
	for i := range h.list {
		h.list[i].entities = slices.Clone(h.list[i].entities)
	}
	return h
}

// hold keeps a stall until the frames of its time have come, if the client reports any.
func (in *env) hold(s heldStall) {
	if last, found := in.seen.Last(); !found || s.at-last > framesGone || len(in.held.list) >= maxHeld {
		s.finish(in)
		return
	}
	s.entities = slices.Clone(s.entities)
	in.held.list = append(in.held.list, s)
}

// release reports the stalls that need wait no longer, or all of them.
func (in *env) release(all bool) {
	last, _ := in.seen.Last()
	for len(in.held.list) > 0 {
		s := in.held.list[0]
		if waits := last < s.until+stopDoubt && in.client.Now() < s.until+framesDue; waits && !all {
			return
		}
		in.held.list = in.held.list[1:]
		s.finish(in)
	}
}

func (s *heldStall) finish(in *env) {
	silence := seen.Span{From: s.arrived - seconds(s.gap.ArrivalGap), Until: s.arrived}
	stalled := s.facts&blame.Steady == 0 && in.seen.Stalled(silence).Seconds() > stalledShare*s.gap.ArrivalGap
	switch {
	case s.prolongs && in.held.last == blame.Client:
		s.verdict = blame.Client
	case !s.prolongs && stalled:
		s.verdict = blame.Decide(s.facts | blame.SlowFrame)
	}
	in.held.last = s.verdict
	stood, refuted := s.shown(in)
	switch {
	case s.verdict == blame.Client:
		if !s.prolongs {
			s.count(in, s.verdict)
			reportSlowFrame(in, silence, s.entities, s.packets)
		}
	case refuted:
		s.reportRefuted(in)
	case s.prolongs && stood == 0:
		s.extend(in, s.verdict)
	default:
		s.raise(in, s.verdict, s.regularClumps, stood)
	}
}

// shown returns for how long most of the stall's entities were seen to stand, or whether most were seen to keep moving.
func (s *stall) shown(in *env) (stood time.Duration, refuted bool) {
	frozen := frozenFor(in.client, &s.cover, s.dry)
	during := seen.Span{From: s.at, Until: s.until}
	coarsest := in.seen.Coarsest(during)
	around := seen.Span{From: s.at - stopDoubt - coarsest, Until: s.until + stopDoubt}
	stopped, moved := 0, 0
	for _, id := range s.entities {
		e := in.client.ByID(id)
		if e == nil {
			continue
		}
		t := in.seen.Track(e.Key())
		if t == nil || !t.Covers(during) || t.Predicted { // a predicted player moves on in any stall
			continue
		}
		if longest, rested := t.Stood(around); longest > 0 {
			stopped, stood = stopped+1, max(stood, longest)
		} else if !rested {
			moved++
		}
	}
	if stopped > mostStopped*moved {
		return stood, false
	}
	return 0, moved > stopped && frozen.Seconds() >= surelyShown*coarsest.Seconds()
}

// reportRefuted notes a stall that the real client got over. The player saw no freeze, so nothing is counted.
func (s *heldStall) reportRefuted(in *env) {
	f := in.ledger.Raise(model.Sighting{
		Rule: rule.ModelDiffers, Group: "freeze", Entity: s.entities[0], Others: s.entities[1:], At: s.at, Size: s.dry, Packets: s.packets,
	})
	if f != nil {
		frozen := frozenFor(in.client, &s.cover, s.dry).Milliseconds()
		f.Basis = model.Seen
		f.Message = fmt.Sprintf("the assumed client freezes for %d ms, after %.0f ms without a snapshot, but the real one kept moving", frozen, s.gap.ArrivalGap*1000)
		f.Numbers = []model.Figure{{Name: "modelled_frozen_ms", Value: float64(frozen)}, {Name: "arrival_gap_ms", Value: s.gap.ArrivalGap * 1000}}
	}
}

// sayStood adds to a stall's finding what the real client did.
func sayStood(f *model.Finding, stood time.Duration) {
	f.Message = strings.Replace(f.Message, ": ", fmt.Sprintf(" in the model, and for %d ms on screen: ", stood.Milliseconds()), 1)
	f.Numbers = append(slices.Clip(f.Numbers), model.Figure{Name: "seen_frozen_ms", Value: float64(stood.Milliseconds())})
}
