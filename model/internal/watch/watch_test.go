package watch

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// What a fault gives when it comes three times: nothing, only notes, or a note and then a warning.
const (
	nothing    = ""
	freeze     = "freeze 0 info, freeze 0 warning"
	mildFreeze = "freeze 0 info"
	jump       = "jump 0 info, jump 0 warning"
	mildJump   = "jump 0 info"
)

func TestFaultsInASteadyMotion(t *testing.T) {
	for _, c := range []struct {
		mover       *Mover
		span        int
		fault, want string
	}{
		{Prop, 1, "0 2 1 0 1 1 2 0 2 0 2", nothing}, // jitter
		{Prop, 1, "0*2 3", nothing},
		{Prop, 1, "0*3 4", freeze},
		{Prop, 1, "0.2*4 4.2", freeze},
		{Prop, 1, "0.4*9", nothing},
		{Prop, 1, "0*3", freeze},
		{Prop, 1, "0*6", freeze},
		{Prop, 1, "0*7", mildFreeze},
		{Prop, 1, "1*30 0*20", mildFreeze},
		{Prop, 1, "1*30 0*21", nothing},
		{Prop, 1, "0*15", nothing}, // as long as the motion before
		{Prop, 12, "0*3", freeze},
		{Prop, 13, "0*3", mildFreeze},
		{Prop, 1, "0.5 0*4", freeze},
		{Prop, 1, "0.35 0*4", nothing}, // it slowed down first
		{Prop, 1, "0*4 @40 1*20 0*30 @0", freeze},
		{Prop, 1, "0*4 @50 1*20 0*30 @0", nothing},
		{Prop, 1, "0*4 0.7*20 0*30", freeze},
		{Prop, 1, "0*4 0.5*20 0*30", nothing},
		{Prop, 1, "0*4 1.5*20 0*30", freeze},
		{Prop, 1, "0*4 1.65*20 0*30", nothing},
		{Prop, 1, "0*4 1*7 0*30", freeze},
		{Prop, 1, "0*4 1*4 0*30", nothing},
		{Prop, 1, "0*95 96", freeze},
		{Prop, 1, "0*105 106", nothing},
		{Prop, 1, "0*30 19", freeze},
		{Prop, 1, "0*30 12", nothing},

		{Prop, 1, "3.3", nothing},
		{Prop, 1, "3.6", jump},
		{Prop, 3, "2*3", mildJump},
		{Prop, 3, "1.75*4", mildJump},
		{Prop, 3, "1.55*5", nothing},
		{Prop, 1, "3.2*2", mildJump},
		{Prop, 1, "5*4", jump},
		{Prop, 1, "5*5", nothing}, // a dash
		{Prop, 1, "-1.3 3.3", nothing},
		{Prop, 1, "-3 5", jump},
		{Prop, 1, "6 -4 1 1 -4 6", jump},
		{Prop, 3, "2*3 -1*3 2*3", mildJump},
		{Prop, 9, "4*9 -2*9", jump},
		{Prop, 20, "4*20 -2*20", nothing},
		{Prop, 1, "@90 1*20 @180 1*20 @0", nothing},
		{Prop, 1, "-1*20", nothing},
		{Prop, 3, strings.Repeat("0.93 1.07 ", 9) + "2.4*3", mildJump},
		{Prop, 3, strings.Repeat("0.86 1.14 ", 9) + "2.4*3", nothing},
		{Prop, 1, strings.Repeat("0.8 1.2 ", 9) + "9", jump},
		{Prop, 1, strings.Repeat("0.6 1.4 ", 9) + "9", nothing}, // it had no steady speed

		{Creature, 3, "0*6", nothing},
		{Creature, 3, "0*6 3*3", freeze},
		{Creature, 3, "0*6 1.7*3", nothing},
		{Creature, 3, "0*9 @75 4*3 1*9 0*30 @0", freeze},
		{Creature, 3, "0*9 @90 4*3 1*9 0*30 @0", nothing},
		{Creature, 3, "-5*3 7*3 @30 1*9 0*30 @0", jump},
		{Creature, 3, "-5*3 7*3 @70 1*9 0*30 @0", nothing},
		{Creature, 3, "0.2*9 3.4*3", nothing}, // it crept
		{Creature, 3, "0.2*4 0*5 3.8*3", freeze},
		{Creature, 3, "0.2*6 0*3 3.6*3", nothing},
		{Creature, 3, "-5*3", nothing}, // knocked back
		{Creature, 3, "-5*3 7*3", jump},
		{Creature, 3, "5.5*5", nothing},
		{Creature, 3, "6.5*3", jump},
		{Creature, 3, "6.5*2", nothing},

		{Sprite, 1, "0*6", nothing},
		{Sprite, 1, "0*6 7", freeze},
		{Sprite, 1, "0*20 12", nothing},
		{Sprite, 5, "0.6 0.3 0.2 0.1 0*4 3.5 3 2 1.6 1.3", freeze}, // a client that eases
		{Sprite, 1, "6", nothing},
		{Sprite, 1, "8", jump},
		{Sprite, 3, "3.8*4", nothing},
		{Sprite, 3, "4.2*4", jump},
	} {
		// The unit must not matter.
		for _, speed := range []float64{0.25, 40} {
			s := newScene(c.mover, event.Vec{})
			s.samples[0].Span = c.span
			s.walk(t, speed, "1*20 "+strings.Repeat(c.fault+" 1*20 0*30 1*20 ", 3))
			s.expect(t, fmt.Sprint(c.fault, " at speed ", speed), c.want)
		}
	}
}

