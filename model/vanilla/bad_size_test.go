package vanilla

import (
	"math"
	"strings"
	"testing"

	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestBadSizeThresholds(t *testing.T) {
	bothSides(t, "huge", 0.99e6, 1.01e6, func(x float64) bool {
		s := newShowcase(t, 769)
		s.data(prop, shifted(x))
		return s.warnsOf(rule.BadMetadata)
	})
	bothSides(t, "never seen", 99, 102, func(ticks int) bool {
		s := newShowcase(t, 769)
		s.show(3, vec{}, scaled(0))
		s.ticks(ticks)
		s.data(3, scaled(1))
		s.untroubled()
		return s.hasFound(rule.BadMetadata)
	})
}

func TestBadNumbersInARigAreFindings(t *testing.T) {
	for _, bad := range []float64{math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat32, -1e20} {
		for i, d := range []datum{shifted(bad), scaled(bad), leftIs(event.Quat{bad, 0, 0, 1}), rightIs(event.Quat{0, bad, bad, bad})} {
			s := newShowcase(t, displayVersions[2*i])
			r := s.rig(4, i%2 == 0)
			for frame := range 12 {
				for _, id := range r {
					s.data(id, startIn(0), lasting(3), spun(float64(frame)), shifted(float64(frame)), boxed(30, 30))
					s.server(&event.Move{ID: id, HasLook: true, Look: event.Look{Yaw: float64(10 * frame)}})
				}
				if frame%4 == 1 {
					s.data(r[1], d, lasting(math.MaxInt32), startIn(math.MinInt32))
					s.server(&event.Teleport{ID: r[2], Look: event.Look{Yaw: bad}})
				}
				s.ticks(3)
			}
			if !s.warnsOf(rule.BadMetadata) && !s.hasFound(rule.BadRotation) {
				t.Errorf("%v in field %d passes", bad, i)
			}
			for _, f := range s.ledger.Findings() {
				if f.Message == "" || strings.Contains(f.Message, "NaN") {
					t.Errorf("%v in field %d: %s says %q", bad, i, f.Rule.Name, f.Message)
				}
			}
		}
	}
}
