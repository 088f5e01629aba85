package tune

import (
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	"ticktap/internal/helper/safetext"
)

const (
	barWidth = 20
	// maxBlamed is how many findings are quoted, so that the plots stay in sight.
	maxBlamed = 3
)

// WriteText plots each trade-off as two columns of bars.
func (r *Result) WriteText(w io.Writer) error {
	lines := []string{fmt.Sprintf("Connection %d, client assumed: %s", r.Conn, r.Client)}
	if len(r.Sweeps) == 0 && len(r.Blamed) == 0 {
		lines = append(lines, "", "Nothing to tune: no smoothed motion, bodies, followers or starved displays. 'ticktap report' gives the fix for other faults.")
	}
	for _, s := range r.Sweeps {
		lines = append(append(lines, ""), s.lines()...)
	}
	for _, b := range r.Blamed[:min(len(r.Blamed), maxBlamed)] {
		lines = append(lines, "", fmt.Sprintf("Finding %d blames a setting: %s.", b.Number, b.Message))
		for fix := range strings.SplitSeq(b.Fix, "\n") {
			lines = append(lines, "  "+fix)
		}
		if b.Conn != r.Conn {
			lines = append(lines, fmt.Sprintf("  It is on another connection: tune that with --conn %d.", b.Conn))
		}
	}
	if more := len(r.Blamed) - maxBlamed; more > 0 {
		lines = append(lines, "", fmt.Sprintf("'ticktap report' has %d more.", more))
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, strings.TrimRight(safetext.Line(line), " ")); err != nil {
			return err
		}
	}
	return nil
}

func (s Sweep) lines() []string {
	const row = "  %1s %7s  %-*s  %s"
	title := s.Setting
	if s.Subject != "" {
		title += " of " + s.Subject
	}
	lines := []string{title, fmt.Sprintf(row, "", "", barWidth+9, s.Measures[0], s.Measures[1])}
	var most [2]float64
	for _, r := range s.Rows {
		most = [2]float64{max(most[0], r.Measures[0]), max(most[1], r.Measures[1])}
	}
	for _, r := range s.Rows {
		mark := ""
		if r.Value == s.Recommended {
			mark = "→"
		}
		lines = append(lines, fmt.Sprintf(row, mark, r.Value, barWidth+9, bar(r.Measures[0], most[0]), bar(r.Measures[1], most[1])))
	}
	if s.Recommended == "" {
		return append(lines, "  No recommendation: "+s.Why+".")
	}
	return append(lines, fmt.Sprintf("  Recommended: %s=%s, %s.", s.Setting, s.Recommended, s.Why))
}

func bar(v, most float64) string {
	const noise = 0.0005
	if v < noise {
		return fmt.Sprintf("%8d", 0)
	}
	return fmt.Sprintf("%8s %s", strconv.FormatFloat(math.Round(v*1000)/1000, 'f', -1, 64), strings.Repeat("█", int(math.Ceil(v/most*barWidth))))
}
