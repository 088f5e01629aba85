package tui

import (
	"time"

	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
)

// scene is the moment on screen, and the selection that the panes share.
type scene struct {
	now time.Duration
	// conn is nil while the connection has yet to open.
	conn *replay.Connection
	// ordinal is the connection's place among all that are loaded, from 1.
	ordinal, connections int
	status               model.Status
	// entities are those that pass the filter, out of total.
	entities []model.Entity
	total    int
	query    string
	// findings cover all that is loaded, in order of time, so that going back
	// to one doesn't hide the next.
	findings []model.Finding

	// selected is an entity's id. Once the user has chosen, it outlives the
	// entity, which may be back after a seek.
	selected string
	chosen   bool
	// row is the index of the selected entity, or -1.
	row int
}

func (s *scene) show(session, head *replay.Session, connection int, query string) {
	s.now, s.connections = session.Now(), len(head.Connections())
	s.conn, _ = findConnection(session, connection)
	s.status, s.entities, s.findings = model.Status{}, s.entities[:0], nil

	var newest *replay.Connection
	if newest, s.ordinal = findConnection(head, connection); newest != nil {
		s.findings = newest.Ledger.Findings()
	}
	if s.conn != nil && s.conn.World != nil {
		s.status, s.entities = s.conn.World.Status(), s.conn.World.Entities(s.entities)
	}
	s.total = len(s.entities)
	s.entities = keepMatches(s.entities, query)

	s.row = s.find(s.selected)
	if query != s.query && s.row < 0 {
		s.chosen = false
	}
	s.query = query
	if !s.chosen {
		s.selected, s.row = "", -1
		if len(s.entities) > 0 {
			s.row = max(s.find(s.status.Self), 0)
			s.selected = s.entities[s.row].ID
		}
	}
}

func (s *scene) find(id string) int {
	for i := range s.entities {
		if s.entities[i].ID == id {
			return i
		}
	}
	return -1
}

func (s *scene) choose(id string) {
	s.selected, s.chosen, s.row = id, true, s.find(id)
}

// selection returns the selected entity, even one that the filter hides.
func (s *scene) selection() (model.Entity, bool) {
	if s.row >= 0 {
		return s.entities[s.row], true
	}
	if s.conn == nil || s.conn.World == nil || s.selected == "" {
		return model.Entity{}, false
	}
	return s.conn.World.Entity(s.selected)
}

// obstacle returns the finding that says why nothing can be decoded.
func (s *scene) obstacle() (model.Finding, bool) {
	if s.total == 0 {
		for _, f := range s.findings {
			if f.Rule == rule.UnknownVersion || f.Rule == rule.Encrypted || f.Rule == rule.Unmapped {
				return f, true
			}
		}
	}
	return model.Finding{}, false
}

// tick is the length of one step.
func (s *scene) tick() time.Duration {
	if s.status.Tick > 0 {
		return s.status.Tick
	}
	return time.Second / 20
}
