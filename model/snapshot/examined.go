package snapshot

import (
	"math"

	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/snapshot/internal/client"
)

// examined counts what there was to judge, and works out what can't be told from this stream. It raises no finding.
type examined struct {
	marks slot.Table[model.EntityMarks]
	shown shown
}

// shown is what the stream has had so far.
type shown struct {
	parents, removals, stamps, rotations bool
	// buffers and bodies are ways in which the client has drawn an entity.
	buffers, bodies bool
	// updated is an entity that stands still without updates.
	updated bool
}

var _ interface {
	movedHook
	appliedHook
	bodyUpdatedHook
} = (*examined)(nil)

func (r *examined) clone() detector { return &examined{r.marks.Clone(), r.shown} }

func (r *examined) moved(in *env, _ *client.Arrival, m *client.Move) {
	r.shown.rotations = r.shown.rotations || m.Entity.HasRotation()
	in.ledger.Examined.Update(r.marks.Of(m.Entity.Key()), m.Change != 0)
	r.shown.updated = r.shown.updated || in.client.NeedsUpdates(m.Entity)
}

func (r *examined) bodyUpdated(*env, *client.Arrival, *client.Entity, body.Outcome) {
	r.shown.bodies = true
}

func (r *examined) applied(in *env, a *client.Arrival) {
	s, c := &r.shown, in.client
	guessedRate := c.Habits().Guessed && a.Snapshot.Unit == event.Ticks
	s.stamps = s.stamps || a.Snapshot.Unit != event.Unstamped && !guessedRate
	s.removals = s.removals || len(a.Snapshot.Removed) > 0
	s.buffers = s.buffers || c.Buffered() > 0
	// The native stream can always tell of a parent, so only others are searched.
	if !s.parents && c.Habits().Decoding != "" {
		for i := range a.Snapshot.Entities {
			s.parents = s.parents || a.Snapshot.Entities[i].Set.Has(event.PartParent)
		}
	}
}

// noteLimits follows each packet.
func (r *examined) noteLimits(in *env) {
	s, c, player, l := &r.shown, in.client, in.player, in.ledger
	translated := c.Habits().Decoding != ""
	snaps := c.Smooths() && !math.IsInf(c.SnapDistance(), 1)
	l.SetLimit(model.NotMinecraft, true)
	l.SetLimit(model.GuessSawNoMotion, c.Habits().Guessed && l.Examined.Moved == 0)
	l.SetLimit(model.UnseenPrediction, player.Active() && !player.Knows())
	l.SetLimit(model.NoPrediction, !player.Knows() && !s.bodies)
	l.SetLimit(model.NoAcks, !player.Acknowledged())
	l.SetLimit(model.NoBuffers, !s.buffers)
	l.SetLimit(model.NoneNeedsUpdates, !s.updated)
	l.SetLimit(model.OwnMessages, c.Habits().Sparse && s.updated && l.Counters.Starved == 0)
	l.SetLimit(model.NeverSnaps, !snaps && !s.bodies)
	l.SetLimit(model.NeverBlends, !c.Smooths())
	l.SetLimit(model.NoRotations, !s.rotations)
	l.SetLimit(model.NoClock, !s.stamps)
	l.SetLimit(model.NoPings, !c.Habits().Vixen && !c.UsesPings())
	l.SetLimit(model.NotNative, translated)
	l.SetLimit(model.NoParents, translated && !s.parents)
	l.SetLimit(model.NoRemovals, translated && !s.removals)
}
