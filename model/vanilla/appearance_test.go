package vanilla

import (
	"encoding/json"
	"math"
	"strings"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func (s *scene) expectJSON(parts ...string) {
	s.Helper()
	text, err := json.Marshal(s.entity(prop))
	for _, part := range parts {
		if err != nil || !strings.Contains(string(text), part) {
			s.Errorf("want %s in %s: %v", part, text, err)
		}
	}
}

func TestAStandShowsItsFlagsPoseAndEquipment(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.Spawn{ID: 2, Type: &event.EntityType{Name: "armor_stand", Living: true, Width: 0.5, Height: 2}})
	s.hide()
	s.nod(390)
	s.dress()
	s.server(&event.Metadata{ID: 2, Set: event.FieldBaby | event.FieldMarker, Baby: true, Arms: true})
	s.expectJSON(`"invisible":true`, `"small":true,"marker":false,"arms":true`, `"head":[30,0,0]`, `"left_arm":[-10,0,-10]`,
		`"hitbox":{"width":0.25,"height":1}`, `"equipment":{"items":[{"slot":"head","item":"stone"}]}`)
	s.server(&event.Metadata{ID: 2, Set: event.FieldBaby | event.FieldMarker, Marker: true})
	s.server(&event.Equipment{ID: 2, Items: []event.Equipped{{Item: "bow"}, {Slot: 5}}, Partial: true})
	s.expectJSON(`"hitbox":{"width":0,"height":0}`, `{"items":[{"slot":"mainhand","item":"bow"}],"partial":true}`)
	if got := s.ledger.Examined.String(); !strings.HasSuffix(got, "understood (1 only in part)") {
		t.Errorf("examined: %s", got)
	}
	s.untroubled()
}

func TestAnInteractionHasItsSize(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "interaction", vec{})
	s.server(&event.Metadata{ID: 2, Set: event.FieldHeight, Height: -2})
	s.expectJSON(`"hitbox":{"width":1,"height":-2}`)
	s.untroubled()
	s.server(&event.Metadata{ID: 2, Set: event.FieldWidth, Width: math.Inf(1)})
	s.expectJSON(`"width":null`)
	s.raised(rule.BadMetadata, "interaction 2 gets a width that isn't a finite number")
}

func TestBadPosesAndSlots(t *testing.T) {
	s := standing(t, "armor_stand")
	s.nod(math.NaN())
	s.expectJSON(`"head":[0,0,0]`)
	s.raised(rule.BadMetadata, "gets a pose that isn't")

	s = standing(t, "armor_stand")
	s.server(&event.Equipment{ID: 2, BadSlots: []int32{7}})
	s.raised(rule.BadMetadata, "slot 7")
}
