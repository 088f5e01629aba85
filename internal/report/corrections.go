package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/safetext"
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
}

func (c *Connection) addCorrections(l *model.Ledger) {
	c.Segments, c.Corrections = []Segment{}, []Correction{}
	for _, s := range l.Segments() {
		c.Segments = append(c.Segments, Segment{s.Name, s.Runs, s.Corrections, s.Largest})
	}
	for _, k := range l.Corrections() {
		c.Corrections = append(c.Corrections, Correction{
			Millis(k.At), k.Entity, k.Kind, k.From, k.To, k.Distance, k.Depth, k.Ping, k.Packet, k.Segments,
		})
	}
}

// moves writes the table of corrections per move. counted is false if the source can't tell them.
func (p *page) moves(segments []Segment, counted bool) {
	if len(segments) == 0 {
		return
	}
	const widestName = 40 // leaves room for the figures on one line
	rows, width := [][5]string{{"move", "runs", "corrections", "per run", "largest"}}, len("move")
	for _, s := range segments {
		row := [5]string{ansi.Truncate(safetext.Line(s.Name), widestName, "…"), strconv.Itoa(s.Runs), "unknown", "unknown", "unknown"}
		if counted {
			row[2], row[3] = strconv.Itoa(s.Corrections), fmt.Sprintf("%.1f", float64(s.Corrections)/float64(s.Runs))
		}
		if s.Largest.Known {
			row[4] = fmt.Sprintf("%.4g", s.Largest.Value)
		}
		rows, width = append(rows, row), max(width, ansi.StringWidth(row[0]))
	}
	p.line("", "")
	for _, row := range rows {
		name := row[0] + strings.Repeat(" ", width-ansi.StringWidth(row[0]))
		p.line("  ", fmt.Sprintf("%s %6s %12s %8s %9s", name, row[1], row[2], row[3], row[4]))
	}
}
