package assume

import (
	"fmt"
	"strings"
	"testing"

	"ticktap/internal/helper/hint"
	"ticktap/model/vanilla"
	"ticktap/replay"
)

func TestLaterSettingsReplaceThoseThatTheyHide(t *testing.T) {
	var o replay.Options
	for _, step := range [][2]string{
		{"teleport_duration 59", "teleport_duration=59"},
		{`interpolation_duration = 0 where label == "a = b"`, `teleport_duration=59|interpolation_duration=0 where label == "a = b"`},
		{`teleport_duration=sent`, `interpolation_duration=0 where label == "a = b"`},
		{`interpolation_duration=2 where label == "a = b"`, `interpolation_duration=2 where label == "a = b"`},
		{"interpolation_duration=4", "interpolation_duration=4"},
		{"interpolation_duration=sent", ""},
	} {
		var err error
		if o, err = With(o, "", Split(step[0])); err != nil {
			t.Fatal(err)
		}
		var texts []string
		if o.WhatIf != nil {
			for _, c := range o.WhatIf.Changes {
				texts = append(texts, c.Text)
			}
		}
		if got := strings.Join(texts, "|"); got != step[1] {
			t.Errorf("after %s: %s", step[0], got)
		}
	}
}

func TestWrongSettingsAreRefused(t *testing.T) {
	for setting, want := range map[string]string{
		"teleport_duration=60": "0 to 59", "teleport_duration=-1": "0 to 59", "interpolation_duration=1.5": "whole ticks",
		"interpolation_duration=72001": "whole ticks", "teleport_duration": "whole ticks", "interpolation_durtion=3": "did you mean",
		"teleport_duration=1 where": "needs a condition", "teleport_duration=1 where lable == 1": "did you mean",
		`teleport_duration=1 where type == "item_dsplay"`: "never", "teleport_duration=sent where local": "no such",
	} {
		if _, err := With(replay.Options{}, "", []string{setting}); err == nil || !strings.Contains(hint.Line(err), want) {
			t.Errorf("%s: %v", setting, err)
		}
	}
}

func TestChangesAreBounded(t *testing.T) {
	var o replay.Options
	for i := range vanilla.MaxChanges + 1 {
		var err error
		if o, err = With(o, "", []string{fmt.Sprintf(`teleport_duration=1 where id == "%d"`, i)}); (err != nil) != (i == vanilla.MaxChanges) {
			t.Errorf("change %d: %v", i+1, err)
		}
	}
}
