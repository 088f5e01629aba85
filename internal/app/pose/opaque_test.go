package pose

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

func TestADisplayHidesWhatIsBehindIt(t *testing.T) {
	camera := Camera{At: event.Vec{0, 0.5, -5}, Ahead: event.Vec{0, 0, 1}, View: orbitView, Near: nearest}
	// The second wall runs off every side of the picture.
	for _, wall := range []model.Box{model.Upright(event.Vec{0, -0.5, 0}, 2, 2), {Corner: event.Vec{-50, -50, 0}, Edges: [3]event.Vec{{100}, {0, 100}, {0, 0, 1}}}} {
		for marked, want := range map[int]int{fewMarked: 12, fewMarked + 1: 0} {
			s := Scene{Inks: map[string]Ink{}, Solids: []model.Solid{{ID: "0", Box: model.Upright(event.Vec{0, 0, 3}, 1, 1), Display: true}, {Box: wall, Display: true}}}
			for i := range marked {
				s.Inks[strconv.Itoa(i)] = Fault
			}
			canvas := &sheet{t, map[Ink]int{}}
			if s.DrawOpaque(canvas, camera, width, height); canvas.lines[Fault] != want || canvas.lines[Part] > 4 {
				t.Errorf("with %d marked, the lines are %v", marked, canvas.lines)
			}
		}
	}
}

func TestOpaqueBoxesStayInThePicture(t *testing.T) {
	random, o := rand.New(rand.NewPCG(5, 6)), NewOrbit()
	sizes := []float64{0, 1, 3, 8, 1e9, 1e200}
	vec := func() event.Vec {
		return event.Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}.Mul(sizes[random.IntN(len(sizes))])
	}
	canvas := &sheet{t, map[Ink]int{}}
	for range 500 {
		var s Scene
		for range 10 {
			s.Solids = append(s.Solids, model.Solid{Box: model.Box{Corner: vec(), Edges: [3]event.Vec{vec(), vec(), vec()}}, Display: true})
		}
		s.DrawOpaque(canvas, o.Camera(), width, height)
	}
	if canvas.lines[Part] < 1000 {
		t.Errorf("only %v were drawn", canvas.lines)
	}
}
