package snapshot

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/internal/blame"
	"ticktap/model/internal/seen"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// A slow frame is a warning from plainFrame on. Past hiddenFrame, the page was more likely out of sight.
	plainFrame, hiddenFrame = 200 * time.Millisecond, 5 * time.Second
	// keptSilences is enough for those that can come before a late batch of frames.
	keptSilences = 16
)

// slowFrames finds the times in which the stream went on, and the real client drew nothing.
type slowFrames struct {
	// moving has the first and the latest step of each entity.
	moving slot.Table[seen.Span]
	// heard is the last snapshot, and silences are the latest long gaps between two, in a ring.
	heard    time.Duration
	silences [keptSilences]seen.Span
	next     int
}

var _ interface {
	arrivingHook
	movedHook
	frameHook
} = (*slowFrames)(nil)

func (r *slowFrames) clone() detector {
	twin := *r
	twin.moving = r.moving.Clone()
	return &twin
}

func (r *slowFrames) arriving(in *env, a *client.Arrival) {
	if gap := (seen.Span{From: r.heard, Until: a.At}); gap.Length() > longSilence(in.client) {
		r.silences[r.next], r.next = gap, (r.next+1)%keptSilences
	}
	r.heard = a.At
}

func longSilence(c *client.Client) time.Duration {
	return seconds(max(unbridged, standstillGaps*c.UsualGap()))
}

func (r *slowFrames) moved(in *env, a *client.Arrival, m *client.Move) {
	if _, found := in.seen.Last(); !found || m.Change == 0 {
		return
	}
	s := r.moving.Of(m.Entity.Key())
	if s.Until == 0 {
		s.From = a.At
	}
	s.Until = a.At
}

func (r *slowFrames) frame(in *env, f *frame) {
	if !f.slow {
		return
	}
	var silent time.Duration
	for _, s := range r.silences {
		silent += f.gap.Overlap(s)
	}
	if open := (seen.Span{From: r.heard, Until: in.client.Now()}); open.Length() > longSilence(in.client) {
		silent += f.gap.Overlap(open)
	}
	// If the stream stalled too, the verdict on that stall decides.
	steady := silent.Seconds() <= stalledShare*f.gap.Length().Seconds()
	if blame.Decide(blame.SlowFrame|blame.Steady.If(steady)) != blame.Client {
		return
	}
	var moving []string
	for e := range in.client.All() {
		if s := r.moving.Find(e.Key()); s != nil && s.Overlap(f.gap) > 0 {
			moving = append(moving, e.ID())
		}
	}
	if len(moving) > 0 {
		reportSlowFrame(in, f.gap, moving, [3]int{f.packet})
	}
}

func reportSlowFrame(in *env, gap seen.Span, entities []string, packets [3]int) {
	severity, length := rule.Warning, gap.Length()
	if length < plainFrame || length > hiddenFrame {
		severity = rule.Info
	}
	group := string(blame.Client) + " " + severity.String()
	f := in.ledger.Raise(model.Sighting{
		Rule: rule.Starved, Group: group, Entity: entities[0], Others: entities[1:], At: gap.From, Size: length.Seconds(), Packets: packets,
	})
	if f != nil {
		f.Severity, f.Blame, f.Basis, f.Symptom = severity, blame.Client.Blame(), model.Seen, rule.Freeze
		f.Message = fmt.Sprintf("motion froze for %d ms: the client drew no frame in that time", length.Milliseconds())
		if length > hiddenFrame {
			f.Message += ", or was out of sight"
		}
		f.Fix = "Profile the client for a long task or a garbage collection. The server and the network are not at fault, and no delay hides it."
		f.Numbers = []model.Figure{{Name: "frozen_ms", Value: float64(length.Milliseconds())}}
	}
	if f = in.ledger.Amend(rule.Starved, group); f != nil {
		f.Until = max(f.Until, gap.Until)
	}
}
