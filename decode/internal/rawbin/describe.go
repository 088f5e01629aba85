package rawbin

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/replay/record"
)

const (
	// describedBytes is how far into a message smooth numbers are looked for, and shownNumbers how many are listed.
	describedBytes, shownNumbers = 96, 8
	// describedMessages bounds the messages of one kind that are compared.
	describedMessages = 400
)

// Describe returns a line for each kind of binary message, the server's and the most frequent first: its
// count, sizes and rate, and where it has numbers that change smoothly. Of the game's values, it holds only
// opcodes and the names of events and attachments.
func Describe(records []record.Record) (lines []string) {
	var kinds []*group
	for _, g := range sources(records) {
		if split := g.byOpcode(); split != nil {
			kinds = append(kinds, split...)
		} else {
			kinds = append(kinds, g)
		}
	}
	slices.SortStableFunc(kinds, func(a, b *group) int {
		return cmp.Or(oneIf(a.fromClient)-oneIf(b.fromClient), len(b.blobs)-len(a.blobs))
	})
	for _, g := range kinds {
		lines = append(lines, g.describe())
	}
	return lines
}

func (g *group) describe() string {
	text := "s2c"
	if g.fromClient {
		text = "c2s"
	}
	if g.event != "" {
		text += fmt.Sprintf(" %s %s", strconv.QuoteToASCII(fmt.Sprintf("%.64s", g.event)), g.path)
	}
	if g.opcode != noOpcode {
		text += fmt.Sprintf(" 0x%02x", g.opcode)
	}
	bySize := func(a, b blob) int { return len(a.data) - len(b.data) }
	least, most := len(slices.MinFunc(g.blobs, bySize).data), len(slices.MaxFunc(g.blobs, bySize).data)
	if text += fmt.Sprintf(" ×%d, size %d", len(g.blobs), least); most > least {
		text += fmt.Sprint(" to ", most)
	}
	if span := g.blobs[len(g.blobs)-1].at - g.blobs[0].at; span >= time.Second {
		text += fmt.Sprintf(", %.3g a second", float64(len(g.blobs)-1)/span.Seconds())
	}
	if numbers := g.smoothNumbers(); numbers != nil {
		text += ", smooth: " + strings.Join(numbers, ", ")
	}
	return text
}

// sameStart counts the bytes at the start of a message that the one before has too.
func (g *group) sameStart(i int) (n int) {
	now, before := g.blobs[i].data, g.blobs[i-1].data
	for n < min(len(now), len(before)) && now[n] == before[n] {
		n++
	}
	return n
}

// runs takes the messages of at least some size as one track, which breaks where two don't start with so many equal bytes.
func (g *group) runs(size, start int) (t table) {
	for i, last := 1, -1; i < len(g.blobs) && len(t.rows) < describedMessages; i++ {
		now, before := g.blobs[i], g.blobs[i-1]
		if min(len(now.data), len(before.data)) < size || now.conn != before.conn || g.sameStart(i) < start {
			continue
		}
		if last != i-1 {
			t.rows, t.before = append(t.rows, row{data: before.data}), append(t.before, -1)
		}
		t.rows, t.before, last = append(t.rows, row{data: now.data}), append(t.before, len(t.rows)-1), i
	}
	return t
}

// smoothNumbers compares the bytes that all messages have, and those that half have. Where their fields vary, two line up only if they start alike.
func (g *group) smoothNumbers() (names []string) {
	sizes := make([]int, len(g.blobs))
	for i, b := range g.blobs {
		sizes[i] = len(b.data)
	}
	slices.Sort(sizes)
	for _, size := range slices.Compact([]int{min(sizes[0], describedBytes), min(sizes[len(sizes)/2], describedBytes)}) {
		for start, rows := 0, 0; start <= min(size, maxHead); start++ {
			t := g.runs(size, start)
			if len(t.rows) == rows {
				continue
			}
			rows = len(t.rows)
			if found := t.smoothNumbers(size); len(found) > len(names) {
				names = found
			}
		}
	}
	return names
}

func (t table) smoothNumbers(size int) (names []string) {
	columns := t.smoothColumns(size)
	// A pair shows the width of its numbers better than either does alone.
	var paired, kept []column
	for _, p := range t.pairs(columns) {
		paired = append(paired, p[:]...)
	}
	for _, c := range append(paired, columns...) {
		if !slices.ContainsFunc(kept, func(k column) bool { return k.overlaps(c.view) }) {
			kept = append(kept, c)
		}
	}
	slices.SortFunc(kept, func(a, b column) int { return a.at - b.at })
	for _, c := range kept[:min(len(kept), shownNumbers)] {
		name := fmt.Sprint(c.view, " at ", c.at)
		if c.counts() {
			name += " (counts)"
		}
		names = append(names, name)
	}
	return names
}
