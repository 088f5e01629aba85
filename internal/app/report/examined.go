package report

import (
	"slices"
	"strconv"

	"ticktap/internal/app/verdict"
	"ticktap/model"
)

// Examined is how much of a connection there was to judge.
type Examined struct {
	Placed  int `json:"placed"`
	Moved   int `json:"moved"`
	Updates int `json:"updates"`
	// Understood is the share of the server's movement messages, from 0 to 1.
	Understood model.Measure `json:"understood"`
	// Partial counts the messages in which some fields were hidden.
	Partial int `json:"partial,omitempty"`
}

func newExamined(e model.Examined) Examined {
	return Examined{e.Placed, e.Moved, e.Updates, e.Understood(), e.Partial}
}

// NotJudged is the counters that can't rise on a connection, and the rules that can't fire, for one reason.
type NotJudged struct {
	Counters []string `json:"counters,omitempty"`
	Rules    []string `json:"rules,omitempty"`
	Because  string   `json:"because"`
	Hint     string   `json:"hint,omitempty"`

	text string
}

func (c *Connection) addExamined(l *model.Ledger) {
	c.ledger, c.Examined, c.NotJudged = l, newExamined(l.Examined), []NotJudged{}
	for _, limit := range l.Unjudged() {
		c.NotJudged = append(c.NotJudged, NotJudged{limit.Counters, limit.Rules, limit.Why, limit.Hint, limit.String()})
	}
}

// Counters returns the counters that a reader is shown: those of this game, with starved_moving in place of starved.
// An unknown value is the word for it.
func Counters(l *model.Ledger, unknown string) (names, values []string) {
	all := l.Counters.List()
	named := func(name string) int {
		return slices.IndexFunc(all, func(c model.Counter) bool { return c.Name == name })
	}
	visible := named("starved_moving")
	all[named("starved")] = all[visible]
	for _, c := range slices.Delete(all, visible, visible+1) {
		value := strconv.Itoa(c.Value)
		if !l.Knows(c.Name) {
			value = unknown
		}
		if l.Applies(c.Name) {
			names, values = append(names, c.Name), append(values, value)
		}
	}
	return names, values
}

func (r *Report) coverage() (c verdict.Coverage) {
	for _, conn := range r.Connections {
		c.Add(conn.ID, conn.ledger)
	}
	return c
}

// NoFindings heads what was examined, for a connection without any finding.
func NoFindings(l *model.Ledger) string {
	switch {
	case l.Limited(model.NothingPlaced), l.Limited(model.GuessSawNoMotion), l.Limited(model.NothingLogged):
		return "Nothing was judged"
	case l.Examined.Moved == 0 && !l.Limited(model.OnlyALog):
		return "No findings, but nothing moved"
	}
	return "No findings"
}
