package debugger

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/kind"
	"ticktap/internal/app/query"
	"ticktap/model/rule"
	"ticktap/replay"
)

// trigger is when a breakpoint's condition is tried, which follows from the names in it.
type trigger uint8

const (
	onWorld trigger = iota
	onEntity
	onEvent
	onFinding
)

// Breakpoint pauses the view, and never the game, when its condition comes true.
type Breakpoint struct {
	Number, Hits int
	condition    *query.Filter[query.Subject]
	trigger      trigger
	// holds has the entities for which the condition is true, or "" for the world. It is nil until it has been tried.
	holds map[string]bool
	// seen is the count of sightings up to which it has been hit.
	seen int
	// shown is the sighting that was on show at the last move.
	shown int
}

func (b *Breakpoint) String() string { return b.condition.String() }

// resetBreakpoints makes them start afresh from the position. The fault that is on show there is no new hit.
func (d *Debugger) resetBreakpoints() {
	for _, b := range d.breakpoints {
		if b.holds, b.seen, b.shown = nil, 0, 0; d.hindsight != nil {
			b.shown = d.hindsight.sighting
		}
	}
}

// Breakpoints returns the breakpoints in order. The caller must not change them.
func (d *Debugger) Breakpoints() []*Breakpoint { return d.breakpoints }

// compile checks a condition, also against the game in view.
func (d *Debugger) compile(source string) (*query.Filter[query.Subject], error) {
	condition, err := query.Compile[query.Subject](source)
	return condition, cmp.Or(err, d.suits(condition))
}

// suits fails if the condition, which may be nil, names a type or a packet that the game in view lacks.
func (d *Debugger) suits(condition *query.Filter[query.Subject]) error {
	var whole []*replay.Connection
	if !d.Loading() && !d.live {
		whole = d.timeline.Head().Connections()
	}
	return cmp.Or(condition.Suits(d.loadedConn()), query.SuitsPackets(condition, d.loadedConn(), whole))
}

func (d *Debugger) addBreakpoint(source string) (string, error) {
	if source == "" {
		return d.listBreakpoints(), nil
	}
	condition, err := d.compile(source)
	if err != nil {
		return "", err
	}
	b := &Breakpoint{Number: d.lastNumber + 1, condition: condition}
	switch {
	case condition.Uses(query.Names[query.Finding]()...):
		b.trigger = onFinding
	case query.AboutEvent(condition):
		b.trigger = onEvent
	case condition.AboutEntity():
		b.trigger = onEntity
	}
	d.lastNumber, d.breakpoints = b.Number, append(d.breakpoints, b)
	text := fmt.Sprintf("breakpoint %d: %s", b.Number, b)
	// It is set all the same, because one script may serve several games.
	return text + d.idleRules(condition), nil
}

// idleRules has a line for each rule that the condition names, and that doesn't run on the connection in view.
func (d *Debugger) idleRules(condition *query.Filter[query.Subject]) (lines string) {
	c := d.loadedConn()
	if c == nil {
		return ""
	}
	note := func(name string) error {
		if r := rule.Named(name); r != nil && !runsOn(r, c) {
			lines += fmt.Sprintf("\n%s can't be found here: it is only for %s", name, r.Applies())
		}
		return nil
	}
	_, _ = condition.CheckTexts("rule", note), condition.CheckTexts("found", note) // note never fails
	return lines
}

// runsOn goes by the rule's own words, such as "Minecraft 1.21.2 and later". A version that isn't known passes.
func runsOn(r *rule.Rule, c *replay.Connection) bool {
	games := kind.Of(c.Opening.Game).Games
	_, rest, named := strings.Cut(r.Applies(), games)
	release, orLater := strings.CutSuffix(strings.TrimSpace(rest), " and later")
	first, limited := protocol.Named(release)
	used, known := protocol.Lookup(c.World.Status().Protocol)
	if !limited || !known {
		return named
	}
	return used.Number == first.Number || orLater && used.Number > first.Number
}

func (d *Debugger) listBreakpoints() string {
	var lines []string
	for _, b := range d.breakpoints {
		lines = append(lines, fmt.Sprintf("breakpoint %d: %s (hits: %d)", b.Number, b, b.Hits))
	}
	return cmp.Or(strings.Join(lines, "\n"), "no breakpoints")
}

func (d *Debugger) deleteBreakpoint(args string) (string, error) {
	i := slices.IndexFunc(d.breakpoints, func(b *Breakpoint) bool { return strconv.Itoa(b.Number) == args })
	switch {
	case args == "all":
		d.breakpoints = nil
	case i < 0:
		return "", fmt.Errorf("there is no breakpoint %s", args)
	default:
		d.breakpoints = slices.Delete(d.breakpoints, i, i+1)
	}
	d.hunting = d.hunting && len(d.breakpoints) > 0
	return "", nil
}

func (d *Debugger) resume(string) (string, error) {
	if len(d.breakpoints) == 0 {
		return d.seek("end")
	}
	d.player.Stop(d.player.At())
	d.hunting = true
	return "", nil
}
