package pose

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/model"
	"ticktap/model/event"
)

const width, height = 400, 240

// sheet counts lines by ink, and fails on one that leaves the picture.
type sheet struct {
	t     *testing.T
	lines map[Ink]int
}

func (s *sheet) Line(from, to Pixel, ink Ink) {
	for _, p := range []Pixel{from, to} {
		inside := p.X >= 0 && p.Y >= 0
		if !inside || p.X > width-1 || p.Y > height-1 {
			s.t.Fatalf("%v is outside the picture", p)
		}
	}
	s.lines[ink]++
}

func draw(t *testing.T, s *Scene, c Camera) map[Ink]int {
	t.Helper()
	canvas := &sheet{t, map[Ink]int{}}
	s.Draw(canvas, c, width, height)
	return canvas.lines
}

func TestPointsLandWhereAPerspectiveMatrixPutsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		o := Orbit{Target: event.Vec{1000, 64, -300}, Yaw: 360 * random.Float64(), Pitch: 160*random.Float64() - 80, Distance: 12}
		point, c := o.Target.Add(event.Vec{random.Float64(), random.Float64(), random.Float64()}.Mul(2)), o.Camera()
		view := mgl64.LookAtV(c.At, o.Target, mgl64.Vec3{0, 1, 0})
		want := mgl64.Project(point, view, mgl64.Perspective(mgl64.DegToRad(c.View), float64(width)/height, 0.1, 100), 0, 0, width, height)
		got, seen := c.Locate(point, width, height)
		if !seen || math.Hypot(got.X+0.5-want[0], height-got.Y-0.5-want[1]) > 1e-6 {
			t.Fatalf("%+v sees %v at %v, want %v", o, point, got, want)
		}
	}
}

func TestAFramedBoxShowsWholeFromEverySide(t *testing.T) {
	box, o := model.Upright(event.Vec{5, 64, 5}, 3, 8), NewOrbit()
	var b Bounds
	b.addSolid(&box)
	o.Frame(b, float64(width)/height)
	for range 40 {
		o.Turn(37, 3)
		for _, corner := range box.Corners() {
			if _, seen := o.Camera().Locate(corner, width, height); !seen {
				t.Fatalf("%+v doesn't show %v", o, corner)
			}
		}
	}
}

type stage []model.Solid

func (s stage) Solids(dst []model.Solid) []model.Solid { return append(dst, s...) }

func (s stage) Blend(id string) (from, to model.Box, ok bool) { return s[0].Box, s[1].Box, id == "a" }

func (stage) Eyes() (at, ahead event.Vec, ok bool) {
	return event.Vec{0, 1, -5}, event.Vec{0, 0, 1}, true
}

func TestEachKindOfEntityHasItsInk(t *testing.T) {
	box := model.Upright(event.Vec{}, 1, 1)
	world := stage{
		{ID: "a", Box: box, Display: true}, {ID: "b", Box: box, Display: true}, {ID: "c", Box: box, Display: true},
		{ID: "me", Box: box, Local: true, Heading: event.Vec{1}}, {ID: "unseen", Box: box, Hidden: true},
	}
	s, o := Scene{Inks: map[string]Ink{"c": Fault}}, NewOrbit()
	s.Take(world, "a")
	got := draw(t, &s, o.Camera())
	for ink, want := range map[Ink]int{Selected: 12, AxisX: 1, AxisY: 1, AxisZ: 1, Blend: 24, Part: 12, Fault: 12, Local: 13, Hidden: 12} {
		if got[ink] != want {
			t.Errorf("ink %d has %d lines, want %d", ink, got[ink], want)
		}
	}
	eyes, _ := Eyes(world)
	if got := draw(t, &s, eyes); got[Part] != 12 || got[Local]+got[Hidden] > 0 {
		t.Errorf("through the eyes: %v", got)
	}
}

func TestAnyBoxIsClipped(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	numbers := []float64{0, 1e-300, 0.5, -3, 1e9, -1e30, 1e308, math.Inf(1), math.NaN()}
	vec := func() (v event.Vec) {
		for i := range v {
			v[i] = numbers[random.IntN(len(numbers))]
		}
		return v
	}
	o, lines := NewOrbit(), 0
	for range 20_000 {
		s := Scene{Solids: []model.Solid{{Box: model.Box{Corner: vec(), Edges: [3]event.Vec{vec(), vec(), vec()}}, SizeAssumed: random.IntN(2) == 0}}}
		lines += draw(t, &s, o.Camera())[Other]
	}
	if lines < 1000 {
		t.Errorf("only %d lines were drawn", lines)
	}
	// A rod that passes the camera shows the part of it that is ahead.
	rod := Scene{Solids: []model.Solid{{Box: model.Box{Corner: event.Vec{1, 0, -1e6}, Edges: [3]event.Vec{{1}, {0, 1}, {0, 0, 2e6}}}}}}
	if got := draw(t, &rod, Camera{Ahead: event.Vec{0, 0, 1}, View: eyesView, Near: nearest}); got[Other] != 8 {
		t.Errorf("the rod has %d lines, want its 4 long edges and its far end", got[Other])
	}
}
