package tui

import (
	"context"
	"fmt"
	"slices"
	"sort"
	"strings"

	"ticktap/internal/app/debugger"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
)

// tickList is the list of packets while it is grouped by tick.
type tickList struct {
	debugger.Grouping
	fetched fetch
	// starts has the line of each group, and then the number of lines.
	starts []int
	// opened has the open groups, by their first packet.
	opened map[int]bool
	// onPacket tells the first packet of an open group from its heading: they share a position.
	onPacket bool
	// top is the line at the top of the pane.
	top int
}

// heading is the part of a line that is a group itself, and none of its packets.
const heading = -1

func (l *tickList) isOpen(g *debugger.Group) bool {
	return len(g.Numbers) > 1 && l.opened[g.Numbers[0]]
}

func (l *tickList) count() int { return l.starts[len(l.Groups)] }

func (l *tickList) arrange() {
	l.starts = append(l.starts[:0], 0)
	for i := range l.Groups {
		lines := 1
		if g := &l.Groups[i]; l.isOpen(g) {
			lines += len(g.Numbers)
		}
		l.starts = append(l.starts, l.starts[i]+lines)
	}
}

// at returns a line's group, its place in that, and its packet.
func (l *tickList) at(line int) (g *debugger.Group, part, number int) {
	i := sort.SearchInts(l.starts, line+1) - 1
	g, part = &l.Groups[i], line-l.starts[i]-1
	return g, part, g.Numbers[max(part, 0)]
}

// lineOf returns the line of a packet, or else of the last group before it, or −1.
func (l *tickList) lineOf(number int) int {
	last := sort.Search(len(l.Groups), func(i int) bool { return l.Groups[i].Numbers[0] > number }) - 1
	for i := last; i >= 0; i-- {
		g := &l.Groups[i]
		if part, found := slices.BinarySearch(g.Numbers, number); found {
			if l.isOpen(g) && (part > 0 || l.onPacket) {
				return l.starts[i] + 1 + part
			}
			return l.starts[i]
		}
	}
	if last < 0 {
		return -1
	}
	return l.starts[last]
}

// updateTicks groups again once the position is half way to an end of what is at hand.
func (p *packetsPane) updateTicks(now fetch) {
	l := &p.ticks
	if l.starts == nil || !now.sameSource(l.fetched) {
		l.Grouping, l.fetched, p.rows = debugger.Grouping{}, fetch{conn: -1}, nil
		l.arrange()
		p.reading.cancel()
	}
	for p.grouping.keepFor(now); ; {
		if got, asked, err := p.grouping.take(p.scene); asked != nil {
			l.replace(got)
			l.fetched, p.complete, p.err = *asked, !got.Short, err
		}
		if p.grouping.pending() || !p.needsGroups(now) {
			break
		}
		p.grouping.start(p.scene, now, p.countFor(l.fetched, now, 2*p.height), func(ctx context.Context, r debugger.Reader, count int) (debugger.Grouping, error) {
			return r.Groups(ctx, now.around, count)
		})
	}
	p.cursor = l.lineOf(now.around)
}

func (p *packetsPane) needsGroups(now fetch) bool {
	l, paused := &p.ticks, p.scene.debug.Player().Paused()
	was := l.fetched
	if !now.sameSource(was) {
		return true
	}
	searchedLately := l.Short && (now.at-was.at).Abs() < refetchAfter
	if p.err != nil && now.around == was.around || !paused && searchedLately {
		return false
	}
	nearStart := l.First > 1 && now.around < (l.First+was.around)/2
	nearEnd := l.Last < now.total && now.around > (l.Last+was.around)/2
	return nearStart || nearEnd || paused && was.count < 2*p.height
}

// replace takes other groups, and keeps the same line at the top.
func (l *tickList) replace(groups debugger.Grouping) {
	var topPacket, topPart int
	if l.top < l.count() {
		_, topPart, topPacket = l.at(l.top)
	}
	l.Grouping = groups
	l.arrange()
	onPacket := l.onPacket
	l.onPacket = topPart != heading
	l.top, l.onPacket = max(l.lineOf(topPacket), 0), onPacket
}

