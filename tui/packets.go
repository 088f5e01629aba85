package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/internal/helper/timecode"
)

const (
	// packetsAround is how many packets are fetched on either side of the position: more than a tall screen shows.
	packetsAround = 200
	// refetchAfter spares a search on every frame while time runs.
	refetchAfter = 400 * time.Millisecond
)

func packetsView(t *theme, s *scene) *view {
	list := &packetsPane{theme: t, scene: s}
	fields, bytes := &payloadPane{theme: t, list: list}, &payloadPane{theme: t, list: list, hex: true}
	return &view{
		name: "Packets", panes: []pane{list, fields, bytes}, search: list,
		keys: keyGroup{"Packets view", []action{
			bind("e", "one entity's, or all", list.toggleEntity, "e").hint("e", "entity"),
			bind("d", "one direction, or both", list.nextDirection, "d").hint("d", "direction"),
		}},
		layout: func(width, height int) region {
			if width >= wideWidth {
				return across(rest(list), down(rest(fields), rest(bytes)).taking(76))
			}
			return down(rest(list), across(rest(fields), sized(43, bytes)).taking(height*2/5))
		},
	}
}

// showPackets brings up the packets of one entity.
func (s *scene) showPackets(id string) {
	s.packetSearch = debugger.PacketSearch{Entity: id}
	s.open("packets")
}

// packetsPane lists the packets around the position. Its cursor is the position: moving one moves the other.
type packetsPane struct {
	theme *theme
	scene *scene

	rows     []debugger.Packet
	fetched  fetch
	complete bool
	err      error
	// first is the number of the top row, so that rows stay put when others are fetched.
	first, cursor, height int
}

// A fetch is what the rows were fetched for.
type fetch struct {
	search         debugger.PacketSearch
	conn, revision int
	around         int
	at             time.Duration
}

func (p *packetsPane) setQuery(text string) { p.scene.packetSearch.Text = text }
func (p *packetsPane) query() string        { return p.scene.packetSearch.Text }
func (*packetsPane) queryHint() string      { return "words, or an expression" }

func (p *packetsPane) toggleEntity() {
	if search := &p.scene.packetSearch; search.Entity == "" {
		search.Entity = p.scene.selected
	} else {
		search.Entity = ""
	}
}

func (p *packetsPane) nextDirection() {
	ways := []string{"", "s2c", "c2s"}
	p.scene.packetSearch.Dir = ways[(slices.Index(ways, p.scene.packetSearch.Dir)+1)%len(ways)]
}

func (p *packetsPane) keys() keyGroup { return keyGroup{"Packets", scrollKeys(p.height, p.move)} }

func (p *packetsPane) move(rows int) {
	if p.update(); len(p.rows) > 0 {
		p.scene.run(fmt.Sprint("seek packet ", p.rows[clamp(p.cursor+rows, 0, len(p.rows)-1)].Number))
	}
}

func (p *packetsPane) click(_, y int) { p.move(p.indexOf(p.first) + y - p.cursor) }

// indexOf returns the last row at or before a packet, or −1.
func (p *packetsPane) indexOf(number int) int {
	i, found := slices.BinarySearchFunc(p.rows, number, func(row debugger.Packet, n int) int { return cmp.Compare(row.Number, n) })
	if found {
		return i
	}
	return i - 1
}

// update fetches rows when those at hand no longer surround the position.
func (p *packetsPane) update() {
	s, d := p.scene, p.scene.debug
	if s.conn == nil {
		p.rows = nil
		return
	}
	now := fetch{s.packetSearch, d.ConnID(), d.Revision(), s.conn.Ledger.Counters.Packets, s.now}
	was, i := p.fetched, p.indexOf(now.around)
	nearEdge := now.around != was.around && (i < p.height || i >= len(p.rows)-p.height)
	playing := !d.Player().Paused() && now.search != (debugger.PacketSearch{}) && (now.at-was.at).Abs() < refetchAfter
	outdated := now.search != was.search || now.conn != was.conn || now.revision != was.revision
	if outdated || nearEdge && !playing {
		p.rows, p.complete, p.err = d.Packets(now.search, now.around, packetsAround)
		p.fetched = now
	}
	p.cursor = p.indexOf(now.around)
}

func (p *packetsPane) current() *debugger.Packet {
	if p.update(); p.cursor < 0 || p.cursor >= len(p.rows) {
		return nil
	}
	return &p.rows[p.cursor]
}

func (p *packetsPane) view(width, height int) panel {
	t, search := p.theme, p.scene.packetSearch
	p.height = height
	p.update()
	out := panel{title: "Packets"}
	if search.Entity != "" {
		out.title += " of " + inert(search.Entity)
	}
	out.note = strings.TrimSpace(search.Dir + " " + inert(search.Text))
	if !p.complete {
		out.footer = t.dim.Render("searched near this moment only")
	}
	if len(p.rows) == 0 {
		text := "No packet matches"
		if p.err != nil {
			text = inert(p.err.Error())
		}
		out.lines = t.remark(text, width, height)
		return out
	}
	top := max(p.indexOf(p.first), 0)
	if p.cursor < top-1 || p.cursor > top+height {
		top = p.cursor - height*2/3 // after a jump, what led up to it matters most
	}
	top = window(top, p.cursor, height, len(p.rows))
	p.first = p.rows[top].Number
	evidence := p.scene.evidence()
	for i := top; i < min(top+height, len(p.rows)); i++ {
		out.lines = append(out.lines, t.row(p.row(&p.rows[i], i > p.cursor, evidence[p.rows[i].Number], width), i == p.cursor, width))
	}
	return out
}

// evidence has the packets that findings name.
func (s *scene) evidence() map[int]bool {
	numbers := map[int]bool{}
	for _, f := range s.findings {
		for _, n := range f.Packets {
			numbers[n] = numbers[n] || isFault(f)
		}
	}
	return numbers
}

func (p *packetsPane) row(row *debugger.Packet, future, evidence bool, width int) string {
	t := p.theme
	mark, dir, name := " ", t.wire.Render("s2c"), t.plain
	if evidence {
		mark = t.warning.Render("▲")
	}
	if row.FromClient {
		dir = t.drawn.Render("c2s")
	}
	if future {
		name = t.dim
	}
	var fields string
	if len(row.Events) > 0 {
		text := row.Events[0].Fields
		fields = strings.NewReplacer(`"`, "", ",", " ").Replace(strings.Trim(inert(text[:min(len(text), 2*width)]), "{}"))
	}
	return mark + t.dim.Render(fmt.Sprintf("%7d %s ", row.Number, timecode.Format(row.At))) + dir + " " +
		name.Render(fit(inert(row.Name), 21)) + t.dim.Render(fmt.Sprintf("%5d B  %s", row.Size, cut(fields, width)))
}
