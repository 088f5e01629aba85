package logged

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

const (
	// answerTime is how long the server's errors wait for a line of the client.
	answerTime = 2 * time.Second
	// burstGap is the seconds between the stamps of two bad moves that can still have one cause. Moves are at most 0.2 s apart.
	burstGap = 0.5
)

// burst is a run of bad moves. The server logs each one until its correction has made the round trip.
type burst struct {
	lines int
	// first describes the cause: the later errors have grown from it.
	first  model.Correction
	stamp  model.Measure
	lastAt time.Duration
}

func correctionOf(p *event.Packet, e *event.Logged, m move) model.Correction {
	return model.Correction{
		At: p.At, Packet: p.Number, Entity: e.Actor, Base: e.Base, Segments: m.segments(),
		From: point(e.Client), To: point(e.Server), Distance: measure(e.Distance), Depth: measure(e.SavedMoves),
	}
}

func (w *World) serverError(p *event.Packet, e *event.Logged) {
	b, stamp := &w.burst, measure(e.Stamp)
	if step := stamp.Value - b.stamp.Value; stamp.Known && b.stamp.Known && (step < 0 || step > burstGap) {
		w.endBurst()
	}
	if m := w.moveAt(e.Stamp); b.lines == 0 {
		b.first = correctionOf(p, e, m)
	}
	b.lines, b.stamp, b.lastAt, w.hearsServer = b.lines+1, stamp, p.At, true
}

// endBurst tells of errors in a log without the client's lines. They aren't counted, because it doesn't say which were sent.
func (w *World) endBurst() {
	b := w.burst
	if w.burst = (burst{}); b.lines == 0 || w.hearsClient {
		return
	}
	a := w.pawn(b.first.Entity)
	w.place(a, b.first.To, b.first.Packet)
	a.Error, a.LastAt, b.first.Entity = b.first.Distance, b.first.At, a.ID
	if f := w.raise(rule.Correction, b.first, 0, "was found wrong by the server"); f != nil {
		f.Message += fmt.Sprintf("; that began a run of %s, and the log has no line of the client", prose.Count(b.lines, "bad move"))
	}
}

func (w *World) clientError(p *event.Packet, e *event.Logged) {
	c, cause := correctionOf(p, e, w.moveAt(e.Stamp)), w.burst.first.Packet
	w.hearsClient = true
	// The client has replayed its moves already, or only the mode differed. The player sees no jump.
	if c.Distance.Known && c.Distance.Value == 0 {
		w.empty++
		return
	}
	w.burst = burst{}
	w.correct(w.pawn(e.Actor), c, cause, "was corrected")
}

const rollbackFix = "Compare the Received and Local states that the log prints at that time. Keep all that the move depends on in its input or sync state."

func (w *World) rollback(p *event.Packet, e *event.Logged) {
	if !w.moves.logsModes && e.Mode != "" {
		w.setMode(e.Mode)
	}
	m := w.moveAt(nil)
	if slices.ContainsFunc(w.ledger.Segments(), func(s model.Segment) bool { return s.Name == e.Mode }) {
		m.mode = e.Mode
	}
	c := correctionOf(p, e, m)
	c.Kind = "rollback"
	if f := w.correct(w.pawn(""), c, 0, "was rolled back"); f != nil {
		f.Fix = rollbackFix
	}
}

func (w *World) correct(a *actor, c model.Correction, cause int, verb string) *model.Finding {
	w.show(a, &c)
	w.ledger.Correct(c)
	return w.raise(rule.Correction, c, cause, verb)
}

func (w *World) show(a *actor, c *model.Correction) {
	w.place(a, c.To, c.Packet)
	c.Entity, a.Error, a.Depth, a.corrected, a.correctedAt = a.ID, c.Distance, c.Depth, true, c.At
}

func (w *World) snap(p *event.Packet, e *event.Logged) {
	c := correctionOf(p, e, move{})
	w.show(w.actor(body), &c)
	w.ledger.Counters.HardSnaps++
	w.raise(rule.HardSnap, c, 0, "was snapped by physics replication")
}

// raise returns the finding if it has given it a new message. cause is the packet of the server's first line, or 0.
func (w *World) raise(r *rule.Rule, c model.Correction, cause int, verb string) *model.Finding {
	during := strings.Join(c.Segments, ", ")
	f := w.ledger.Raise(model.Sighting{Rule: r, Group: verb + during, Entity: c.Entity, At: c.At, Size: c.Distance.Value, Packets: [3]int{cause, c.Packet}})
	if f == nil {
		return nil
	}
	f.Message, f.Numbers = c.Entity+" "+verb, nil
	if say(f, "distance", ", %.3f cm off", c.Distance); !c.Distance.Known {
		f.Message += ", an unknown distance off"
	}
	if during != "" {
		f.Message += " during " + during
	}
	if c.From.Known && c.To.Known {
		f.Message += fmt.Sprintf(", from %.2f to %.2f", c.From.Vec, c.To.Vec)
	}
	if say(f, "replay_depth", ", replay depth %.0f", c.Depth); c.Base != "" {
		f.Message += ", standing on " + c.Base
	}
	return f
}

func say(f *model.Finding, name, format string, m model.Measure) {
	if m.Known {
		f.Message += fmt.Sprintf(format, m.Value)
		f.Numbers = append(f.Numbers, model.Figure{Name: name, Value: m.Value})
	}
}

func (w *World) movesFull(p *event.Packet, e *event.Logged) {
	if f := w.ledger.Raise(model.Sighting{Rule: rule.AckStalled, Entity: w.self, At: p.At, Packets: [3]int{p.Number}}); f != nil {
		f.Message = "the client dropped its saved moves, because the server had acknowledged none"
		say(f, "saved_moves", " of the last %.0f", measure(e.SavedMoves))
	}
}

const expiredFix = "Look for a hitch or a long delay on the link at that time. If it follows a respawn or a change of owner, reset the prediction data on both sides."

// expired is only info for a move that came a little out of order, as any link may cause.
func (w *World) expired(p *event.Packet, e *event.Logged) {
	group, severity, late := "reordered", rule.Info, measure(e.Late)
	if e.Warning {
		group, severity = "expired", rule.Warning
	}
	who := cmp.Or(w.self, e.Actor)
	if f := w.ledger.Raise(model.Sighting{Rule: rule.AckStalled, Group: group, Entity: who, At: p.At, Size: late.Value, Packets: [3]int{p.Number}}); f != nil {
		f.Severity, f.Fix, f.Numbers = severity, expiredFix, nil
		f.Message = "the server dropped a move of " + cmp.Or(who, "the player") + " because its stamp had expired"
		say(f, "late_s", ", %.3f s behind the newest", late)
	}
}
