package query

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
)

// Verdict is what an expectation can ask about: a recording up to one moment,
// summed over its connections, and the entity that a script has selected.
type Verdict struct {
	Counters
	// Grouped has the same counters, under the name that the JSON report gives them.
	Grouped Counters `expr:"counters"`
	Entity

	AtMs        float64 `expr:"at_ms"`
	DurationMs  float64 `expr:"duration_ms"`
	Connections int     `expr:"connections"`
	Ping        float64 `expr:"ping"`
	TPS         float64 `expr:"tps"`
	Warnings    int     `expr:"warnings"`
	Errors      int     `expr:"errors"`

	Findings []Episode `expr:"findings"`
	Segments []Segment `expr:"segments"`
	Entities []Entity  `expr:"entities"`

	// Found counts a rule's sightings. The other two fail if there is no such thing.
	Found       func(rule string) int              `expr:"found"`
	SegmentCall func(name string) (Segment, error) `expr:"segment"`
	EntityCall  func(id string) (Entity, error)    `expr:"entity"`

	unknown []string
	conns   []*replay.Connection
	// bodies counts the corrections of rigid bodies.
	bodies int
}

// Counters are those of the report.
type Counters struct {
	Packets     int `expr:"packets"`
	Undecoded   int `expr:"undecoded"`
	Corrections int `expr:"corrections"`
	HardSnaps   int `expr:"hard_snaps"`
	Starved     int `expr:"starved"`
	Unresolved  int `expr:"unresolved"`
	Ghosts      int `expr:"ghosts"`
	Buffered    int `expr:"buffered"`
	Sampled     int `expr:"sampled"`
	Evicted     int `expr:"evicted"`
}

func (c *Counters) add(o model.Counters) {
	*c = Counters{
		c.Packets + o.Packets, c.Undecoded + o.Undecoded, c.Corrections + o.Corrections, c.HardSnaps + o.HardSnaps, c.Starved + o.Starved,
		c.Unresolved + o.Unresolved, c.Ghosts + o.Ghosts, c.Buffered + o.Buffered, c.Sampled + o.Sampled, c.Evicted + o.Evicted,
	}
}

// Episode is a finding with all its sightings.
type Episode struct {
	Finding
	Number int     `expr:"number"`
	Conn   int     `expr:"conn"`
	Entity string  `expr:"entity"`
	AtMs   float64 `expr:"at_ms"`
	Count  int     `expr:"count"`

	// Source is the finding itself.
	Source model.Finding `expr:"-"`
}

func (e Episode) String() string {
	return fmt.Sprintf("%d. %s %s at %s: %s", e.Number, e.Severity, e.Rule, timecode.Format(e.Source.At), e.Message)
}

// Segment is the corrections during one kind of move.
type Segment struct {
	Name        string  `expr:"name"`
	Runs        int     `expr:"runs"`
	Corrections int     `expr:"corrections"`
	PerRun      float64 `expr:"per_run"`
	Largest     float64 `expr:"largest"`
}

// VerdictOf sums up a session. selected is an entity of the connection in view, which may be nil,
// and which stands in for that one of the session's results.
func VerdictOf(s *replay.Session, inView *replay.Connection, selected string) *Verdict {
	v := &Verdict{AtMs: timecode.Millis(s.Now()), Connections: len(s.Connections()), Entity: EntityOf(&model.Entity{})}
	v.DurationMs, v.Ping, v.TPS = v.AtMs, math.NaN(), math.NaN()
	v.Found, v.SegmentCall, v.EntityCall = v.found, v.segment, v.entity
	if inView != nil {
		e, _ := inView.World.Entity(selected)
		v.Entity, v.Ping, v.TPS = EntityOf(&e), number(inView.Ledger.Ping), number(inView.World.Status().TPS)
	}
	for _, c := range s.Results() {
		if inView != nil && c.ID == inView.ID {
			c = inView
		}
		v.conns = append(v.conns, c)
		v.addConnection(c)
	}
	for _, f := range replay.NumberFindings(v.conns) {
		v.addFinding(f)
	}
	v.Grouped = v.Counters
	return v
}

func (v *Verdict) addFinding(f replay.NumberedFinding) {
	v.Findings = append(v.Findings, Episode{FindingOf(&f.Finding), f.Number, f.Conn, f.Entity, timecode.Millis(f.At), f.Count, f.Finding})
	switch f.Severity {
	case rule.Warning:
		v.Warnings++
	case rule.Error:
		v.Errors++
	}
}

func (v *Verdict) addConnection(c *replay.Connection) {
	ledger := c.Ledger
	v.add(ledger.Counters)
	v.bodies += ledger.BodyCorrections()
	v.unknown = append(v.unknown, ledger.Unknown()...)
	for _, s := range ledger.Segments() {
		i := slices.IndexFunc(v.Segments, func(known Segment) bool { return known.Name == s.Name })
		if i < 0 {
			i, v.Segments = len(v.Segments), append(v.Segments, Segment{Name: s.Name})
		}
		sum := &v.Segments[i]
		sum.Runs, sum.Corrections, sum.Largest = sum.Runs+s.Runs, sum.Corrections+s.Corrections, max(sum.Largest, number(s.Largest))
		sum.PerRun = float64(sum.Corrections) / float64(max(sum.Runs, 1))
	}
	for _, e := range c.World.Entities(nil) {
		v.Entities = append(v.Entities, EntityOf(&e))
	}
}

