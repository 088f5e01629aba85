package client

import (
	"encoding/json"
	"math"
	"os"
	"testing"

	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
)

type vectorCounts struct{ Interpolated, Extrapolated, Snapped, Starved, Stale int }

// The vectors come from the Vixen engine's own buffer, which counts in 32-bit floats.
func TestBufferMatchesTheEngine(t *testing.T) {
	f, err := os.Open(testenv.Shared(t, "vectors/snapshot-buffer.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	steps := 0
	for line, lines := 1, json.NewDecoder(f); lines.More(); line++ {
		var vector struct {
			Capacity    int
			Extrapolate float64 `json:"max_extrapolation_ticks"`
			Snap        float64 `json:"snap_distance"`
			Steps       []struct {
				Add, Sample *float64
				Pos         *event.Vec
				Rot         event.Quat
				Kept        bool
				Counts      vectorCounts
			}
		}
		if err := lines.Decode(&vector); err != nil {
			t.Fatal(err)
		}
		var b buffer
		var counts vectorCounts
		for i, step := range vector.Steps {
			steps++
			if step.Add != nil {
				kept := b.add(&sample{tick: *step.Add, Pose: model.Pose{Pos: *step.Pos, Rot: step.Rot}}, vector.Capacity)
				if kept != step.Kept {
					t.Fatalf("line %d, step %d: kept is %v", line, i, kept)
				}
				if !kept {
					counts.Stale++
				}
				continue
			}
			r := reading{state: model.Starved}
			if b.len() > 0 {
				r = b.read(*step.Sample, limits{extrapolate: vector.Extrapolate, snapDistance: vector.Snap})
			}
			counts.add(r)
			if counts != step.Counts || (step.Pos == nil) != (b.len() == 0) {
				t.Fatalf("line %d, step %d: counts %+v, want %+v", line, i, counts, step.Counts)
			}
			if step.Pos != nil && !near(r.pose(), model.Pose{Pos: *step.Pos, Rot: step.Rot}) {
				t.Fatalf("line %d, step %d: %s pose %v, want %v %v", line, i, r.state, r.pose(), *step.Pos, step.Rot)
			}
		}
	}
	if steps < 1000 {
		t.Errorf("only %d steps were read", steps)
	}
}

func (c *vectorCounts) add(r reading) {
	if r.beyond {
		c.Extrapolated++
	}
	switch r.state {
	case model.Interpolated:
		c.Interpolated++
	case model.Snapped:
		c.Snapped++
	case model.Starved:
		c.Starved++
	}
}

// near compares within 1e-3. A quaternion and its negative are the same rotation.
func near(a, b model.Pose) bool {
	same, opposite := 0.0, 0.0
	for i := range a.Rot {
		same, opposite = max(same, math.Abs(a.Rot[i]-b.Rot[i])), max(opposite, math.Abs(a.Rot[i]+b.Rot[i]))
	}
	return a.Pos.Sub(b.Pos).Len() < 1e-3 && min(same, opposite) < 1e-3
}
