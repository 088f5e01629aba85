package report

import (
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/safetext"
	"ticktap/model"
)

const (
	textWidth = 100
	// widestCell leaves room for the figures beside a name that comes from the game.
	widestCell = 48
	unknown    = "unknown"
)

// page collects lines of text that is safe for a terminal.
type page struct{ strings.Builder }

// line writes text after lead, and wraps it with the same indent.
func (p *page) line(lead, text string) {
	indent := "\n" + strings.Repeat(" ", len(lead))
	p.WriteString(lead + strings.Join(prose.Wrap(safetext.Line(text), textWidth-len(lead)), indent) + "\n")
}

func (p *page) gap() { p.WriteByte('\n') }

// list writes items after lead, parted by commas. It wraps only between them.
func (p *page) list(lead string, items []string) {
	text := ""
	for _, item := range items {
		if text != "" && len(lead)+len(text)+len(", ,")+len(item) > textWidth {
			p.line(lead, text+",")
			text = ""
		} else if text != "" {
			text += ", "
		}
		text += item
	}
	p.line(lead, text)
}

// table writes indented rows. align has an l or an r for each column.
func (p *page) table(align string, rows [][]string) {
	widths := make([]int, len(align))
	for _, row := range rows {
		for i := range row {
			row[i] = ansi.Truncate(safetext.Line(row[i]), widestCell, "…")
			widths[i] = max(widths[i], ansi.StringWidth(row[i]))
		}
	}
	for _, row := range rows {
		for i, cell := range row {
			room := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			if row[i] = cell + room; align[i] == 'r' {
				row[i] = room + cell
			}
		}
		p.WriteString("  " + strings.TrimRight(strings.Join(row, "  "), " ") + "\n")
	}
}

func (p *page) writeTo(w io.Writer) error {
	_, err := io.WriteString(w, p.String())
	return err
}

// figure writes a measure with the given decimals.
func figure(m model.Measure, decimals int, unit string) string {
	if !m.Known {
		return unknown
	}
	if math.Abs(m.Value) < math.Pow10(-decimals)/2 {
		m.Value = 0 // not "-0.00"
	}
	return strconv.FormatFloat(m.Value, 'f', decimals, 64) + unit
}
