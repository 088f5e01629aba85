package tui

import (
	"fmt"
	"math"
	"slices"

	"ticktap/internal/helper/prose"
	"ticktap/model"
	"ticktap/model/event"
)

// blendProgress says how far a display is through its blend, and what qualifies that.
func blendProgress(d *model.Display) string {
	text := "at rest, duration " + prose.Count(d.Duration, "tick")
	if d.Blending() {
		text = fmt.Sprintf("%.0f%% of %s", 100*d.Progress, prose.Count(d.Duration, "tick"))
	}
	if d.Delay != 0 {
		text += fmt.Sprintf(", delay %d", d.Delay)
	}
	if !d.Shown {
		text += ", not shown"
	}
	if d.Partial {
		text += ", values may be missing"
	}
	return text
}

// transformRows shows each part of the transform: from, now and to if it is
// changing, and nothing if it rests at its default.
func transformRows(t *theme, d *model.Display, nameWidth, axis int) []string {
	triple := func(v event.Vec) string { return point(model.At(v), 3, axis) }
	rest := model.Transform{Scale: event.Vec{1, 1, 1}, LeftRotation: event.Quat{3: 1}, RightRotation: event.Quat{3: 1}}
	var rows []string
	for _, part := range []struct {
		name string
		text func(model.Transform) string
	}{
		{"shift", func(m model.Transform) string { return triple(m.Translation) }},
		{"scale", func(m model.Transform) string { return triple(m.Scale) }},
		{"left", func(m model.Transform) string { return t.turn(m.LeftRotation, axis) }},
		{"right", func(m model.Transform) string { return t.turn(m.RightRotation, axis) }},
	} {
		row := func(name, when, value string) {
			rows = append(rows, t.dim.Render(fit(" "+name, nameWidth-4)+fit(when, 4))+value)
		}
		from, now, to := part.text(d.From), part.text(d.Now), part.text(d.To)
		if d.Blending() && from != to {
			row(part.name, "from", from)
			row("", "now", now)
			row("", "to", to)
		} else if now != part.text(rest) {
			row(part.name, "", now)
		}
	}
	return rows
}

// turn gives a rotation as its angle and axis, which are easier to picture than a quaternion.
func (t *theme) turn(q event.Quat, column int) string {
	axis := event.Vec{q[0], q[1], q[2]}
	degrees := model.Number(2 * math.Atan2(axis.Len(), q[3]) * 180 / math.Pi)
	text := fitRight(measure(degrees, 1, t.degrees()), column)
	about := model.At(axis.Mul(1 / axis.Len()))
	if i := slices.IndexFunc(about.Vec[:], func(v float64) bool { return math.Abs(v) > 0.9999 }); i >= 0 {
		sign := ""
		if about.Vec[i] < 0 {
			sign = "-"
		}
		return text + " about " + sign + "xyz"[i:i+1]
	}
	if about.Known {
		text += " about " + number(about.Vec[0], 2, 5) + " " + number(about.Vec[1], 2, 5) + " " + number(about.Vec[2], 2, 5)
	}
	return text
}

// facing names a display's billboard, or is empty if it is fixed.
func facing(d *model.Display) string {
	name, err := d.Billboard.MarshalText()
	if err != nil || d.Billboard == event.BillboardFixed {
		return ""
	}
	return string(name) + " billboard"
}
