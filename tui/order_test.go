package tui

import (
	"slices"
	"testing"

	"ticktap/model"
)

func TestSortTakesAnyNumberAndPutsTheUnknownLast(t *testing.T) {
	a := startWith(t, fixedWorld{entities: []model.Entity{
		{ID: "a"}, {ID: "b", Yaw: model.Number(-40)}, {ID: "c", Yaw: model.Number(12.5)},
	}}, 120, 36)
	typeKeys(a, ":sort yaw\r")
	expect(t, a, "VALUE", "12.50")
	if !slices.Equal(a.scene.rows, []int{2, 1, 0}) {
		t.Errorf("the rows are %v", a.scene.rows)
	}
	for source, isNumber := range map[string]bool{"bytes": true, "display.now.scale.x": true, "label": false, "drawn": false} {
		if _, err := a.debug.Exec("sort " + source); (err == nil) != isNumber {
			t.Errorf("%s: %v", source, err)
		}
	}
	typeKeys(a, "s")
	expect(t, a, "id · 3")
}
