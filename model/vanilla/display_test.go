package vanilla

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// Scenes stand a fifth of the way into a tick.

func TestBlendFollowsItsDelay(t *testing.T) {
	for delay, want := range map[int32]float64{0: 4.2, 3: 1.2, -2: 6.2, 8: 0} {
		s := newShowcase(t, 769)
		s.data(prop, startIn(delay), lasting(10), shifted(10))
		s.expectShift(0)
		s.ticks(5)
		s.expectShift(want)
		if e := s.entity(prop); e.State != model.Interpolated || e.Display.Packets.Translation != s.number {
			t.Errorf("%+v %+v", e, e.Display)
		}
		s.ticks(20)
		s.expectShift(10)
		if state := s.entity(prop).State; state != model.Idle {
			t.Errorf("%s after the blend", state)
		}
	}
}

func TestBlendStartsFromWhatWasLastDrawn(t *testing.T) {
	for hidden, want := range map[bool]float64{false: 6, true: 1.2} {
		s := newShowcase(t, 769)
		s.blendTo(prop, 10, 10)
		s.ticks(2)
		if hidden {
			s.data(prop, ranged(0))
		}
		s.ticks(4)
		s.blendTo(prop, 20, 10)
		s.ticks(1)
		if d := s.entity(prop).Display; math.Abs(d.From.Translation[0]-want) > 1e-9 || d.Shown == hidden {
			t.Errorf("hidden %v: %+v", hidden, d)
		}
	}
}

func TestSpawnDataWaitsForATickExceptOn1194(t *testing.T) {
	for protocol, want := range map[int]float64{762: 3, 763: 0} {
		s := showcase{newScene(t, protocol), protocol}
		s.show(prop, vec{}, shifted(3))
		s.expectShift(want)
		s.ticks(1)
		s.expectShift(3)
	}
}

func TestFrozenWorldHoldsABlend(t *testing.T) {
	s := newShowcase(t, 769)
	s.blendTo(prop, 10, 10)
	s.ticks(3)
	s.server(&event.TickRate{Rate: 20, Frozen: true})
	s.ticks(40)
	s.expectShift(3)
	s.server(&event.TickRate{Rate: 20})
	s.ticks(2)
	s.expectShift(4.2)
}

func TestOriginTurnsWithTheBillboard(t *testing.T) {
	for mode, want := range map[event.Billboard]vec{
		event.BillboardFixed: {0, 0, -2}, event.BillboardVertical: {-2, 0, 0},
		event.BillboardHorizontal: {0, -1, -math.Sqrt(3)}, event.BillboardCenter: {-math.Sqrt(3), -1, 0},
	} {
		s := newShowcase(t, 769)
		s.server(&event.PlayerTurn{Look: event.Look{Yaw: 90, Pitch: 30}})
		s.data(prop, turnedTo(mode), shifted(0, 0, -2))
		s.ticks(1)
		s.expect("the origin", s.entity(prop).Display.Origin, want)
	}
}

func TestPartialMetadataIsNoTransform(t *testing.T) {
	s := newShowcase(t, 769)
	s.server(&event.Metadata{ID: prop, Partial: true, Transform: event.Transform{Translation: vec{9}}})
	s.ticks(2)
	if d := s.entity(prop).Display; d.Now != (model.Transform{Scale: vec{1, 1, 1}, LeftRotation: event.NoRotation, RightRotation: event.NoRotation}) || !d.Partial {
		t.Errorf("%+v", d)
	}
}

// animate plays a well-made animation over a link with jitter: frames of 2 ticks, a
// part that joins late, and a viewer that falls behind and is sent the whole state.
func (s showcase) animate(seed uint64, jitter time.Duration, each func()) {
	random, start := rand.New(rand.NewPCG(seed, 0)), s.now
	stall := 100 + int(seed%2)
	for tick := range 200 {
		sent := tick
		if tick >= stall-14 && tick < stall {
			if sent = stall; tick >= stall-10 {
				continue // frames are dropped once the viewer's buffer is full
			}
		}
		s.wait(max(0, start+time.Duration(sent)*normalTick+time.Duration(random.Int64N(int64(jitter)+1))-s.now))
		angle := float64(tick/2) / 5
		pose := []datum{shifted(math.Sin(angle), 1), spun(angle)}
		for id, born := range []int{0, 0, 51} {
			id := int32(10 + id)
			switch {
			case tick < born:
			case tick == born:
				s.show(id, vec{}, append(pose, startIn(0), lasting(1), scaled(1), boxed(3, 2))...)
			case tick == stall:
				s.data(id, append(pose, startIn(0), lasting(1), scaled(1), boxed(3, 2), saying("stone"))...)
			case tick%2 == 0:
				s.data(id, append(pose, startIn(0), lasting(2))...)
			case tick%21 == 0:
				s.data(id, boxed(3+angle, 2))
			case tick%25 == 0 && s.protocol >= 764:
				s.glide(id, int32(tick/25))
				s.teleport(id, vec{angle})
			}
		}
		each()
	}
}

