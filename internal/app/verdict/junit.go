package verdict

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/safetext"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
	Printed  string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string     `xml:"name,attr"`
	Class   string     `xml:"classname,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// WriteJUnit writes a check of the recording called name as JUnit XML, with a test case for each expectation.
// printed is the check's text, and result is how it ended. It need not have come as far as [Check.Run].
func (c *Check) WriteJUnit(w io.Writer, name, printed string, result error) error {
	suite := junitSuite{Name: safetext.Line(name), Printed: printed}
	for _, o := range slices.Concat(c.asked, c.scripted) {
		test := junitCase{Name: o.condition.String()}
		if !o.Holds {
			test.Failure = &junitNote{safetext.Line(strings.Join(o.values, "; ")), o.String()}
			suite.Failures++
		}
		suite.add(test)
	}
	for _, condition := range c.conditions[len(c.asked):] {
		suite.add(junitCase{Name: condition.String(), Skipped: &junitNote{Message: "the check stopped before this had an answer"}})
		suite.Skipped++
	}
	// Whatever gives status 2 must show in the file, even if every expectation held.
	if result != nil && !errors.Is(result, ErrFailed) {
		suite.add(junitCase{Name: "the check has an answer", Error: &junitNote{safetext.Line(result.Error()), safetext.Line(hint.Line(result))}})
		suite.Errors++
	}
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(w, "%s%s\n", xml.Header, text)
	}
	return err
}

// add numbers a name that came before, because CI systems merge the cases of one name.
func (s *junitSuite) add(test junitCase) {
	test.Name, test.Class = safetext.Line(test.Name), s.Name
	if s.Tests++; slices.ContainsFunc(s.Cases, func(earlier junitCase) bool { return earlier.Name == test.Name }) {
		test.Name += fmt.Sprintf(" (case %d)", s.Tests)
	}
	s.Cases = append(s.Cases, test)
}