func TestAGentleTurnBendsTheCourse(t *testing.T) {
	for turn, bends := range map[int]bool{40: true, 50: false} {
		l := line{speed: 1, disturbance: disturbance{course: event.Vec{1}}}
		sizes(t, fmt.Sprintf("@%d 1*5", turn), func(size float64, way event.Vec) { l.follow(&step{by: way, size: size}, 0) })
		if off := l.off.Len(); (off < 1e-9) != bends {
			t.Errorf("after a turn of %d° it is %v off its course", turn, off)
		}
	}
}

func TestAMotionMustBeKnownBeforeItIsJudged(t *testing.T) {
	newScene(Prop, event.Vec{}).walk(t, 1, "0 1*8 9 1*20").expect(t, "after 8 ticks", mildJump)
	newScene(Prop, event.Vec{}).walk(t, 1, "0 1*5 9 1*20").expect(t, "after 5 ticks", nothing)
	newScene(Prop, event.Vec{}).walk(t, 1, "0*20 9 0*20").expect(t, "from rest", nothing)
}

func TestWhatIsTooSmallToSee(t *testing.T) {
	const fault = "1*20 0*6 3*3 1*20"
	newScene(Prop, event.Vec{}).walk(t, 0.006, fault).expect(t, "a slow prop", mildFreeze)
	newScene(Prop, event.Vec{}).walk(t, 0.004, fault).expect(t, "a slower prop", nothing)
	newScene(Creature, event.Vec{}).walk(t, 0.14, fault).expect(t, "a slow mob", mildFreeze)
	newScene(Creature, event.Vec{}).walk(t, 0.11, fault).expect(t, "a slower mob", nothing)
	for still, want := range map[int]string{9: nothing, 10: mildFreeze} {
		s := newScene(Sprite, event.Vec{})
		s.length = 10 * time.Millisecond
		s.walk(t, 1, fmt.Sprintf("1*20 0*%d %d 1*20", still, still+1)).expect(t, fmt.Sprint(still, "0 ms"), want)
	}
}

func TestAWarningNeedsThreeWithinHalfAMinute(t *testing.T) {
	for between, want := range map[int]string{280: "jump 0 info, jump 0 info, jump 0 warning", 320: "jump 0 info, jump 0 info, jump 0 info"} {
		steps := strings.Repeat(fmt.Sprintf("1*%d 9 ", between), 3) + "1*20"
		newScene(Prop, event.Vec{}).walk(t, 1, steps).expect(t, fmt.Sprint(between, " ticks apart"), want)
	}
}

