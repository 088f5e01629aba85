package clip

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"ticktap/decode/native"
	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/record"
)

// pulse is the longest time between the snapshots kept, so that the client's clock never counts as stopped.
const pulse = 10 * time.Second

// stamps is how many of the last snapshots keep at least their stamp: the 5 s that a clock remembers, at 60 Hz.
const stamps = 300

// stream writes any WebSocket game as the native stream.
type stream struct {
	client snapshot.Choice

	// lasting are hellos, and the snapshots that set and carry the client's clock.
	lasting   []*item
	nextPulse time.Duration
	recent    map[string][]*item
	updates   map[string][]mention

	greeted bool
}

// mention is an update, and the snapshot that it came in.
type mention struct {
	in *item
	event.Update
}

func newStream(client snapshot.Choice) family {
	return &stream{client: client, recent: map[string][]*item{}, updates: map[string][]mention{}}
}

func (s *stream) remember(it *item, _ *replay.Connection) {
	keep := depth
	switch e := it.event.(type) {
	case *event.Hello:
		s.lasting, s.nextPulse = append(s.lasting, it), 0
		return
	case *event.RoundTrip:
		keep = stamps // the client's averages remember many
	case *event.Snapshot:
		for _, id := range e.Removed {
			delete(s.updates, id)
		}
		for _, u := range e.Entities {
			list := s.updates[u.ID]
			list = append(list, mention{it, u})
			if len(list) > depth {
				list[1].Update = merged(list[0].Update, list[1].Update)
				list = slices.Delete(list, 0, 1)
			}
			s.updates[u.ID] = list
		}
		if e.Entities, e.Removed = nil, nil; e.Own {
			return // it carries no clock
		}
		if it.Time >= s.nextPulse {
			s.lasting, s.nextPulse = append(s.lasting, it), it.Time+pulse
		}
		keep = stamps
	}
	s.recent[it.event.Kind()] = last(s.recent[it.event.Kind()], it, keep)
}

// merged returns the update that does the work of two.
func merged(old, u event.Update) event.Update {
	missing := old.Set &^ u.Set
	for axis := range u.Pos {
		inherit(missing, event.PartX<<axis, &u.Pos[axis], old.Pos[axis])
	}
	inherit(missing, event.PartType, &u.Type, old.Type)
	inherit(missing, event.PartLabel, &u.Label, old.Label)
	inherit(missing, event.PartRot, &u.Rot, old.Rot)
	inherit(missing, event.PartRot, &u.RotExcess, old.RotExcess)
	inherit(missing, event.PartVel, &u.Vel, old.Vel)
	inherit(missing, event.PartAngVel, &u.AngVel, old.AngVel)
	inherit(missing, event.PartParent, &u.Parent, old.Parent)
	inherit(missing, event.PartParent, &u.InWorld, old.InWorld)
	inherit(missing, event.PartTeleport, &u.Teleport, old.Teleport)
	inherit(missing, event.PartBody, &u.Body, old.Body)
	inherit(missing, event.PartAck, &u.Ack, old.Ack)
	inherit(missing, event.PartMode, &u.Mode, old.Mode)
	u.Set |= missing
	return u
}

func inherit[T any](missing, part event.Parts, field *T, old T) {
	if missing.Has(part) {
		*field = old
	}
}

func (s *stream) remembered() []*item {
	all := slices.Clone(s.lasting)
	for _, list := range s.recent {
		all = append(all, list...)
	}
	for _, id := range slices.Sorted(maps.Keys(s.updates)) {
		for _, m := range s.updates[id] {
			in, _ := m.in.event.(*event.Snapshot)
			in.Entities, all = append(in.Entities, m.Update), append(all, m.in)
		}
	}
	return all
}

func (s *stream) write(it *item) (out []record.Record, err error) {
	r := it.Record
	r.Kind, r.Data = record.Text, []byte("{}")
	if _, isHello := it.event.(*event.Hello); !s.greeted && !isHello {
		// A hello is how the native stream is recognised.
		if out, err = s.write(&item{Record: record.Record{Time: r.Time, Conn: r.Conn}, event: &event.Hello{}}); err != nil {
			return nil, err
		}
	}
	if it.event != nil {
		if hello, ok := it.event.(*event.Hello); ok {
			r.Dir = record.ToClient // a mapping's comes with the first message, whoever sent it
			s.suggest(hello)
		}
		r.Data, err = native.Append(nil, it.event)
	}
	return append(out, r), err
}

// suggest makes h name the client that the original was analysed with, so that a clip needs no flags.
func (s *stream) suggest(h *event.Hello) {
	own := splitSettings(h.Settings)
	if _, err := snapshot.Choose(h.Client, own); err != nil {
		h.Client, own = "", nil // the model ignores both
	}
	preset, changes := s.client.Words()
	if h.Client, h.Settings = cmp.Or(preset, h.Client), ""; len(own) > 0 || !s.greeted {
		h.Settings = strings.Join(append(own, changes...), ",")
	}
	s.greeted = true
}
