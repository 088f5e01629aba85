package link

import (
	"math"
	"slices"
	"testing"
	"time"

	"ticktap/replay/record"
)

func arrivals(q *Queue[int]) (all []time.Duration) {
	for q.Len() > 0 {
		all = append(all, q.Next())
		q.Pop()
	}
	return all
}

func TestLaterDataRevealsALoss(t *testing.T) {
	for name, c := range map[string]struct {
		losses int
		later  []time.Duration
		want   time.Duration
	}{
		"nothing behind it":             {1, nil, 425 * ms},
		"the next tick":                 {1, []time.Duration{33 * ms, 66 * ms}, 258 * ms},
		"just ahead of the timeout":     {1, []time.Duration{199 * ms}, 424 * ms},
		"just after the timeout":        {1, []time.Duration{201 * ms}, 425 * ms},
		"lost twice in a stream":        {2, []time.Duration{50 * ms, 150 * ms, 250 * ms}, 475 * ms},
		"the second loss is the last":   {2, []time.Duration{50 * ms}, 625 * ms},
		"data only after first timeout": {2, []time.Duration{400 * ms}, 625 * ms},
	} {
		lost := trip{delay: 75 * ms, timeout: 350 * ms, losses: c.losses}
		for _, sent := range c.later {
			lost.reveal(sent, 150*ms)
		}
		if got := lost.due(); got != c.want {
			t.Errorf("%s: it arrives at %v, want %v", name, got, c.want)
		}
	}
}

func TestAStreamRecoversInAboutOneRoundTrip(t *testing.T) {
	const n, tick = 20_000, 33 * ms
	for harsh, want := range map[bool]time.Duration{false: 150*ms + tick, true: 350 * ms} {
		q, c := NewQueue[int](1, record.ToClient), Conditions{Lag: 150 * ms, Loss: 0.01, HarshLoss: harsh}
		for i := range n {
			q.Push(i, c, time.Duration(i)*tick)
		}
		all := arrivals(q)
		var stalls []time.Duration
		for i := 1; i < n; i++ {
			if all[i]-all[i-1] > tick {
				stalls = append(stalls, all[i]-time.Duration(i)*tick-c.Lag/2)
			}
		}
		slices.Sort(stalls)
		if got := stalls[len(stalls)/2]; got != want || math.Abs(float64(len(stalls))/n-c.Loss) > c.Loss/5 {
			t.Errorf("harsh %v: %d stalls of %v, want %v", harsh, len(stalls), got, want)
		}
		if !slices.IsSorted(all) || len(q.lost) > 2 {
			t.Errorf("harsh %v: arrivals are out of order, or %d losses are kept", harsh, len(q.lost))
		}
	}
}

func TestSparseMessagesWaitForTheTimeout(t *testing.T) {
	q, s, c := NewQueue[int](1, record.ToClient), NewSchedule(1, record.ToClient), Conditions{Lag: 150 * ms, Jitter: 20 * ms, Loss: 0.3}
	for i := range 1000 {
		sent := time.Duration(i) * time.Minute
		q.Push(i, c, sent)
		if got, want := arrivals(q)[0], s.Due(c, sent); got != want {
			t.Fatalf("message %d arrives at %v, want %v", i, got, want)
		}
	}
}
