package replay

import (
	"strconv"

	"ticktap/model"
)

// Results returns the connections as they are shown and judged: the ledger of each also has the faults
// that show only beside what the others saw. Whatever lists findings takes them from here, or from
// [Session.Result] or [Session.Findings]. Results are only for reading, until the session plays on.
func (s *Session) Results() []*Connection {
	conns := s.Connections()
	results := make([]*Connection, len(conns))
	for i, ledger := range Compared(conns) {
		results[i] = conns[i].withLedger(ledger)
	}
	return results
}

// Result returns one of the [Session.Results], or nil if that connection has yet to open.
func (s *Session) Result(id int) *Connection {
	c := s.byID[id]
	if c == nil || !model.JoinedMidBlend(c.World) {
		return c // a screen asks many times a frame, and there is seldom anything to compare
	}
	return c.withLedger(c.viewer().ComparedWith(viewers(s.Connections())))
}

// NumberedFinding is a finding with the number by which reports and commands call it.
type NumberedFinding struct {
	model.Finding
	// Number counts from 1, and runs on from one connection to the next.
	Number int
	Conn   int
}

// Findings returns the findings of all the [Session.Results].
func (s *Session) Findings() []NumberedFinding { return NumberFindings(s.Results()) }

// NumberFindings lists the findings of results, in order of connection and then of time.
func NumberFindings(results []*Connection) []NumberedFinding {
	var all []NumberedFinding
	for _, c := range results {
		for _, f := range c.Ledger.Findings() {
			all = append(all, NumberedFinding{f, len(all) + 1, c.ID})
		}
	}
	return all
}

// Compared returns the ledger of each connection, with the faults that show only beside what the others saw.
func Compared(conns []*Connection) []*model.Ledger {
	all, ledgers := viewers(conns), make([]*model.Ledger, len(conns))
	for i, v := range all {
		ledgers[i] = v.ComparedWith(all)
	}
	return ledgers
}

func viewers(conns []*Connection) []model.Viewer {
	all := make([]model.Viewer, len(conns))
	for i, c := range conns {
		all[i] = c.viewer()
	}
	return all
}

func (c *Connection) viewer() model.Viewer {
	return model.Viewer{Name: "connection " + strconv.Itoa(c.ID), World: c.World, Ledger: c.Ledger}
}

func (c *Connection) withLedger(ledger *model.Ledger) *Connection {
	if ledger == c.Ledger {
		return c
	}
	result := *c
	result.Ledger = ledger
	return &result
}