func TestAnimationInFramesRaisesNoWarning(t *testing.T) {
	for _, protocol := range displayVersions {
		for seed := range uint64(24) {
			s := newShowcase(t, protocol)
			s.animate(seed, time.Duration(seed/2)*8*time.Millisecond, func() {})
			s.ticks(60)
			s.world.End()
			for _, f := range s.ledger.Findings() {
				// The viewer that falls behind does freeze, and on 1.19.4 the first frame after its catch-up does jump back.
				if f.Severity > rule.Info || !slices.Contains([]*rule.Rule{rule.Starved, rule.Unexplained, rule.GhostRetimed}, f.Rule) {
					t.Errorf("protocol %d, seed %d, at %v: %s: %s", protocol, seed, f.At, f.Rule.Name, f.Message)
				}
			}
		}
	}
}

func TestSpinInFramesTooFarApartStarves(t *testing.T) {
	s := newShowcase(t, 769)
	for i := range 12 {
		s.data(prop, startIn(0), lasting(2), spun(float64(i)))
		s.ticks(5)
	}
	if f := s.ledger.Findings(); len(f) != 1 || f[0].Rule != rule.Starved || f[0].Blame != "setting" {
		t.Errorf("%+v", f)
	}
}

func TestDisplaysSurviveCloning(t *testing.T) {
	play := func(seek bool) ([]model.Entity, []string) {
		s := newShowcase(t, 770)
		s.animate(3, 40*time.Millisecond, func() {
			s.data(prop, boxed(1, 1), lasting(20), shifted(float64(s.number%7)))
			if old := s.world; seek {
				s.ledger = s.ledger.Clone()
				s.world = old.Clone(s.ledger).(*World)
				old.Advance(s.now + time.Second)
			}
		})
		var messages []string
		for _, f := range s.ledger.Findings() {
			messages = append(messages, f.Message, f.Until.String())
		}
		return s.world.Entities(nil), messages
	}
	entities, findings := play(false)
	sought, found := play(true)
	if len(findings) == 0 || !reflect.DeepEqual(entities, sought) || !reflect.DeepEqual(findings, found) {
		t.Errorf("played %+v %q\nsought %+v %q", entities, findings, sought, found)
	}
}

// displayFrames returns a func that sends the next frame to one of n displays, each every 2 ticks.
func displayFrames(n int) func() {
	w := New(model.NewLedger(), Options{})
	m := &event.Metadata{Set: event.FieldStartDelay | event.FieldDuration | event.FieldTranslation | event.FieldLeftRotation, Duration: 2}
	kind := &event.EntityType{Name: "item_display"}
	w.Apply(&event.Packet{Events: []event.Event{&event.Handshake{Protocol: 770}}})
	for id := range n {
		w.Apply(&event.Packet{Events: []event.Event{&event.Spawn{ID: int32(id), Type: kind, Pos: vec{float64(id)}}}})
	}
	p := &event.Packet{Name: "metadata", Events: []event.Event{m}}
	return func() {
		if m.ID = int32(p.Number % n); m.ID == 0 {
			p.At += 2 * normalTick
			m.Translation[0] += 0.1
			m.LeftRotation = model.Spin(event.NoRotation, vec{0, m.Translation[0], 0})
		}
		p.Number++
		w.Apply(p)
	}
}

func TestFramesDoNotAllocate(t *testing.T) {
	next := displayFrames(10)
	round := func() {
		for range 100 {
			next()
		}
	}
	if n := testing.AllocsPerRun(10, round); n != 0 {
		t.Errorf("%v allocations in 100 frames", n)
	}
}

func BenchmarkTenThousandDisplays(b *testing.B) {
	next := displayFrames(10_000)
	b.ReportAllocs()
	for b.Loop() {
		next()
	}
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "packets/s")
}
