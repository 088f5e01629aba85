package vanilla

import (
	"encoding/json"
	"math"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestBadMetadata(t *testing.T) {
	runDisplayCases(t, rule.BadMetadata,
		displayCase{name: "the wrong type", raises: inAll, numbers: map[string]float64{"index": 10}, play: func(s showcase) {
			s.server(&event.Metadata{ID: prop, Mismatches: []event.Mismatch{{Index: 10, Field: "teleport_duration", Want: "int", Got: "vector3"}}})
		}},
		displayCase{name: "NaN", raises: inAll, play: func(s showcase) {
			s.blendTo(prop, 2, 10)
			s.ticks(5)
			s.blendTo(prop, math.NaN(), 10)
			s.ticks(2)
			if _, err := json.Marshal(s.entity(prop)); err != nil {
				s.Error(err)
			}
		}},
		displayCase{name: "an index that it lacks", raises: inAll, numbers: map[string]float64{"index": 27}, play: func(s showcase) {
			s.server(&event.Metadata{ID: prop, Mismatches: []event.Mismatch{{Index: 27, Got: "byte"}}})
		}},
		displayCase{name: "an armour stand", raises: inAll, play: func(s showcase) {
			s.spawn(3, "armor_stand", vec{})
			s.server(&event.Metadata{ID: 3, Mismatches: []event.Mismatch{{Index: 5, Field: "no_gravity", Want: "boolean", Got: "byte"}}})
		}},
		displayCase{name: "a modded entity", play: func(s showcase) {
			s.server(&event.Spawn{ID: 3, Type: &event.EntityType{Name: "type_900", Modded: true}})
			s.server(&event.Metadata{ID: 3, Mismatches: []event.Mismatch{{Index: 5, Field: "no_gravity", Want: "boolean", Got: "byte"}}})
		}},
		displayCase{name: "a position of NaN", raises: inAll, play: func(s showcase) { s.teleport(prop, vec{math.NaN()}) }},
		displayCase{name: "an infinite scale", raises: inAll, play: func(s showcase) {
			s.data(prop, scaled(math.Inf(1)), boxed(1, 1))
		}},
		displayCase{name: "an infinite view range", play: func(s showcase) {
			s.data(prop, ranged(math.Inf(1)))
		}},
		displayCase{name: "a value that is not in the packet", play: func(s showcase) {
			s.server(&event.Metadata{ID: prop, Partial: true, Transform: event.Transform{Translation: vec{math.NaN()}}})
		}},
	)
}
