package tui

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"ticktap/internal/app/debugger"
	"ticktap/internal/helper/prose"
)

// payloadPane shows the packet at a list's cursor, as decoded fields or as hex.
type payloadPane struct {
	theme       *theme
	list        *packetsPane
	hex         bool
	top, height int
}

func (p *payloadPane) keys() keyGroup {
	return keyGroup{"Fields and bytes", scrollKeys(p.height, func(rows int) { p.top += rows })}
}

func (p *payloadPane) view(width, height int) panel {
	out, row := panel{title: "Fields"}, p.list.current()
	if row != nil && row.Name == "" && p.list.reading.pending() {
		row = nil // it has yet to be read
	}
	var lines []string
	switch {
	case p.hex && row != nil:
		out.title, out.note, lines = "Bytes", prose.Count(row.Size, "byte"), p.dump(row, width)
	case p.hex:
		out.title = "Bytes"
	case row != nil:
		out.note, lines = inert(row.Name), p.fields(row, width)
	}
	p.height, p.top = height, clamp(p.top, 0, len(lines)-height)
	out.lines, out.footer = lines[p.top:], p.theme.more(len(lines)-p.top-height)
	return out
}

func (p *payloadPane) dump(row *debugger.Packet, width int) (lines []string) {
	each := clamp((width-7)/4/4*4, 4, 16)
	for at := 0; at < len(row.Data); at += each {
		part := row.Data[at:min(at+each, len(row.Data))]
		letters := bytes.Clone(part)
		for i, b := range letters {
			if b < ' ' || b > '~' {
				letters[i] = '.'
			}
		}
		lines = append(lines, p.theme.dim.Render(fmt.Sprintf(" %04x ", at))+fmt.Sprintf("%-*s ", 3*each, fmt.Sprintf("% x", part))+p.theme.dim.Render(string(letters)))
	}
	if more := row.Size - len(row.Data); more > 0 {
		lines = append(lines, p.theme.dim.Render(" and "+prose.Count(more, "more byte")))
	}
	return lines
}

func (p *payloadPane) fields(row *debugger.Packet, width int) (lines []string) {
	t := p.theme
	if len(row.Events) == 0 {
		return []string{t.dim.Render(" Nothing about movement")}
	}
	nameWidth := min(width/2, 24)
	add := func(name, value string) {
		value, indent := strings.ReplaceAll(inert(value), ",", ", "), nameWidth
		// A number that would be cut in two goes below its name, where there is more room.
		if slices.ContainsFunc(strings.Fields(value), func(word string) bool { return cells(word) > width-indent }) {
			lines, name, indent = append(lines, t.dim.Render("  "+inert(name))), "", 4
		}
		for _, line := range wrap(value, width-indent) {
			lines, name = append(lines, t.dim.Render(fit("  "+inert(name), indent-1))+" "+line), ""
		}
	}
	for _, e := range row.Events {
		lines = append(lines, " "+t.bold.Render(e.Kind()))
		fields := e.Fields()
		members := json.NewDecoder(strings.NewReader(fields))
		_, err := members.Token()
		for err == nil && members.More() {
			var value json.RawMessage
			name, _ := members.Token() // if it fails, so does Decode
			if err = members.Decode(&value); err != nil {
				// The fields of a large packet are cut short.
				value = []byte(strings.TrimLeft(fields[members.InputOffset():], ":"))
			}
			add(fmt.Sprint(name), string(value))
		}
	}
	return lines
}
