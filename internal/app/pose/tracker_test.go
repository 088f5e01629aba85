package pose

import (
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

func boundsOf(box model.Box) (b Bounds) {
	b.addSolid(&box)
	return b
}

func TestATrackedSubjectShowsWholeFromEverySide(t *testing.T) {
	for _, box := range []model.Box{model.Upright(event.Vec{5, 64, 5}, 1, 8), model.Upright(event.Vec{}, 30, 1)} {
		var tracker Tracker
		tracker.Track(boundsOf(box), event.Vec{}, false)
		for i := range 60 {
			o, across := Orbit{Yaw: float64(37 * i), Pitch: float64(3*i - 89)}, 100+i%2*400
			tracker.Aim(&o, float64(across)/height)
			o.Zoom(1.02) // the picture's last pixel
			for _, corner := range box.Corners() {
				if _, seen := o.Camera().Locate(corner, across, height); !seen {
					t.Fatalf("%+v doesn't show %v", o, corner)
				}
			}
		}
	}
}

func TestATrackerHoldsStillUntilItsSubjectShrinks(t *testing.T) {
	for side, holds := range map[float64]bool{2.1: true, 1.9: false} {
		var tracker Tracker
		tracker.Track(boundsOf(model.Upright(event.Vec{}, 8, 8)), event.Vec{}, false)
		tracker.Track(boundsOf(model.Upright(event.Vec{100}, side, side)), event.Vec{100}, true)
		if held := tracker.room.Centre() == (event.Vec{100, 4}); held != holds {
			t.Errorf("around a cube of %v the room is %+v", side, tracker.room)
		}
	}
}

func TestADisplayIsFramedWithItsRigAndItsHolder(t *testing.T) {
	for _, c := range []struct {
		other  model.Solid
		x      float64
		framed bool
	}{
		{model.Solid{Display: true}, 2.9, true}, {model.Solid{Display: true}, 3.1, false},
		{model.Solid{}, 1.9, true}, {model.Solid{}, 2.1, false}, {model.Solid{Parent: "cart"}, 40, true},
	} {
		c.other.ID, c.other.Box = "other", model.Upright(event.Vec{c.x}, 1, 1)
		var s Scene
		s.Take(stage{{ID: "bone", Parent: "cart", Box: model.Upright(event.Vec{}, 1, 1), Display: true}, c.other}, "bone")
		if b, carrier := s.Surroundings(); b.high[0] > 1 != c.framed || carrier != "cart" {
			t.Errorf("with %+v: %+v on %s", c, b, carrier)
		}
	}
}
