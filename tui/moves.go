package tui

import (
	"fmt"
	"strconv"
	"strings"

	"ticktap/internal/helper/timecode"
	"ticktap/model"
)

// movesPane is the table of corrections per move.
type movesPane struct {
	theme *theme
	scene *scene
	list
}

func (p *movesPane) click(x, y int) { p.list.click(x, y-1) }

func (p *movesPane) keys() keyGroup {
	return keyGroup{"Moves", append(p.scrollKeys(), bind("enter", "go to its first run", func() {
		if all := p.scene.ledger().Segments(); p.cursor < len(all) {
			p.scene.run("pause")
			p.scene.debug.Seek(all[p.cursor].First)
		}
	}, "enter").hint("enter", "go to it"))}
}

func (p *movesPane) view(width, height int) panel {
	t, ledger := p.theme, p.scene.ledger()
	all, out := ledger.Segments(), panel{title: "Corrections per move"}
	if len(all) == 0 {
		out.lines = t.remark("No moves are named. Press m to mark one while live.", width, height)
		return out
	}
	row := func(name, runs, total, each, largest string) string {
		return spread(name, fmt.Sprintf("%4s %5s %5s %7s ", runs, total, each, largest), min(width-1, 56))
	}
	out.lines = append([]string{" " + t.dim.bold().Render(row("MOVE", "RUNS", "TOTAL", "EACH", "LARGEST"))},
		p.rows(t, len(all), width, height-1, func(i int) string {
			s, total, each := all[i], unknown, unknown
			if ledger.Knows("corrections") {
				total, each = strconv.Itoa(s.Corrections), number(float64(s.Corrections)/float64(max(s.Runs, 1)), 1, 5)
			}
			return row(inert(s.Name), strconv.Itoa(s.Runs), total, each, measure(s.Largest, 3, ""))
		})...)
	return out
}

// correctionsPane lists each correction.
type correctionsPane struct {
	theme *theme
	scene *scene
	list
}

func (p *correctionsPane) click(x, y int) { p.list.click(x, y-1) }

func (p *correctionsPane) keys() keyGroup {
	return keyGroup{"Corrections", append(p.scrollKeys(), bind("enter", "see it on the map", func() {
		if all := p.scene.ledger().Corrections(); p.cursor < len(all) {
			p.scene.run("pause")
			p.scene.debug.Seek(all[p.cursor].At)
			p.scene.choose(all[p.cursor].Entity)
			p.scene.open("map")
		}
	}, "enter").hint("enter", "on the map"))}
}

// logged is the table for an engine's log, which has no ping, but has a depth and a base.
func (p *correctionsPane) logged(all []model.Correction, width, height int) []string {
	const format, placeWidth, leastForPlace = "%-9s %8s %5s  %s %s", 27, 76
	places := func(from, to string) string {
		return strings.Join([]string{fitRight(from, placeWidth), fitRight(to, placeWidth)}[2-clamp((width-leastForPlace+placeWidth)/placeWidth, 0, 2):], "")
	}
	t := p.theme
	return append([]string{" " + t.dim.bold().Render(fmt.Sprintf(format, "AT", "DISTANCE", "DEPTH", fit("DURING", 10), fit("BASE", 10))+places("FROM X Y Z", "PUT AT X Y Z"))},
		p.rows(t, len(all), width, height-1, func(i int) string {
			c := all[i]
			during := inert(strings.TrimSpace(strings.Join(c.Segments, ", ") + " " + c.Kind))
			return fmt.Sprintf(format, timecode.Format(c.At), measure(c.Distance, 3, ""), measure(c.Depth, 0, ""), fit(during, 10), fit(inert(c.Base), 10)) +
				t.dim.Render(places(point(c.From, 1, 9), point(c.To, 1, 9)))
		})...)
}

func (p *correctionsPane) view(width, height int) panel {
	t, ledger := p.theme, p.scene.ledger()
	all, out := ledger.Corrections(), panel{title: "Corrections"}
	if len(all) == 0 {
		text := "None"
		if !ledger.Knows("corrections") {
			text = "This source can't tell"
			if limit := ledger.CounterLimit("corrections"); limit.Hint != "" {
				text = "Unknown, because " + limit.Why + ": " + limit.Hint + "."
			}
		} else if ledger.BodyCorrections() > 0 {
			text = fmt.Sprintf("Only rigid-body corrections, %d so far. They are counted, and not listed.", p.scene.conn.Ledger.BodyCorrections())
		}
		out.lines = t.remark(text, width, height)
		return out
	}
	if p.scene.kind().Logged {
		out.note, out.lines = strconv.Itoa(len(all)), p.logged(all, width, height)
		return out
	}
	const format = "%-9s %8s %7s  %s"
	out.note = strconv.Itoa(len(all))
	if n := ledger.BodyCorrections(); n > 0 {
		out.note += fmt.Sprintf(", and %d of rigid bodies", n)
	}
	put := ""
	if width >= 64 {
		put = fitRight("PUT AT X Y Z", 24)
	}
	out.lines = append([]string{" " + t.dim.bold().Render(fmt.Sprintf(format, "AT", "DISTANCE", "PING", fit("DURING", 10)+put))},
		p.rows(t, len(all), width, height-1, func(i int) string {
			c := all[i]
			return fmt.Sprintf(format, timecode.Format(c.At), measure(c.Distance, 3, ""), measure(c.Ping, 0, " ms"),
				fit(inert(strings.TrimSpace(strings.Join(c.Segments, ", ")+" "+c.Kind)), 10)) + t.dim.Render(point(c.To, 2, 8)[:len(put)])
		})...)
	return out
}