func TestATeleportIsAFaultOnlyIfItIsUndone(t *testing.T) {
	for back, want := range map[float64]string{1: nothing, -98: mildJump} {
		s := newScene(Prop, event.Vec{}).walk(t, 1, "1*20")
		s.samples[0].Teleported = true
		s.step(event.Vec{100})
		s.step(event.Vec{back})
		s.samples[0].Teleported = false
		s.walk(t, 1, "1*20").expect(t, fmt.Sprint("then ", back), want)
	}
}

func TestRotationAndSizeHaveSymptomsToo(t *testing.T) {
	for _, c := range []struct {
		turn, growth float64
		steps, want  string
	}{
		{0.1, 0, "1*20 0*4 5 1*20", "thing 0 stops turning for 200 ms, and then catches up"},
		{0.1, 0, "1*20 -4 6 1*20", "thing 0 turns by about 28° and comes back"},
		{0.005, 0, "1*20 0*4 5 1*20", "stops turning"},
		{0.003, 0, "1*20 0*4 5 1*20", ""},
		{0, 0.003, "1*20 0*4 5 1*20", "stops changing size"},
		{0, 0.0015, "1*20 0*4 5 1*20", ""},
		{0, 0.1, "1*20 11 1*20", "changes its scale by 1,"},
	} {
		s := newScene(Creature, event.Vec{})
		e := s.samples[0]
		e.Shaped = true
		sizes(t, c.steps, func(size float64, _ event.Vec) {
			e.Rot, e.Size[0] = model.Spin(e.Rot, event.Vec{0, size * c.turn}), e.Size[0]+size*c.growth
			for i := range e.Rot { // the sign means nothing
				e.Rot[i] = -e.Rot[i]
			}
			s.step()
		})
		s.found()
		if all := s.ledger.Findings(); (len(all) == 0) != (c.want == "") || len(all) > 0 && !strings.Contains(all[0].Message, c.want) {
			t.Errorf("%+v: got %+v", c, all)
		}
	}
}

func TestAnAnimationWarnsOnlyIfItGoesOnAsIfNothingHadHappened(t *testing.T) {
	for fault, want := range map[string]string{"0*4": mildFreeze, "9": mildJump, "-9 10.3": jump, "-9 9.5": mildJump} {
		s := newScene(Prop, event.Vec{})
		s.samples[0].Shaped = true
		sizes(t, strings.Repeat("1*20 "+fault+" ", 3)+"1*20", func(size float64, _ event.Vec) {
			s.samples[0].Pos[0] += size
			s.step()
		})
		s.expect(t, fault, want)
	}
}

func TestASpinningThingThatLeavesItsPlaceForOneUpdate(t *testing.T) {
	for _, c := range []struct {
		spin        float64
		steps, want string
	}{
		{0.1, "0*20 1 -0.96 0*20", mildJump},
		{0.1, "0*20 1 -0.92 0*20", nothing},
		{0.1, "0*20 1 0 -1 0*20", mildJump},
		{0.1, "0*20 1 0*2 -1 0*20", nothing},
		{0, "0*20 1 -1 0*20", nothing},
	} {
		s := newScene(Prop, event.Vec{})
		e := s.samples[0]
		e.Shaped = true
		sizes(t, c.steps, func(size float64, _ event.Vec) {
			e.Rot, e.Pos[1] = model.Spin(e.Rot, event.Vec{0, c.spin}), e.Pos[1]+size
			s.step()
		})
		s.expect(t, fmt.Sprint(c), c.want)
	}
}

