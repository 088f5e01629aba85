package digest

import (
	"math"
	"strings"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

// doorWorld has a display that is heading for a scale of 2.
type doorWorld struct{ model.World }

func (doorWorld) Entity(string) (model.Entity, bool) {
	return model.Entity{Display: &model.Display{Shown: true, To: model.Transform{Scale: event.Vec{2, 2, 2}}}}, true
}

func TestChangedValuesComeFirstInBlocksAndDegrees(t *testing.T) {
	pose := func(q event.Quat, shift float64) *event.Metadata {
		return &event.Metadata{
			Set:       event.FieldLeftRotation | event.FieldTranslation | event.FieldScale,
			Transform: event.Transform{LeftRotation: q, Translation: event.Vec{shift}, Scale: event.Vec{2, 2, 2}},
		}
	}
	quarter := event.Quat{0, -math.Sqrt2 / 2, 0, math.Sqrt2 / 2}
	var sent Memory
	for _, c := range []struct {
		event      event.Event
		noun, want string
	}{
		{pose(quarter, 0.123), "transform", "left -90° y, shift 0.12 0 0, (scale 2 2 2)"},
		{pose(quarter, 0.001), "transform", "shift 0.001 0 0, (left -90° y), (scale 2 2 2)"},
		{pose(event.Quat{0.5, 0.5, 0.5, 0.5}, math.NaN()), "transform", "left 120° about 0.58 0.58 0.58, shift NaN 0 0, (scale 2 2 2)"},
		{pose(event.Quat{3: 1.01}, -1e-9), "transform", "left 0°, shift 0 0 0, (scale 2 2 2)"},
		{pose(event.Quat{3: 1.03}, 1e300), "transform", "left quaternion 0 0 0 1.03, shift 1e+300 0 0, (scale 2 2 2)"},
		{&event.Move{HasLook: true, Look: event.Look{Yaw: 8.4375}}, "look", "yaw 8.4°, pitch 0°"},
		{&event.Move{HasPos: true, HasLook: true, Look: event.Look{Yaw: 8.4375, Pitch: 45}}, "move", "pitch 45°, (by 0 0 0), (yaw 8.4°)"},
		{&event.Move{HasPos: true, Steps: []event.DeltaStep{{Delta: event.Delta{4096}}, {Delta: event.Delta{1024, -2048}}}}, "move", "by 1.25 -0.5 0"},
		{&event.Metadata{Set: event.FieldStartDelay | event.FieldViewRange, ViewRange: 1.0 / 3}, "data update", "start 0, view_range 0.33"},
		{&event.Passengers{ID: 4, Riders: []int32{5, 6}}, "passenger list", "id 4 riders 5 6"},
		{&event.Snapshot{Stamp: 7, Entities: []event.Update{{ID: "a"}, {ID: "b", Set: event.PartY, Pos: event.Vec{1, 2}}}}, "snapshot", "b y 2, stamp 7"},
	} {
		var words []string
		for _, v := range Values(c.event, sent.See(c.event, doorWorld{}), "b") {
			word := strings.TrimSpace(v.Name + " " + v.Text)
			if v.Repeated {
				word = "(" + word + ")"
			}
			words = append(words, word)
		}
		if got := strings.Join(words, ", "); got != c.want || Noun(c.event) != c.noun {
			t.Errorf("%s: %s\nwant %s: %s", Noun(c.event), got, c.noun, c.want)
		}
	}
}
