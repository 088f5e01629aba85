package report

import (
	"math"
	"time"

	"ticktap/model"
	"ticktap/replay"
)

const (
	// smoothnessEvery is how often the entities are read. One that leaves loses at most this much of its life.
	smoothnessEvery = 250 * time.Millisecond
	// maxReadings bounds the work on a long recording, whose readings spread out.
	maxReadings = 15_000
	// judderFloor is a change of speed that nobody sees, so a smaller difference is none.
	judderFloor = 0.02
)

// Smoothness sums up how all the entities of a recording were drawn, also those that left before its end.
type Smoothness struct {
	frozenMS, largestJump, judder float64
	// known is false if no entity could be followed.
	known bool
}

// life is one entity, from its spawn on. Ids are used again.
type life struct {
	conn, spawnPacket int
	id                string
}

// reading is how smoothly an entity had been drawn when it was last read.
type reading struct {
	frozenMS, largestJump, judder float64
	round                         int
}

// MeasureSmoothness plays a new session to end.
func MeasureSmoothness(s *replay.Session, end time.Duration) (*Smoothness, error) {
	var sum Smoothness
	var entities []model.Entity
	latest, stride := map[life]reading{}, max(smoothnessEvery, end/maxReadings)
	for round, at := 1, time.Duration(0); ; round, at = round+1, at+stride {
		if err := s.PlayTo(min(at, end)); err != nil {
			return nil, err
		}
		for _, c := range s.Connections() {
			entities = c.World.Entities(entities[:0])
			for i := range entities {
				e := &entities[i]
				sum.known = sum.known || e.FrozenMS.Known
				if e.FrozenMS.Value+e.LargestJump.Value+e.Judder.Value > 0 {
					latest[life{c.ID, e.SpawnPacket, e.ID}] = reading{e.FrozenMS.Value, e.LargestJump.Value, e.Judder.Value, round}
				}
			}
		}
		for key, r := range latest {
			if r.round < round || at >= end {
				sum = Smoothness{sum.frozenMS + r.frozenMS, max(sum.largestJump, r.largestJump), max(sum.judder, r.judder), true}
				delete(latest, key)
			}
		}
		if at >= end {
			return &sum, nil
		}
	}
}

// Motion is one measure of smoothness over all entities: a sum, which has a rate, or the worst of them.
type Motion struct {
	Value     model.Measure `json:"value"`
	PerMinute model.Measure `json:"per_minute"`
}

// motion returns frozen_ms, largest_jump and judder.
func (s Side) motion() (frozen, jump, judder Motion) {
	if s.smoothness == nil || !s.smoothness.known || s.coverage.Unexamined() != nil {
		return frozen, jump, judder
	}
	sum := s.tally(int(s.smoothness.frozenMS))
	return Motion{sum.Count, sum.PerMinute}, Motion{Value: model.Number(s.smoothness.largestJump)}, Motion{Value: model.Number(s.smoothness.judder)}
}

func compareMotion(a, b Side) []Row[Motion] {
	frozenA, jumpA, judderA := a.motion()
	frozenB, jumpB, judderB := b.motion()
	judder := lowerIsBetter(judderA.Value, judderB.Value)
	if judder != Uncertain && math.Abs(judderA.Value.Value-judderB.Value.Value) < judderFloor {
		judder = Same
	}
	return []Row[Motion]{
		{"frozen_ms", frozenA, frozenB, lowerIsBetter(frozenA.PerMinute, frozenB.PerMinute)},
		{"largest_jump", jumpA, jumpB, lowerIsBetter(jumpA.Value, jumpB.Value)},
		{"judder", judderA, judderB, judder},
	}
}

func (m Motion) cells() (total, rate string) {
	if m.PerMinute.Known {
		return Tally{m.Value, m.PerMinute}.cells()
	}
	return figure(m.Value, 2, ""), "-"
}