func TestJudder(t *testing.T) {
	const once, often = "judder 0 info", "judder 0 info, judder 0 warning"
	for _, c := range []struct {
		mover       *Mover
		drawn, sent string
		rounds      int
		want        string
	}{
		{Prop, "0.5 1.5", "2", 70, nothing},
		{Prop, "0.35 1.65 0.1 1.9", "4", 35, often},
		{Prop, "0 0 3", "3", 16, once},
		{Prop, "0 0 3", "3", 11, nothing},
		{Prop, "0*5 6", "6", 30, often},
		{Prop, "0*6 7", "7", 30, nothing}, // steps with rests between them
		{Sprite, "0.75 1.25", "2", 70, nothing},
		{Sprite, "0.65 1.35", "2", 90, often},
		{Sprite, "0.65 1.35 0.65 1.35", "1.85 2.15", 45, often},
		{Sprite, "0.65 1.35 0.65 1.35", "1.7 2.3", 35, nothing}, // the motion that was sent is uneven too
		{Sprite, "0 0 3", "3", 50, once},
	} {
		s := newScene(c.mover, event.Vec{})
		for range c.rounds {
			sizes(t, c.sent, func(size float64, _ event.Vec) { s.watcher.Sent(s.samples[0].Key, size) })
			s.walk(t, 1, c.drawn)
		}
		s.expect(t, fmt.Sprint(c.drawn, " for ", c.sent), c.want)
	}
}

func TestAModelComesApart(t *testing.T) {
	const apart = "apart 1 warning"
	along, across := event.Vec{0.1}, event.Vec{0, 0, 0.1}
	for _, c := range []struct {
		name     string
		mover    *Mover
		distance float64
		// They go along and then across together. Then only the first goes on.
		along, across, alone int
		want                 string
	}{
		{"a part stops", Prop, 1, 30, 0, 40, apart},
		{"a part lags a little", Prop, 1, 30, 0, 14, nothing},
		{"a part lags more", Prop, 1, 30, 0, 22, apart},
		{"they are near", Prop, 2.3, 30, 0, 60, apart},
		{"they are far", Prop, 2.7, 30, 0, 60, nothing},
		{"a short way together", Prop, 1, 21, 0, 40, apart},
		{"a shorter way", Prop, 1, 13, 0, 40, nothing},
		{"mobs go their own ways", Creature, 1, 30, 30, 40, nothing},
		{"sprites that turned as one", Sprite, 2.5, 30, 30, 60, apart},
		{"sprites that are far", Sprite, 3.5, 30, 30, 60, nothing},
		{"sprites that only went straight", Sprite, 1, 60, 0, 60, nothing},
		{"sprites that turned late", Sprite, 1, 180, 30, 60, apart},
		{"sprites that turned too late", Sprite, 1, 220, 30, 60, nothing},
	} {
		s := newScene(c.mover, event.Vec{}, event.Vec{0, c.distance})
		s.repeat(15)
		s.repeat(c.along, along, along)
		s.repeat(c.across, across, across)
		s.repeat(c.alone, along)
		s.repeat(30)
		s.expect(t, c.name, c.want)
	}
}

func TestPartsThatSetOffAtAboutOneTimeAreAModel(t *testing.T) {
	along := event.Vec{0.1}
	for _, c := range []struct {
		// The second part stands for rest ticks, and sets off late. Others stand between the two in the order of places.
		rest, late, between int
		found               bool
	}{{15, 0, 0, true}, {15, 3, 0, true}, {15, 5, 0, false}, {11, 0, 0, true}, {7, 0, 0, false}, {15, 0, 5, true}, {15, 0, 7, false}} {
		places := []event.Vec{{}, {0, 0, 1}}
		for i := range c.between {
			places = append(places, event.Vec{0, 100 * float64(i+1), 0.5})
		}
		s := newScene(Prop, places...)
		all := slices.Repeat([]event.Vec{along}, len(places))
		s.repeat(3, all...)
		s.repeat(c.rest)
		s.repeat(c.late, along)
		s.repeat(40, all...)
		s.repeat(60, along)
		if got := s.found(); (got != "") != c.found {
			t.Errorf("%+v: found %q", c, got)
		}
	}
}

