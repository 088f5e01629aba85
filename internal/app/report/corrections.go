package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ticktap/model"
)

// Segment is the corrections during one kind of move.
type Segment struct {
	Name        string        `json:"name"`
	Runs        int           `json:"runs"`
	Corrections int           `json:"corrections"`
	Largest     model.Measure `json:"largest"`
}

// Correction is the server overruling the client once.
type Correction struct {
	At       Millis        `json:"at_ms"`
	Entity   string        `json:"entity"`
	Kind     string        `json:"kind,omitempty"`
	From     model.Point   `json:"from"`
	To       model.Point   `json:"to"`
	Distance model.Measure `json:"distance"`
	Depth    model.Measure `json:"replay_depth"`
	Ping     model.Measure `json:"ping_ms"`
	Packet   int           `json:"packet"`
	Segments []string      `json:"segments"`
	Base     string        `json:"base,omitempty"`
}

// Teleport is the server placing the player on purpose.
type Teleport struct {
	At       Millis             `json:"at_ms"`
	Kind     model.TeleportKind `json:"kind"`
	From     model.Point        `json:"from"`
	To       model.Point        `json:"to"`
	Distance model.Measure      `json:"distance"`
	Packet   int                `json:"packet"`
}

func (c *Connection) addCorrections(l *model.Ledger) {
	c.Segments, c.Corrections, c.Teleports = []Segment{}, []Correction{}, []Teleport{}
	for _, t := range l.Teleports() {
		c.Teleports = append(c.Teleports, Teleport{Millis(t.At), t.Kind, t.From, t.To, t.Distance, t.Packet})
	}
	for _, s := range l.Segments() {
		c.Segments = append(c.Segments, Segment{s.Name, s.Runs, s.Corrections, s.Largest})
	}
	for _, k := range l.Corrections() {
		c.Corrections = append(c.Corrections, Correction{
			Millis(k.At), k.Entity, k.Kind, k.From, k.To, k.Distance, k.Depth, k.Ping, k.Packet, k.Segments, k.Base,
		})
	}
}

// moves writes the table of corrections per move. counted is false if the source can't tell them.
func (p *page) moves(segments []Segment, counted bool) {
	if len(segments) == 0 {
		return
	}
	p.gap()
	p.table("lrrrr", moveRows(segments, counted))
}

func moveRows(segments []Segment, counted bool) [][]string {
	rows := [][]string{{"move", "runs", "corrections", "per run", "largest"}}
	for _, s := range segments {
		row := []string{s.Name, strconv.Itoa(s.Runs), unknown, unknown, distance(s.Largest)}
		if counted {
			row[2], row[3] = strconv.Itoa(s.Corrections), fmt.Sprintf("%.1f", float64(s.Corrections)/float64(s.Runs))
		}
		rows = append(rows, row)
	}
	return rows
}

// shownPlacings is the rows of corrections, or of teleports, in text. JSON has them all.
const shownPlacings = 5

// corrections writes the largest corrections, in order of time.
func (p *page) corrections(all []Correction, logged bool) {
	if len(all) == 0 {
		return
	}
	largest := slices.Clone(all)
	slices.SortStableFunc(largest, func(a, b Correction) int { return cmp.Compare(b.Distance.Value, a.Distance.Value) })
	largest = largest[:min(len(largest), shownPlacings)]
	slices.SortStableFunc(largest, func(a, b Correction) int { return cmp.Compare(a.At, b.At) })
	align, rows := "lrlrl", [][]string{{"corrected", "distance", "to", "ping", ""}}
	if logged { // a log has no ping
		align, rows[0] = "lrllrl", []string{"corrected", "distance", "from", "to", "depth", ""}
	}
	for _, c := range largest {
		note := c.Kind
		if len(c.Segments) > 0 {
			note = strings.TrimSpace(note + " during " + strings.Join(c.Segments, ", "))
		}
		if c.Base != "" {
			note = strings.TrimSpace(note + " on " + c.Base)
		}
		row := []string{place(c.To), figure(c.Ping, 0, " ms"), note}
		if logged {
			row = []string{place(c.From), place(c.To), figure(c.Depth, 0, ""), note}
		}
		rows = append(rows, append([]string{c.At.String(), distance(c.Distance)}, row...))
	}
	p.gap()
	p.table(align, rows)
	if more := len(all) - len(largest); more > 0 {
		p.line("  ", fmt.Sprintf("and %d more, none larger; --format json lists them", more))
	}
}

// teleports writes the first intended teleports. Joins are left out: every connection has one.
func (p *page) teleports(all []Teleport) {
	all = slices.DeleteFunc(slices.Clone(all), func(t Teleport) bool { return t.Kind == model.TeleportJoin })
	if len(all) == 0 {
		return
	}
	rows := [][]string{{"teleported", "distance", "to", "kind"}}
	for _, t := range all[:min(len(all), shownPlacings)] {
		rows = append(rows, []string{t.At.String(), distance(t.Distance), place(t.To), string(t.Kind)})
	}
	p.gap()
	p.table("lrll", rows)
	if more := len(all) - shownPlacings; more > 0 {
		p.line("  ", fmt.Sprintf("and %d more; --format json lists them", more))
	}
}

func distance(m model.Measure) string {
	if !m.Known {
		return unknown
	}
	// Four digits suit a correction, but would give a long teleport an exponent.
	if m.Value >= 1000 {
		return figure(m, 0, "")
	}
	return fmt.Sprintf("%.4g", m.Value)
}

func place(at model.Point) string {
	if !at.Known {
		return unknown
	}
	return fmt.Sprintf("%.2f %.2f %.2f", at.Vec[0], at.Vec[1], at.Vec[2])
}
