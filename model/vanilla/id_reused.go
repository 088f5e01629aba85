package vanilla

import (
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// resendReach is how far from an entity, in blocks, it can be sent again: less than the lines of a hologram are apart.
	resendReach = 0.1
	// keptTeleports is how many of the player's teleports are remembered.
	keptTeleports = 16
	teleportGroup = "teleport"
)

// idReused finds a spawn that takes a live entity's id, and a teleport that takes an earlier one's.
type idReused struct {
	// gap is the last lost traffic, which may have held the removal of an older entity.
	gap    time.Duration
	hasGap bool
	// teleports are the latest since the player came to this server, newest first.
	teleports [keptTeleports]numberedTeleport
	// numbers is true once two of them have had different ids.
	numbers bool
	repeat  repeatedTeleport
}

type numberedTeleport struct {
	id     int32
	packet int
}

// repeatedTeleport is the last repeat, which a kick may yet follow.
type repeatedTeleport struct {
	id       int32
	sighting model.Sighting
	raised   bool
}

func (r *idReused) clone() detector { return new(*r) }

func (r *idReused) onForget(w *env) { *r = idReused{gap: w.Now, hasGap: true} }

func (r *idReused) onDespawn(w *env, p *event.Packet, e *client.Entity) {
	s, replaced := p.Events[0].(*event.Spawn)
	sawSpawn := e.SpawnPacket > 0 || e == w.Self
	mayBeGone := r.hasGap && e.Born <= r.gap
	if !replaced || !sawSpawn || mayBeGone {
		return
	}
	if isSentAgain(e, s) {
		return
	}
	f := w.ledger.Raise(model.Sighting{Rule: rule.IDReused, Entity: e.Key, At: p.At, Packets: [3]int{e.SpawnPacket, p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s vanishes: it was never removed, and a new %s is spawned with its id", e.Title(), s.Type.Name)
		f.Numbers = []model.Figure{{Name: "id", Value: float64(e.ID)}}
		f.Fix = "Take the ids of faked entities from the server's own counter (UnsafeValues#nextEntityId), and remove an entity before its id is used again."
	}
}

// isSentAgain reports whether a spawn has two of e's type, UUID and place. A disguise changes the type, and a faked entity may get a new UUID.
func isSentAgain(e *client.Entity, s *event.Spawn) bool {
	sameType, sameUUID := e.Kind.Name == s.Type.Name, e.UUID == s.UUID
	if sameType && sameUUID {
		return true
	}
	there := e.Track.Pos.Sub(s.Pos).Len() < resendReach
	return there && (sameType || sameUUID && s.UUID != uuid.Nil)
}

func (r *idReused) onEvent(w *env, p *event.Packet, e event.Event) {
	switch e := e.(type) {
	case *event.PlayerTeleport:
		if w.Self != nil {
			r.teleport(w, p, e.TeleportID)
		}
	case *event.Join, *event.Respawn, *event.Reconfigure:
		*r = idReused{gap: r.gap, hasGap: r.hasGap}
	case *event.Disconnect:
		if s := r.repeat.sighting; s.Rule != nil && p.At-s.At <= w.ledger.AnswerTime() {
			r.kicked(w, p)
		}
	}
}

func (r *idReused) teleport(w *env, p *event.Packet, id int32) {
	earlier := slices.IndexFunc(r.teleports[:], func(t numberedTeleport) bool { return t.packet > 0 && t.id == id })
	if earlier >= 0 {
		r.repeat = repeatedTeleport{id: id, sighting: model.Sighting{
			Rule: rule.IDReused, Group: teleportGroup, Entity: w.Self.Key, At: p.At, Packets: [3]int{r.teleports[earlier].packet, p.Number},
		}}
	}
	// Ids of 0 or less are how servers say that they expect no confirm.
	if earlier == 0 && id > 0 {
		r.raiseRepeat(w)
	}
	r.numbers = r.numbers || earlier != 0 && r.teleports[0].packet > 0
	copy(r.teleports[1:], r.teleports[:])
	r.teleports[0] = numberedTeleport{id, p.Number}
}

func (r *idReused) raiseRepeat(w *env) {
	r.repeat.raised = true
	s, severity := r.repeat.sighting, rule.Info
	if r.numbers {
		s.Size, severity = 1, rule.Warning
	}
	if f := w.ledger.Raise(s); f != nil && (f.Count == 1 || severity > f.Severity) {
		r.explain(f, severity, "the server can't tell their confirms apart")
	}
}

func (r *idReused) kicked(w *env, p *event.Packet) {
	if !r.repeat.raised {
		w.ledger.Raise(r.repeat.sighting)
	}
	if f := w.ledger.Amend(rule.IDReused, teleportGroup); f != nil {
		r.explain(f, rule.Warning, fmt.Sprintf("the player is kicked %d ms later", (p.At-r.repeat.sighting.At).Milliseconds()))
	}
	r.repeat = repeatedTeleport{}
}

func (r *idReused) explain(f *model.Finding, severity rule.Severity, outcome string) {
	f.Severity = severity
	f.Message = fmt.Sprintf("a teleport of the player has the id %d, as an earlier one had, and %s", r.repeat.id, outcome)
	f.Numbers = []model.Figure{{Name: "id", Value: float64(r.repeat.id)}}
	f.Fix = "Give every teleport a new id, even one that cancels a move, and wait for the confirm of that id."
}