func TestAPartMayBeOutOfPlaceForAMoment(t *testing.T) {
	for _, c := range []struct {
		speed, off float64
		ticks      int
		want       string
	}{{0.05, 1.2, 13, "apart"}, {0.05, 1.2, 8, ""}, {0.05, 0.8, 30, ""}, {0.3, 2.7, 30, "apart"}, {0.3, 2.1, 30, ""}} {
		s, along := newScene(Prop, event.Vec{}, event.Vec{0, 1}), event.Vec{c.speed}
		s.samples[1].Hidden = true // so that its jump is no symptom
		s.repeat(15)
		s.repeat(30, along, along)
		s.step(along, along.Add(event.Vec{0, c.off}))
		s.repeat(c.ticks, along, along)
		s.step(along, along.Sub(event.Vec{0, c.off}))
		s.repeat(30, along, along)
		if got, _, _ := strings.Cut(s.found(), " "); got != c.want {
			t.Errorf("%+v: found %q", c, got)
		}
	}
}

func TestARuleClaimsTheSymptomsThatItExplains(t *testing.T) {
	for _, c := range []struct {
		rule          *rule.Rule
		entity, blame string
		at            time.Duration
		claimed       bool
	}{
		{rule.HardSnap, "0", "", 2 * time.Second, true},
		{rule.HardSnap, "0", "", 2900 * time.Millisecond, true},
		{rule.HardSnap, "0", "", 3400 * time.Millisecond, false},
		{rule.HardSnap, "other", "", 2 * time.Second, false},
		{rule.Starved, "other", "network", 2 * time.Second, true},
		{rule.Starved, "other", "setting", 2 * time.Second, false},
		{rule.TextTooLong, "0", "", 2 * time.Second, false},
	} {
		// The rule's verdict comes 3 s after the symptom.
		s := newScene(Prop, event.Vec{}).walk(t, 1, "1*40 9 1*60")
		s.ledger.Raise(model.Sighting{Rule: c.rule, Entity: c.entity, At: c.at}).Blame = c.blame
		s.walk(t, 1, "1*40")
		all := s.ledger.Findings()
		if claimed := len(all) == 1 && all[0].Symptom == rule.Jump; claimed != c.claimed || !claimed && len(all) != 2 {
			t.Errorf("%+v: got %+v", c, all)
		}
	}
}

func TestAnEntitysFiguresAndTheFindingsPackets(t *testing.T) {
	s := newScene(Prop, event.Vec{}).walk(t, 0.5, "1*20 0*4 5 1*20 9 1*20")
	var e model.Entity
	s.watcher.Describe(s.samples[0].Key, &e)
	if e.FrozenMS.Value != 200 || e.LargestJump.Value != 4 || e.Judder.Value < 0.3 || e.Judder.Value > 0.4 {
		t.Errorf("frozen %v, largest jump %v, judder %v", e.FrozenMS, e.LargestJump, e.Judder)
	}
	s.found()
	if f := s.ledger.Findings()[0]; fmt.Sprint(f.Packets) != "[24 25 32]" {
		t.Errorf("the freeze has the packets %v", f.Packets)
	}
}

func TestBadNumbersStopNothing(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.MaxFloat64} {
		s := newScene(Prop, event.Vec{}, event.Vec{0, 1}).walk(t, 1, "1*20")
		for _, e := range s.samples {
			e.Shaped, e.Pos[1], e.Anchor[1], e.Rot[0], e.Size[0] = true, bad, bad, bad, bad
		}
		s.walk(t, 1, "1*20")
		*s.samples[0] = Sample{Key: s.samples[0].Key, Mover: Prop, Span: 1}
		s.walk(t, 1, "1*20 0*4 5 1*20").expect(t, fmt.Sprint("after ", bad), mildFreeze)
	}
}

// The time of a tick must not grow with the number of entities at rest.
func BenchmarkAtRest(b *testing.B) {
	for _, resting := range []int{0, 100_000} {
		b.Run(fmt.Sprint(resting), func(b *testing.B) {
			s := newScene(Prop, make([]event.Vec, 1+resting)...)
			s.repeat(2)
			s.samples = s.samples[:1]
			for b.Loop() {
				s.step(event.Vec{0.1})
			}
		})
	}
}
