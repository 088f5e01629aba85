package tune

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func run(tb testing.TB, log *ttap.Log) map[string]Sweep {
	r, err := Job{Log: log, Progress: func(float64) {}}.Run(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	sweeps := map[string]Sweep{}
	for _, s := range r.Sweeps {
		sweeps[s.Setting] = s
	}
	return sweeps
}

func sample(t *testing.T, name string) *ttap.Log {
	rec, err := replay.Open("sample:" + name)
	if err != nil {
		t.Fatal(err)
	}
	return rec.Log
}

// orbits is entities at 30 Hz, with a stall of 310 ms every 5 s.
func orbits(tb testing.TB, entities int, length time.Duration) *ttap.Log {
	log := ttap.NewMemory()
	tb.Cleanup(func() { log.Close() })
	err := log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})})
	for tick := range int(length.Seconds() * 30) {
		text := fmt.Appendf(nil, `{"tick":%d,"entities":[`, tick)
		for id := range entities {
			sin, cos := math.Sincos(float64(tick+id) / 30)
			text = fmt.Appendf(text, `{"id":"e%d","pos":[%.3f,0,%.3f]},`, id, 9*sin, 9*cos)
		}
		at := time.Duration(tick) * time.Second / 30
		if tick%150 == 100 {
			at += 310 * time.Millisecond // the log holds those behind it
		}
		err = errors.Join(err, log.Append(record.Record{Time: at, Conn: 1, Kind: record.Text, Data: append(text[:len(text)-1], "]}"...)}))
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		tb.Fatal(err)
	}
	return log
}

func TestRecommendedDelayIsTheSmallestThatCures(t *testing.T) {
	log := orbits(t, 2, 20*time.Second)
	sweeps := run(t, log)
	// The gap is 343 ms, of which extrapolation covers 133.
	if got := sweeps["delay"].Recommended; got != "250ms" && got != "200ms" || len(sweeps) != 2 {
		t.Fatalf("%+v", sweeps)
	}
	for delay, cured := range map[string]bool{"250ms": true, "150ms": false} {
		var o replay.Options
		o.Client, _ = o.Client.With("", []string{"delay=" + delay})
		c, err := Job{Log: log}.play(o)
		if err != nil {
			t.Fatal(err)
		}
		i := slices.IndexFunc(sweeps["delay"].Rows, func(r Row) bool { return r.Value == delay })
		if starved := c.Ledger.Amend(rule.Starved, "network") != nil; starved == cured || (sweeps["delay"].Rows[i].Measures[0] == 0) != cured {
			t.Errorf("at %s, the rule fires: %v, and tune says %+v", delay, starved, sweeps["delay"].Rows[i])
		}
	}
}

func TestSpringTradesErrorForPull(t *testing.T) {
	sweeps := run(t, sample(t, "crates"))
	rows := sweeps["position_strength"].Rows
	if first, last := rows[0].Measures, rows[len(rows)-1].Measures; first[0] <= last[0] || first[1] >= last[1] {
		t.Errorf("%+v", rows)
	}
	if rows = sweeps["hard_snap_distance"].Rows; rows[2].Measures[0] != 1 || rows[len(rows)-1].Measures[0] != 0 {
		t.Errorf("%+v", rows)
	}
}

func TestMinecraftRecommendations(t *testing.T) {
	if s := run(t, sample(t, "follower")); s["lead"].Recommended != "1" || s["teleport_duration"].Recommended != "1" {
		t.Errorf("%+v", s)
	}
	s := run(t, sample(t, "stutter"))["teleport_duration"]
	if i := slices.IndexFunc(s.Rows, func(r Row) bool { return r.Value == s.Recommended }); i < 1 || s.Rows[i].Measures[0] != 0 || s.Rows[i-1].Measures[0] == 0 {
		t.Errorf("%+v", s)
	}
	if s := run(t, sample(t, "village")); len(s) != 0 {
		t.Errorf("%+v", s)
	}
}

// BenchmarkTune tries 20 settings on ten minutes of 100 entities.
func BenchmarkTune(b *testing.B) {
	log := orbits(b, 100, 10*time.Minute)
	for b.Loop() {
		run(b, log)
	}
}
