package native

import (
	"fmt"
	"slices"
	"strings"

	"ticktap/decode/value"
	"ticktap/model/event"
)

// maxListed bounds the keys that are listed for one level of a message.
const maxListed = 12

// survey keeps the keys of a stream until it has placed something.
type survey struct {
	// greeted is true after a hello with "ticktap", and placed after a position or a correction.
	greeted, placed bool
	// messageKeys and entityKeys are quoted. Clones share them, so they are never changed in place.
	messageKeys, entityKeys []string
	// foreign is true if a message had a key that isn't ours.
	foreign bool
}

func (s *survey) take(m *message, p *event.Packet) {
	if s.placed = s.placed || slices.ContainsFunc(p.Events, places); s.placed || p.FromClient {
		return
	}
	if m.version.Given() {
		s.greeted = true
	} else {
		s.messageKeys, s.foreign = withKeys(s.messageKeys, m.root), s.foreign || m.foreign
	}
	for _, e := range m.entities.Members() {
		if e.Kind() == value.Object {
			s.entityKeys = withKeys(s.entityKeys, e)
		}
	}
}

func places(e event.Event) bool {
	switch e := e.(type) {
	case *event.Snapshot:
		return slices.ContainsFunc(e.Entities, func(u event.Update) bool { return u.Set.Has(event.PartPos) })
	case *event.Input:
		return e.HasPos
	case *event.Correction:
		return true
	}
	return false
}

func withKeys(keys []string, object value.Value) []string {
	for _, member := range object.Members() {
		if len(keys) == maxListed {
			break
		}
		if quoted := fmt.Sprintf("%.32q", member.Key()); !slices.Contains(keys, quoted) {
			keys = append(slices.Clip(keys), quoted)
		}
	}
	return keys
}

// Unplaced says what keys a native stream has had, if it has placed nothing so far. Otherwise it is empty.
func (d *Decoder) Unplaced() string {
	switch s := &d.survey; {
	case s.placed:
	case len(s.entityKeys) > 0:
		return `no entity has a usable "id" and "pos": their keys are ` + strings.Join(s.entityKeys, ", ")
	case s.greeted && s.foreign:
		return `no message has "entities" with an "id" and a "pos": the server's keys are ` + strings.Join(s.messageKeys, ", ")
	}
	return ""
}
