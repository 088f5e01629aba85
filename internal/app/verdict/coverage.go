package verdict

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
)

// Coverage is what the connections of a recording can tell, taken together. The zero value has none.
type Coverage struct{ conns []covered }

type covered struct {
	id     int
	ledger *model.Ledger
}

// CoverageOf returns that of a session, as far as it has been played.
func CoverageOf(s *replay.Session) (c Coverage) {
	for _, conn := range s.Results() {
		c.Add(conn.ID, conn.Ledger)
	}
	return c
}

// Add takes a connection.
func (c *Coverage) Add(id int, l *model.Ledger) { c.conns = append(c.conns, covered{id, l}) }

// Tells reports whether the counter's sum is known.
func (c *Coverage) Tells(counter string) bool { return c.whyNoCounter(counter) == "" }

// Finds reports whether the lack of a rule's findings means that the fault was absent.
func (c *Coverage) Finds(r *rule.Rule) bool { return c.whyNoRule(r) == "" }

// Applies reports whether the counter belongs to the game of any connection.
func (c *Coverage) Applies(counter string) bool {
	return slices.ContainsFunc(c.conns, func(conn covered) bool { return conn.ledger.Applies(counter) })
}

func (c *Coverage) whyNoCounter(name string) string {
	return c.whyNot(func(l *model.Ledger) *model.LimitScope { return l.CounterLimit(name) })
}

func (c *Coverage) whyNoRule(r *rule.Rule) string {
	return c.whyNot(func(l *model.Ledger) *model.LimitScope { return l.RuleLimit(r) })
}

// whyNot gives the reason why a sum is unknown, or "". A connection that may hide some of it
// spoils it. One that can have none, such as a socket for chat, doesn't if another can tell.
func (c *Coverage) whyNot(limitOf func(*model.Ledger) *model.LimitScope) string {
	why, told := "there is no connection", false
	for _, conn := range slices.Backward(c.conns) {
		switch limit := limitOf(conn.ledger); {
		case limit == nil:
			told = true
		case limit.Class == model.Hidden:
			return limit.Why + c.where(conn)
		default:
			why = limit.Why
		}
	}
	if told {
		return ""
	}
	return why
}

func (c *Coverage) where(conn covered) string {
	if len(c.conns) == 1 {
		return ""
	}
	return fmt.Sprintf(" (connection %d)", conn.id)
}

// Unexamined says why the game in a recording can't be called healthy, whatever is found. It is nil if it can.
func (c *Coverage) Unexamined() error {
	why := c.whyNot(func(l *model.Ledger) *model.LimitScope {
		for limit, scope := range model.Limits() {
			if scope.All && l.Limited(model.Limit(limit)) {
				return &scope
			}
		}
		return nil
	})
	if why == "" {
		return nil
	}
	return hint.With(errors.New("there is nothing to judge: "+why), adviceFor(why))
}

// adviceFor returns the hint of the limit that a text quotes.
func adviceFor(text string) string {
	for _, limit := range model.Limits() {
		if limit.Hint != "" && strings.Contains(text, limit.Why) {
			return limit.Hint + "; --conn picks one connection"
		}
	}
	return seeReport
}

const seeReport = "'ticktap report' says what was examined, and what couldn't be judged; --conn picks one connection"

// Gaps decides about a recording from which traffic may be missing, because what is missing may have held the fault.
// missing says where, or is empty. If that is allowed, it is only a warning.
func Gaps(missing string, allowed bool) (warning string, err error) {
	switch {
	case missing == "":
		return "", nil
	case allowed:
		return "only part was judged: " + missing, nil
	}
	return "", hint.With(errors.New("an incomplete recording can't pass: "+missing), "record it again, or add --allow-gaps to judge what is there")
}
