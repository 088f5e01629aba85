package verdict

import (
	"errors"
	"fmt"
	"slices"

	"ticktap/internal/helper/hint"
	"ticktap/model/rule"
	"ticktap/replay"
)

// Coverage is what the connections of a recording can tell, taken together. The zero value has none.
type Coverage struct {
	connections int
	unknown     []string
}

// Add takes a connection, with the counters that it can't tell.
func (c *Coverage) Add(unknown []string) {
	c.connections++
	c.unknown = append(c.unknown, unknown...)
}

// Tells reports whether every connection can tell the counter. A sum over only some would pass for the whole.
func (c *Coverage) Tells(counter string) bool {
	return c.connections > 0 && !slices.Contains(c.unknown, counter)
}

// obstacles are the reasons why a condition can have no answer, in the order in which they are told.
var obstacles = []func(*Facts, *Condition) error{
	(*Facts).unknownCounter,
	(*Facts).noConnection,
	(*Facts).nobodyJoined,
	(*Facts).unknownType,
	(*Facts).unknownSegment,
	(*Facts).noEntity,
}

// canAnswer returns the first obstacle, if there is any.
func (v *Facts) canAnswer(f *Condition) error {
	for _, obstacle := range obstacles {
		if err := obstacle(v, f); err != nil {
			return err
		}
	}
	return nil
}

func (v *Facts) unknownCounter(f *Condition) error {
	for _, counter := range v.coverage.unknown {
		if dependsOn(f, counter) {
			return hint.With(fmt.Errorf("%q: this recording can't tell %s", f, counter), "'ticktap report' lists what is unknown; record through 'ticktap mc' or 'ticktap ws' to know more")
		}
	}
	return nil
}

func dependsOn(f *Condition, counter string) bool {
	if counter == "corrections" {
		return f.Mentions(counter, "per_run", "largest") || f.Quotes(rule.Correction.Name)
	}
	return f.Mentions(counter)
}

func (v *Facts) noConnection(f *Condition) error {
	if v.Connections > 0 || f.Uses("connections") {
		return nil
	}
	return hint.With(errors.New("there is no connection to judge"), "check that the client joined the tap's address, and not the server's")
}

func (v *Facts) nobodyJoined(*Condition) error {
	if len(v.conns) == 0 || slices.ContainsFunc(v.conns, func(c *replay.Connection) bool { return !c.NeverJoined() }) {
		return nil
	}
	return hint.With(errors.New("there is nothing to judge: "+v.conns[len(v.conns)-1].Ending()), "record a player who gets past the login")
}

func (v *Facts) unknownType(f *Condition) error {
	if len(v.conns) == 0 {
		return nil
	}
	return f.Suits(v.conns[0])
}

func (v *Facts) unknownSegment(f *Condition) error {
	return f.CheckTexts("name", func(name string) error {
		_, err := v.segment(name)
		return err
	})
}

func (v *Facts) noEntity(f *Condition) error { return f.NeedsEntity(v.ID != "") }

// canPass is the last word when all has held: what is missing from a recording may have held the fault.
func (c *Check) canPass(s *replay.Session) (warning string, err error) {
	asksAboutGaps := slices.ContainsFunc(c.conditions, func(f *Condition) bool { return f.Quotes(rule.RecordingGap.Name) })
	switch {
	case s.Gap() == "":
		return "", nil
	case c.AllowGaps || asksAboutGaps:
		return "only part was judged: " + s.Gap(), nil
	}
	return "", hint.With(errors.New("an incomplete recording can't pass: "+s.Gap()), "record it again, or add --allow-gaps to judge what is there")
}
