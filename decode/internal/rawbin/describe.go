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
	// sameShape is the share of the usual likeness at which two messages have their fields in the same places.
	sameShape = 0.85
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
	t, size := g.runs()
	if numbers := t.smoothNumbers(size); numbers != nil {
		text += fmt.Sprintf(", smooth in size %d: %s", size, strings.Join(numbers, ", "))
	}
	return text
}

// likeness is the share of a message's bytes that the one before has too, or 0 if that has another size.
func (g *group) likeness(i int) float64 {
	if i == 0 || len(g.blobs[i].data) != len(g.blobs[i-1].data) || g.blobs[i].conn != g.blobs[i-1].conn {
		return 0
	}
	same := 0
	for at, b := range g.blobs[i].data {
		same += oneIf(b == g.blobs[i-1].data[at])
	}
	return ratio(same, len(g.blobs[i].data))
}

// runs takes the messages of the most usual size as one track, which breaks where a message is much less like the one before than usual.
func (g *group) runs() (t table, size int) {
	likenesses := map[int][]float64{}
	for i, b := range g.blobs {
		if n, l := len(b.data), g.likeness(i); l > 0 {
			if likenesses[n] = append(likenesses[n], l); len(likenesses[n]) > len(likenesses[size]) {
				size = n
			}
		}
	}
	if size == 0 {
		return t, 0
	}
	slices.Sort(likenesses[size])
	least, last := sameShape*likenesses[size][len(likenesses[size])/2], -1
	for i, b := range g.blobs {
		if len(b.data) != size || g.likeness(i) < least || len(t.rows) >= describedMessages {
			continue
		}
		if last != i-1 {
			t.rows, t.before = append(t.rows, row{data: g.blobs[i-1].data}), append(t.before, -1)
		}
		t.rows, t.before, last = append(t.rows, row{data: b.data}), append(t.before, len(t.rows)-1), i
	}
	return t, size
}

func (t table) smoothNumbers(size int) (names []string) {
	columns := t.smoothColumns(min(size, describedBytes))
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
