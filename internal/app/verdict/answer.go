package verdict

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"ticktap/internal/app/query"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
)

// obstacles are the reasons why a condition can have no answer, in the order in which they are told.
var obstacles = []func(*Facts, *Condition) error{
	(*Facts).noConnection,
	(*Facts).nobodyJoined,
	(*Facts).unknownCounter,
	(*Facts).unknownMeasure,
	(*Facts).silentRule,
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
	if v.Connections == 0 {
		return nil // it asks about connections
	}
	for _, counter := range (model.Counters{}).List() {
		if why := v.coverage.whyNoCounter(counter.Name); why != "" && dependsOn(f, counter.Name) {
			return hint.With(fmt.Errorf("%q: this recording can't tell %s, because %s", f, counter.Name, why), adviceFor(why))
		}
	}
	return nil
}

// unknownMeasure stops a question such as !(ping > 100), which would hold for lack of any ping.
func (v *Facts) unknownMeasure(f *Condition) error {
	for _, m := range []struct {
		name  string
		value float64
	}{{"ping", v.Ping}, {"tps", v.TPS}} {
		if f.Uses(m.name) && math.IsNaN(m.value) {
			return hint.With(fmt.Errorf("%q: this recording can't tell %s at this moment", f, m.name), seeReport)
		}
	}
	return nil
}

func (v *Facts) canFind(name string) error {
	if why := v.coverage.whyNoRule(rule.Named(name)); why != "" && v.Connections > 0 {
		return fmt.Errorf("this recording can't tell %s, because %s", name, why)
	}
	return nil
}

// Tells reports whether every counter and rule in an expression is known.
func (v *Facts) Tells(f *Condition) bool { return cmp.Or(v.unknownCounter(f), v.silentRule(f)) == nil }

func dependsOn(f *Condition, counter string) bool {
	return f.Mentions(counter) || counter == "corrections" && f.Mentions("per_run", "largest")
}

// silentRule stops a search for findings that could never come: any rule in found, or all those that rule is matched with.
func (v *Facts) silentRule(f *Condition) error {
	silent := func(name string) error {
		if err := v.canFind(name); err != nil {
			return hint.With(fmt.Errorf("%q: %w", f, err), adviceFor(err.Error()))
		}
		return nil
	}
	for _, name := range f.Sought("found") {
		if err := silent(name); err != nil {
			return err
		}
	}
	var err error
	for _, name := range f.Sought("rule") {
		if err = silent(name); err == nil {
			break
		}
	}
	return err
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

// absentPart stops a question such as !entity("pig").display.shown, which would hold for lack of any display.
func (v *Facts) absentPart(f *Condition) error {
	if f.TestsForNil() {
		return nil
	}
	for _, source := range f.Operands() {
		if operand, err := query.CompileValue[Facts](source); err == nil && operand.Lacks(v) != "" {
			return hint.With(fmt.Errorf("%q: there is no %s", f, operand.Lacks(v)), "'ticktap state' shows what an entity has; test for it with != nil")
		}
	}
	return nil
}

// canHold stops a condition about the game from holding only because nothing was examined.
func (v *Facts) canHold(f *Condition) error {
	rules := slices.Concat(f.Sought("found"), f.Sought("rule"))
	onlyRecordingRules := len(rules) > 0 && !slices.ContainsFunc(rules, func(name string) bool { return !model.AboutRecording(name) })
	aboutFindings := f.Uses("warnings", "errors") || f.Uses("findings", "found") && !onlyRecordingRules
	aboutCounters := slices.ContainsFunc((model.Counters{}).List(), func(c model.Counter) bool {
		return !model.AboutRecording(c.Name) && dependsOn(f, c.Name)
	})
	if aboutFindings || aboutCounters || f.Uses("entities", "segments") {
		return v.coverage.Unexamined()
	}
	return nil
}

// canPass is the last word when all has held.
func (c *Check) canPass(s *replay.Session) (warning string, err error) {
	asksAboutGaps := slices.ContainsFunc(c.conditions, func(f *Condition) bool { return f.Quotes(rule.RecordingGap.Name) })
	if c.Incomplete != "" && !c.AllowGaps {
		return Gaps(c.Incomplete, false) // no rule tells of that, so a question about gaps doesn't cover it
	}
	return Gaps(cmp.Or(s.Gap(), c.Incomplete), c.AllowGaps || asksAboutGaps)
}
