package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ticktap/internal/app/query"
	"ticktap/internal/helper/timecode"
)

// detailsPane shows all that is known of the selected entity.
type detailsPane struct {
	theme       *theme
	scene       *scene
	top, height int
}

func (p *detailsPane) keys() keyGroup {
	return keyGroup{"Details", scrollKeys(p.height, func(rows int) { p.top += rows })}
}

func (p *detailsPane) view(width, height int) panel {
	t, s := p.theme, p.scene
	e, found := s.selection()
	if !found {
		text := "Nothing selected"
		if s.selected != "" {
			text = "Entity " + inert(s.selected) + " isn't in the world now"
		}
		return panel{title: "Details", lines: centre([]string{t.dim.Render(cut(text, width))}, width, height)}
	}

	const nameWidth = 12
	axis := clamp((width-nameWidth-1)/3, 4, 14)
	lines := []string{
		t.wire.Render(fit(" "+string(wireMark)+" wire", nameWidth)) + point(e.Wire, 3, axis),
		t.drawn.Render(fit(" "+string(drawnMark)+" drawn", nameWidth)) + point(e.Drawn, 3, axis),
		t.predicted.Render(fit(" "+string(predictedMark)+" predicted", nameWidth)) + point(e.Predicted, 3, axis),
	}
	if e.Seen.Known {
		lines = append(lines, t.plain.Render(fit(" "+string(seenMark)+" seen", nameWidth))+point(e.Seen, 3, axis))
	}
	if d := e.Display; d != nil {
		lines = append(lines, t.plain.Render(fit("   model", nameWidth))+point(d.Origin, 3, axis))
	}
	pair := func(name, value, name2, value2 string) {
		const column = 16 // room for "12.34 blocks/s" and a gap
		first, second := t.dim.Render(fit(" "+name, 8))+fit(value, column), t.dim.Render(fit(name2, 7))+value2
		if width < 41 {
			lines = append(lines, first, " "+second)
		} else {
			lines = append(lines, first+second)
		}
	}
	text := func(name, value string) {
		if value == "" {
			return
		}
		for _, line := range wrap(inert(value), width-8) {
			lines = append(lines, t.dim.Render(fit(" "+name, 8))+line)
			name = ""
		}
	}
	places := lines
	lines = nil
	if f := s.faults[e.ID]; f != nil {
		lines = append(lines, t.dim.Render(fit(" fault", 8))+t.warning.Render(f.Rule.Name))
	}
	transform := func() {
		if d := e.Display; d != nil {
			text("blend", blendProgress(d))
			lines = append(lines, transformRows(t, d, nameWidth, axis)...)
			text("facing", facing(d))
			text("model", s.modelSpeed())
		}
	}
	// What changes comes first: the transform of a display that stays in its place, or else the positions.
	if isAnchored(&e) {
		transform()
		lines = append(lines, places...)
	} else {
		lines = slices.Concat(places, lines)
	}
	pair("state", t.state(e.State).Render(string(e.State)), "error", measure(e.Error, 3, ""))
	depthUnit := " ticks"
	if e.ClientPredicts {
		depthUnit = " inputs"
	}
	pair("speed", measure(e.Speed, 2, " "+inert(cmp.Or(s.status.Unit, "units"))+"/s"), "depth", measure(e.Depth, 1, depthUnit))
	if !isAnchored(&e) {
		transform()
	}
	text("motion", e.Motion)
	text("rides", e.Parent)
	pair("yaw", measure(e.Yaw, 1, t.degrees()), "pitch", measure(e.Pitch, 1, t.degrees()))
	if h := e.HeadYaw; h.Known && h != e.Yaw {
		text("head", measure(h, 1, t.degrees()))
	}
	if e.Updates > 0 {
		text("moves", fmt.Sprintf("%d, last at %s in packet %d", e.Updates, timecode.Format(e.LastAt), e.LastPacket))
	}
	pair("frozen", measure(e.FrozenMS, 0, " ms"), "jump", measure(e.LargestJump, 2, ""))
	text("judder", measure(e.Judder, 2, ""))
	text("uuid", e.UUID)
	text("label", e.Label)
	lines = append(lines, otherFields(t, query.Fields(&e), width)...)

	p.height, p.top = height, clamp(p.top, 0, len(lines)-height)
	title := strings.TrimSpace(inert(e.Type) + " " + inert(e.ID))
	return panel{title, label(&e), t.more(len(lines) - p.top - height), lines[p.top:]}
}

// laidOut are the fields, and the groups of fields, that have a place of their own in the pane.
var laidOut = strings.Fields(`id type uuid label parent state wire drawn predicted error speed yaw pitch head_yaw depth motion
	frozen_ms largest_jump judder updates last_packet display.from display.to display.now display.progress display.origin
	display.shown display.partial display.interpolation_duration display.start_interpolation display.billboard`)

// otherFields shows all the rest under their names in expressions, so that no field of an entity is left out.
func otherFields(t *theme, fields []query.Field, width int) (lines []string) {
	for _, f := range fields {
		if slices.ContainsFunc(laidOut, func(name string) bool { return f.Name == name || strings.HasPrefix(f.Name, name+".") }) {
			continue
		}
		name, value := t.dim.Render(cut(" "+f.Name, width)), inert(f.Text)
		if len(f.Name)+len(value)+2 <= width {
			lines = append(lines, name+" "+value)
			continue
		}
		lines = append(lines, name)
		for _, line := range wrap(value, width-3) {
			lines = append(lines, "   "+line)
		}
	}
	return lines
}
