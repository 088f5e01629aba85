package tui

import (
	"regexp"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

func TestDetailsShowTheBlend(t *testing.T) {
	pose := func(x float64, left event.Quat) model.Transform {
		return model.Transform{Translation: event.Vec{x, 0, 0}, Scale: event.Vec{1, 1, 1}, LeftRotation: left, RightRotation: event.Quat{3: 1}}
	}
	quarter := event.Quat{0, 0.70711, 0, 0.70711}
	d := &model.Display{
		Shown: true, From: pose(0, quarter), Now: pose(1, quarter), To: pose(4, quarter), Progress: 0.25, Duration: 8,
		Billboard: event.BillboardCenter, Origin: model.At(event.Vec{11, 64, 2}),
	}
	a := startWith(t, fixedWorld{
		entities: []model.Entity{{ID: "40", Type: "item_display", State: model.Idle, Display: d}},
		status:   model.Status{TPS: model.Number(17.5)},
	}, 200, 60)
	typeKeys(a, "\t\tz")
	words := func() string { return regexp.MustCompile(` +`).ReplaceAllString(plain(a), " ") }
	for _, want := range []string{
		"TPS 17.5", "model 11.000 64.000 2.000", "blend 25% of 8 ticks", "shift from 0.000", "now 1.000", "to 4.000",
		"left 90.0° about y", "center billboard",
	} {
		if !strings.Contains(words(), want) {
			t.Errorf("no %q on the screen:\n%s", want, plain(a))
		}
	}
	d.Now, d.Progress = d.To, 1
	if screen := words(); !strings.Contains(screen, "at rest") || !strings.Contains(screen, "shift 4.000") || strings.Contains(screen, "scale 1") {
		t.Errorf("a finished blend should show only what differs from the default:\n%s", plain(a))
	}
}
