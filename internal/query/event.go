package query

import (
	"ticktap/internal/timecode"
	"ticktap/model/event"
	"ticktap/replay"
)

// Event is what a filter on events can ask about. The entity's fields are empty
// for an event that concerns none.
type Event struct {
	Kind   string  `expr:"kind"`
	Name   string  `expr:"name"`
	Dir    string  `expr:"dir"`
	Conn   int     `expr:"conn"`
	Packet int     `expr:"packet"`
	AtMs   float64 `expr:"at_ms"`
	Bytes  int     `expr:"bytes"`

	ID    string `expr:"id"`
	Type  string `expr:"type"`
	Label string `expr:"label"`
	UUID  string `expr:"uuid"`
}

// MatchEvent reports whether the filter holds for any entity that e concerns.
func MatchEvent(f *Filter[Event], c *replay.Connection, p *event.Packet, e event.Event) (bool, error) {
	base := Event{
		Kind: e.Kind(), Name: p.Name, Dir: p.Dir(), Conn: c.ID,
		Packet: p.Number, AtMs: timecode.Millis(p.At), Bytes: p.Bytes,
	}
	ids := event.Subjects(e, c.World.Status().Self)
	if len(ids) == 0 {
		return f.Match(&base)
	}
	for _, id := range ids {
		env := base
		entity, _ := c.World.Entity(id)
		env.ID, env.Type, env.Label, env.UUID = id, entity.Type, entity.Label, entity.UUID
		if match, err := f.Match(&env); match || err != nil {
			return match, err
		}
	}
	return false, nil
}
