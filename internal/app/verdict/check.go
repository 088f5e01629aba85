// Package verdict decides whether a recording answers a question, and whether the answer is yes.
// check, --expect, scripts and diff all ask here. Every reason for "no answer" is in answer.go.
package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"ticktap/internal/app/query"
	"ticktap/replay"
)

// ErrFailed is a check that didn't hold. It has said why already. Any other error means that there is no answer.
var ErrFailed = errors.New("the check failed")

// Healthy is what is expected when nothing else is.
const Healthy = "warnings + errors == 0"

// Check is the conditions that a whole recording must meet.
type Check struct {
	// AllowGaps lets it pass although traffic is missing.
	AllowGaps bool
	// Incomplete says how the file is cut short, or is empty.
	Incomplete string
	Ignores    Ignores
	conditions []*Condition
	// asked and scripted are the outcomes of the last run: of the conditions, and of the script.
	asked, scripted []Outcome
}

// Expect adds conditions. It compiles them, so that a wrong one is known before any work is done.
func (c *Check) Expect(sources ...string) error {
	for _, source := range sources {
		condition, err := query.Compile[Facts](source)
		if condition == nil {
			return cmp.Or(err, errors.New("--expect is empty"))
		}
		c.conditions = append(c.conditions, condition)
	}
	return nil
}

// Tally counts expectations.
type Tally struct {
	Tried, Failed int
	// unexamined counts the failures that say only that the recording couldn't be read.
	unexamined int
	outcomes   []Outcome
}

// Add counts one more.
func (t *Tally) Add(o Outcome) {
	t.outcomes = append(t.outcomes, o)
	if t.Tried++; !o.Holds {
		t.Failed++
	}
	if o.unexamined {
		t.unexamined++
	}
}

// Script is a file of commands, whose expectations are part of a check.
type Script struct {
	Name string
	Run  func() (Tally, error)
}

// Run tries every condition on a finished session and writes the outcomes to out. Then it
// runs the script, which may be nil. A check that passes may come with a warning.
func (c *Check) Run(out io.Writer, s *replay.Session, script *Script) (warning string, err error) {
	tally, err := c.try(out, s)
	if c.asked, c.scripted = tally.outcomes, nil; err != nil {
		return "", err
	}
	if script != nil {
		more, err := script.Run()
		if c.scripted = more.outcomes; err != nil {
			return "", err
		}
		if tally.Tried+more.Tried == 0 {
			coverage := CoverageOf(s)
			_, gap := c.canPass(s)
			if err := cmp.Or(coverage.Unexamined(), gap); err != nil {
				return "", err
			}
			return fmt.Sprintf("nothing was checked, for %s has no expect; a bare check is 'expect %s'", script.Name, Healthy), nil
		}
		tally.Failed, tally.unexamined = tally.Failed+more.Failed, tally.unexamined+more.unexamined
	}
	return c.conclude(s, tally)
}

func (c *Check) conclude(s *replay.Session, tally Tally) (warning string, err error) {
	if tally.Failed > tally.unexamined {
		return "", ErrFailed
	}
	if tally.Failed > 0 {
		coverage := CoverageOf(s)
		return "", cmp.Or(coverage.Unexamined(), ErrFailed)
	}
	return c.canPass(s)
}

// FactsAtEnd sums up a finished session, with its first connection in view.
func FactsAtEnd(s *replay.Session) *Facts {
	var first *replay.Connection
	if conns := s.Connections(); len(conns) > 0 {
		first = s.Result(conns[0].ID)
	}
	return FactsOf(s, s, first, "")
}

// Ask decides one expectation as Run does, on the facts of s, from which the ignored findings are already taken.
// The outcome is valid if the error is nil or [ErrFailed].
func (c Check) Ask(s *replay.Session, facts *Facts, source string) (Outcome, error) {
	c.conditions = nil
	if err := c.Expect(source); err != nil {
		return Outcome{}, err
	}
	outcome, err := facts.Judge(c.conditions[0])
	if err != nil {
		return Outcome{}, err
	}
	var tally Tally
	tally.Add(outcome)
	_, err = c.conclude(s, tally)
	return outcome, err
}

func (c *Check) try(out io.Writer, s *replay.Session) (tally Tally, err error) {
	facts := FactsAtEnd(s)
	matches, err := facts.Ignore(c.Ignores)
	if err != nil {
		return tally, err
	}
	for _, m := range matches {
		if _, err := fmt.Fprintln(out, "ignored:", m); err != nil {
			return tally, err
		}
	}
	for _, condition := range c.conditions {
		outcome, err := facts.Judge(condition)
		if err != nil {
			return tally, err
		}
		if _, err := fmt.Fprintln(out, outcome); err != nil {
			return tally, err
		}
		tally.Add(outcome)
	}
	return tally, nil
}