// packetOn returns the packet of a line. If that isn't at hand, it fetches those of the pages around it.
// Until they come, the packet has only its number and time.
func (p *packetsPane) packetOn(line int) *debugger.Packet {
	l := &p.ticks
	g, _, number := l.at(line)
	for asked := false; ; asked = true {
		if got, done, err := p.reading.take(p.scene); done != nil {
			p.rows, p.err = got.rows, err
		}
		if i := p.indexOf(number); i >= 0 && p.rows[i].Number == number {
			return &p.rows[i]
		}
		if asked || p.reading.pending() || p.err != nil {
			return &debugger.Packet{Number: number, At: g.At, FromClient: g.FromClient}
		}
		var numbers []int
		for near := max(line-2*p.height, 0); near <= min(line+2*p.height, l.count()-1); near++ {
			_, _, n := l.at(near)
			numbers = append(numbers, n)
		}
		slices.Sort(numbers)
		p.reading.start(p.scene, l.fetched, func(debugger.Reader) int { return len(numbers) }, func(ctx context.Context, r debugger.Reader, _ int) (page, error) {
			rows, err := r.Fetch(ctx, slices.Compact(numbers))
			return page{rows: rows}, err
		})
	}
}

func (p *packetsPane) goToLine(line int) {
	if l := &p.ticks; l.count() > 0 {
		_, part, number := l.at(clamp(line, 0, l.count()-1))
		l.onPacket = part != heading
		p.scene.goToPacket(number)
	}
}

// toggleGroup opens or closes the group of a line, and goes to its heading.
func (p *packetsPane) toggleGroup(line int) {
	l := &p.ticks
	if line < 0 || line >= l.count() {
		return
	}
	g, part, _ := l.at(line)
	if l.opened == nil {
		l.opened = map[int]bool{}
	}
	l.opened[g.Numbers[0]] = !l.isOpen(g)
	l.arrange()
	line -= part + 1
	if p.goToLine(line); l.isOpen(g) {
		l.top = window(l.top, line+min(len(g.Numbers), p.height-1), p.height, l.count()) // to show what has opened
	}
}

func (p *packetsPane) tickLines(width, height int) (lines []string) {
	l, evidence := &p.ticks, p.scene.evidence()
	l.top = p.scrolled(l.top, l.count())
	for line := l.top; line < min(l.top+height, l.count()); line++ {
		var text string
		switch g, part, number := l.at(line); {
		case len(g.Numbers) == 1:
			row := p.packetOn(line)
			text = p.stamp(evidence[number], row.At, row.FromClient) + "  " + p.brief(row, line > p.cursor, width)
		case part == heading:
			text = p.groupRow(g, line > p.cursor, slices.ContainsFunc(g.Numbers, func(n int) bool { return evidence[n] }), width)
		default:
			text = p.mark(evidence[number]) + p.theme.dim.Render(fmt.Sprintf("%*d ", len(timecode.Format(g.At)), number)) + p.brief(p.packetOn(line), line > p.cursor, width)
		}
		lines = append(lines, p.theme.row(text, line == p.cursor, width))
	}
	return lines
}

func (p *packetsPane) groupRow(g *debugger.Group, future, evidence bool, width int) string {
	t := p.theme
	var name string
	if g.Rig != "" {
		name = "rig " + inert(g.Rig) + ": "
	} else if g.Entities > 0 {
		name = prose.Count(g.Entities, "entity") + ": "
	}
	var counts []string
	for _, c := range g.Counts {
		counts = append(counts, prose.Count(c.N, inert(c.Noun)))
	}
	style := t.plain
	if future {
		style = t.dim
	}
	start := p.stamp(evidence, g.At, g.FromClient) + t.accent.Render(foldMarker(p.ticks.isOpen(g))) + style.bold().Render(name)
	size := ", " + byteSize(float64(g.Bytes))
	return start + style.Render(cut(strings.Join(counts, ", "), width-1-cells(start+size))+size)
}

// brief is a packet without its number, time and size.
func (p *packetsPane) brief(row *debugger.Packet, future bool, width int) string {
	subject := p.subject(row, width/3)
	if subject == "" {
		subject = p.theme.dim.Render(inert(row.Name)) + " "
	}
	return subject + p.values(row, future)
}