func (v *Verdict) found(name string) (sightings int) {
	for _, f := range v.Findings {
		if f.Rule == name {
			sightings += f.Count
		}
	}
	return sightings
}

func (v *Verdict) segment(name string) (Segment, error) {
	var names []string
	for _, s := range v.Segments {
		if names = append(names, s.Name); s.Name == name {
			return s, nil
		}
	}
	return Segment{}, fmt.Errorf("there is no segment %q; there are: %s", name, cmp.Or(strings.Join(names, ", "), "none"))
}

func (v *Verdict) entity(id string) (Entity, error) {
	for _, e := range v.Entities {
		if id != "" && (e.ID == id || e.UUID == id || e.Label == id) {
			return e, nil
		}
	}
	return Entity{}, fmt.Errorf("there is no entity %q at this moment", id)
}

// rulesBehind are the rules that each counter counts.
var rulesBehind = map[string][]*rule.Rule{
	"undecoded": {rule.Undecoded}, "corrections": {rule.Correction, rule.HardSnap}, "hard_snaps": {rule.HardSnap},
	"per_run": {rule.Correction}, "largest": {rule.Correction},
	"starved": {rule.Starved, rule.StepStutter}, "unresolved": {rule.UnresolvedParent},
	"ghosts": {rule.GhostReplay, rule.GhostRetimed, rule.TeleportTransformDesync, rule.LateJoinBlend, rule.Orphan},
}

// Outcome is the result of an expectation.
type Outcome struct {
	Holds bool
	// Values are the sides of its comparisons, as "corrections is 3", and Behind the findings that it is about.
	Values []string
	Behind []Episode
}

// Judge tries an expectation. One that the recording can't answer is an error, never a pass.
func (v *Verdict) Judge(f *Filter[Verdict]) (Outcome, error) {
	if err := v.canAnswer(f); err != nil {
		return Outcome{}, err
	}
	holds, err := f.Match(v)
	if holds || err != nil {
		return Outcome{Holds: holds}, err
	}
	var o Outcome
	for _, source := range operands(f.String()) {
		if operand, err := CompileValue[Verdict](source); err == nil {
			if value, err := operand.Show(v); err == nil {
				o.Values = append(o.Values, source+" is "+value)
			}
		}
	}
	if v.bodies > 0 && (f.Uses("corrections") || f.Uses("counters") && slices.Contains(f.members, "corrections")) {
		o.Values = append(o.Values, fmt.Sprintf("rigid-body corrections are %d of them, and only a hard snap among those is a finding", v.bodies))
	}
	named := slices.ContainsFunc(f.texts, func(text string) bool { return rule.Named(text) != nil })
	for _, e := range v.Findings {
		counted := slices.ContainsFunc(slices.Concat(f.names, f.members), func(name string) bool { return slices.Contains(rulesBehind[name], e.Source.Rule) })
		if counted || slices.Contains(f.texts, e.Rule) || !named && f.Uses("findings", "warnings", "errors") && (e.Source.Severity > rule.Info || v.Warnings+v.Errors == 0) {
			o.Behind = append(o.Behind, e)
		}
	}
	return o, nil
}

func (v *Verdict) canAnswer(f *Filter[Verdict]) error {
	uses := func(name string) bool { return f.Uses(name) || slices.Contains(f.members, name) }
	for _, counter := range v.unknown {
		about := uses(counter) || counter == "corrections" && (uses("per_run") || uses("largest") || slices.Contains(f.texts, rule.Correction.Name))
		if about {
			return hint.With(fmt.Errorf("%q: this recording can't tell %s", f, counter), "'ticktap report' lists what is unknown; record through 'ticktap mc' or 'ticktap ws' to know more")
		}
	}
	switch {
	case v.Connections == 0 && !f.Uses("connections"):
		return hint.With(errors.New("there is no connection to judge"), "check that the client joined the tap's address, and not the server's")
	case v.Connections == 0:
	case !slices.ContainsFunc(v.conns, func(c *replay.Connection) bool { return !c.NeverJoined() }):
		return hint.With(errors.New("there is nothing to judge: "+v.conns[len(v.conns)-1].Ending()), "record a player who gets past the login")
	default:
		if err := f.Suits(v.conns[0]); err != nil {
			return err
		}
	}
	for _, c := range f.compared {
		if _, err := v.segment(c.text); c.field == "name" && err != nil {
			return fmt.Errorf("%q, column %d: %w", f, c.column, err)
		}
	}
	return f.NeedsEntity(v.ID != "")
}

// NeedsEntity fails if the expression is about the selected entity and none is there.
func (f *Filter[Env]) NeedsEntity(there bool) error {
	if !there && f.Uses(Names[Entity]()...) {
		return hint.With(fmt.Errorf("%q: no entity is selected, or it isn't there at this moment", f), `write entity("ID").NAME, or select one first`)
	}
	return nil
}
