package report

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"time"
)

// A text plot fits an issue's column without scrolling.
const plotColumns, plotRows, plotMargin = 64, 9, 11

// textPlot draws the close-up in ASCII: the position over time, on the axis with the most motion.
// It is empty if no position is known.
func (t *trace) textPlot() string {
	a := t.axes()[0]
	if !a.known {
		return ""
	}
	from, until := t.window()
	grid := make([][]byte, plotRows+1)
	if a.size() == 0 {
		grid = grid[:2]
	}
	for i := range grid {
		grid[i] = bytes.Repeat([]byte{' '}, plotColumns)
	}
	rows, marks := grid[:len(grid)-1], grid[len(grid)-1]
	var legend []string
	for _, s := range t.series() {
		symbol := map[string]byte{"wire": '.', "drawn": '*', "model": 'o'}[s.name]
		legend = append(legend, fmt.Sprintf("%c %s", symbol, s.name))
		for _, p := range t.closeUp {
			if at := s.of(p); at.Known {
				row := int(math.Round((1 - a.share(at.Vec[a.index])) * float64(len(rows)-1)))
				rows[row][column(p.at, from, until, plotColumns)] = symbol
			}
		}
	}
	copy(marks, strings.Repeat("-", plotColumns))
	mark := func(at Millis, symbol byte, name string) {
		if at := time.Duration(at); at >= from && at <= until {
			marks[column(at, from, until, plotColumns)] = symbol
			if entry := fmt.Sprintf("%c %s", symbol, name); legend[len(legend)-1] != entry {
				legend = append(legend, entry)
			}
		}
	}
	for _, k := range t.corrections {
		mark(k.At, 'x', "correction")
	}
	for _, f := range t.findings {
		mark(f.At, '!', "finding")
	}

	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s in %s   %s\n", t.Title(), a.name(), t.unit, strings.Join(legend, "  "))
	for i, row := range rows {
		label := ""
		if i == 0 {
			label = fmt.Sprintf("%.2f", a.high)
		} else if i == len(rows)-1 {
			label = fmt.Sprintf("%.2f", a.low)
		}
		fmt.Fprintf(&b, "%*s |%s\n", plotMargin, label, bytes.TrimRight(row, " "))
	}
	fmt.Fprintf(&b, "%*s +%s\n", plotMargin, "", marks)
	fmt.Fprintf(&b, "%*s  %-*s%*s\n", plotMargin, "", plotColumns/2, Millis(from), plotColumns/2, Millis(until))
	return b.String()
}

// share is where v lies in the range, from 0 to 1.
func (e extent) share(v float64) float64 {
	if e.size() == 0 {
		return 0.5
	}
	return min(max((v-e.low)/e.size(), 0), 1)
}
