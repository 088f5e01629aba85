package vanilla

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/model/event"
)

func TestABoxIsTheProductOfTheClientsMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	somewhere := func() vec { return vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()} }
	// A rotation of length q also scales by q².
	rotation := func(length float64) (event.Quat, mgl64.Mat4) {
		axis, angle := somewhere(), 6*random.Float64()
		axis = axis.Mul(1 / axis.Len())
		v := axis.Mul(length * math.Sin(angle/2))
		grown := mgl64.Scale3D(length*length, length*length, length*length)
		return event.Quat{v[0], v[1], v[2], length * math.Cos(angle/2)}, mgl64.HomogRotate3D(angle, axis).Mul4(grown)
	}
	models := map[string][2]vec{
		"block_display": {{}, {1, 1, 1}},
		"item_display":  {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}},
		"text_display":  {{-0.3875, 0, 0}, {0.3875, 0.25, 0}}, // five letters
	}
	camera, own := event.Look{Yaw: 30, Pitch: -20}, event.Look{Yaw: 45, Pitch: 22.5}
	facing := map[event.Billboard]event.Look{
		event.BillboardFixed: own, event.BillboardVertical: {Yaw: -150, Pitch: 22.5},
		event.BillboardHorizontal: {Yaw: 45, Pitch: 20}, event.BillboardCenter: {Yaw: -150, Pitch: 20},
	}
	for kind, ends := range models {
		for billboard, look := range facing {
			s, pos, shift, scale := newShowcase(t, 769), somewhere(), somewhere(), somewhere()
			left, leftMatrix := rotation(1.5)
			right, rightMatrix := rotation(1)
			s.server(&event.PlayerTeleport{Look: camera}, &event.Spawn{ID: 9, Type: &event.EntityType{Name: kind}, Pos: pos, Look: own})
			s.data(9, shifted(shift[:]...), leftIs(left), rightIs(right), turnedTo(billboard), saying("stone"),
				setting(event.FieldScale, func(m *event.Metadata) { m.Scale = scale }))
			s.ticks(3)

			m := mgl64.Translate3D(pos.Elem()).Mul4(mgl64.HomogRotate3DY(mgl64.DegToRad(-look.Yaw))).Mul4(mgl64.HomogRotate3DX(mgl64.DegToRad(look.Pitch)))
			m = m.Mul4(mgl64.Translate3D(shift.Elem())).Mul4(leftMatrix).Mul4(mgl64.Scale3D(scale.Elem())).Mul4(rightMatrix)
			for i, got := range s.entity(9).Box.Corners() {
				want := mgl64.TransformCoordinate(vec{ends[i&1][0], ends[i>>1&1][1], ends[i>>2][2]}, m)
				if got.Sub(want).Len() > 1e-6 {
					t.Errorf("%s, billboard %v: corner %d is %v, want %v", kind, billboard, i, got, want)
				}
			}
		}
	}
}

func TestABlendHasABoxAtEachEnd(t *testing.T) {
	s := newShowcase(t, 769)
	s.blendTo(prop, 4, 8)
	s.ticks(3)
	world := s.world
	from, to, ok := world.Blend("2")
	if now := s.entity(prop).Box.Centre()[0]; !ok || from.Centre()[0] != 0 || to.Centre()[0] != 4 || now <= 0 || now >= 4 {
		t.Errorf("from %v through %v to %v", from, now, to)
	}
	s.ticks(10)
	if _, _, ok := world.Blend("2"); ok {
		t.Error("it blends at rest")
	}
}

func TestAMobsBoxIsItsHitboxAndAnArrowHasNone(t *testing.T) {
	s := newScene(t, 769)
	s.server(&event.Spawn{ID: 5, Type: &event.EntityType{Name: "cow", Living: true, Width: 1, Height: 1.5}, Pos: vec{2, 64, 2}, Look: event.Look{Yaw: 45}})
	s.spawn(6, "arrow", vec{})
	s.ticks(2)
	if corners := s.entity(5).Box.Corners(); corners[0] != (vec{1.5, 64, 1.5}) || corners[7] != (vec{2.5, 65.5, 2.5}) || s.entity(6).Box != nil {
		t.Errorf("the cow has %v, and the arrow %v", corners, s.entity(6).Box)
	}
	var ids []string
	for _, solid := range s.world.Solids(nil) {
		ids = append(ids, solid.ID)
	}
	if !slices.Contains(ids, "5") || slices.Contains(ids, "6") {
		t.Errorf("the solids are %v", ids)
	}
}
