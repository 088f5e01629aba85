package link

import (
	"bytes"
	"context"
	"errors"
	"math"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"ticktap/replay/record"
)

const ms = time.Millisecond

// delays sends n messages too far apart to hold each other up.
func delays(s *Schedule, c Conditions, n int) []time.Duration {
	all := make([]time.Duration, n)
	for i := range all {
		sent := time.Duration(i) * time.Minute
		all[i] = s.Due(c, sent) - sent
	}
	return all
}

func TestJitterSpreadsEvenlyAroundHalfTheLag(t *testing.T) {
	all := delays(NewSchedule(1, record.ToClient), Conditions{Lag: 100 * ms, Jitter: 20 * ms}, 10_000)
	slices.Sort(all)
	for i, want := range map[int]time.Duration{0: 30 * ms, 2500: 40 * ms, 5000: 50 * ms, 9999: 70 * ms} {
		if (all[i] - want).Abs() > ms {
			t.Errorf("delay %d is %v, want %v", i, all[i], want)
		}
	}
}

func TestLossIsATimeoutThatDoubles(t *testing.T) {
	const n = 100_000
	counts := map[time.Duration]float64{}
	for _, d := range delays(NewSchedule(1, record.ToClient), Conditions{Lag: 150 * ms, Loss: 0.1}, n) {
		counts[d]++
	}
	for delay, share := range map[time.Duration]float64{75 * ms: 0.9, 425 * ms: 0.09, 1125 * ms: 0.009} {
		if got := counts[delay] / n; math.Abs(got/share-1) > 0.1 {
			t.Errorf("%v of messages took %v, want %v", got, delay, share)
		}
	}
}

func TestOrderIsKept(t *testing.T) {
	s, c := NewSchedule(1, record.ToClient), Conditions{Jitter: 80 * ms, Loss: 0.02}
	var last time.Duration
	for sent := time.Duration(0); sent < time.Minute; sent += 10 * ms {
		due := s.Due(c, sent)
		if due < max(last, sent) {
			t.Fatalf("sent at %v behind one due at %v, but due at %v", sent, last, due)
		}
		last = due
	}
}

func TestLuckDependsOnSeedConnectionAndDirection(t *testing.T) {
	luck := func(seed uint64, conn int, dir record.Dir) []time.Duration {
		return delays(NewSchedule(conn, dir), Conditions{Lag: 100 * ms, Jitter: 20 * ms, Seed: seed}, 20)
	}
	first := luck(7, 1, record.ToClient)
	if !slices.Equal(first, luck(7, 1, record.ToClient)) {
		t.Error("a second run differs")
	}
	for i, other := range [][]time.Duration{luck(8, 1, record.ToClient), luck(7, 2, record.ToClient), luck(7, 1, record.ToServer)} {
		if slices.Equal(first, other) {
			t.Errorf("variant %d has the same luck", i)
		}
	}
}

func TestOnlyChangesAreNoted(t *testing.T) {
	var notes []string
	l := New(Conditions{})
	l.NoteTo(func(key, value string) { notes = append(notes, key+"="+value) })
	l.Set(Conditions{Lag: 150 * ms, Loss: 0.07})
	l.Set(Conditions{HarshLoss: true})
	if want := []string{"lag=150ms", "jitter=0s", "loss=7%", "seed=0", "lag=0s", "loss=0%", "harsh_loss=true"}; !slices.Equal(notes, want) {
		t.Errorf("noted %v", notes)
	}
}

func TestLineFollowsTheScheduleThroughAChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, start := New(Conditions{Lag: 150 * ms, Jitter: 30 * ms, Loss: 0.2, Seed: 3}), time.Now()
		queue := NewQueue[int](1, record.ToServer)
		var got, want []time.Duration
		line := NewLine(t.Context(), l.Connect(), record.ToServer, func(data []byte) error {
			if int(data[0]) != len(got) {
				t.Errorf("message %d came as number %d", data[0], len(got))
			}
			got = append(got, time.Since(start))
			return nil
		}, bytes.Clone)
		ticker, reused := time.NewTicker(33*ms), []byte{0}
		for i := range 200 {
			if <-ticker.C; i == 100 {
				l.Set(Conditions{})
			}
			queue.Push(i, l.Conditions(), time.Since(start))
			reused[0] = byte(i)
			if err := line.Push(reused, 1); err != nil {
				t.Fatal(err)
			}
		}
		want = arrivals(queue)
		if err := line.Drain(); err != nil || !slices.Equal(got, want) {
			t.Errorf("arrivals %v, want %v: %v", got, want, err)
		}
	})
}

func TestFullLinePushesBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		line := NewLine(t.Context(), New(Conditions{Lag: 2 * time.Second}).Connect(), record.ToClient, func(int) error { return nil }, nil)
		for i := range 12 {
			if err := line.Push(i, window/4); err != nil || time.Since(start) < time.Duration(i/4)*time.Second {
				t.Errorf("push %d returned after %v: %v", i, time.Since(start), err)
			}
		}
		if err := line.Drain(); err != nil || time.Since(start) != 3*time.Second {
			t.Errorf("drained after %v: %v", time.Since(start), err)
		}
	})
}

func TestBrokenLineFreesAWaitingPush(t *testing.T) {
	gone := errors.New("gone")
	for want, patience := range map[error]time.Duration{gone: time.Hour, context.DeadlineExceeded: ms} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			line := NewLine(ctx, New(Conditions{Lag: time.Second}).Connect(), record.ToClient, func(int) error { return gone }, nil)
			first, second := line.Push(1, window), line.Push(2, 1)
			if last := line.Drain(); first != nil || !errors.Is(second, want) || !errors.Is(last, want) {
				t.Errorf("got %v, %v and %v, want %v", first, second, last, want)
			}
		})
	}
}

func TestPerfectLineCostsNothing(t *testing.T) {
	for _, l := range []*Link{nil, New(Conditions{})} {
		data, delivered := make([]byte, 100), false
		line := NewLine(t.Context(), l.Connect(), record.ToClient, func(got []byte) error {
			delivered = &got[0] == &data[0]
			return nil
		}, bytes.Clone)
		allocations := testing.AllocsPerRun(100, func() {
			delivered = false
			if err := line.Push(data, len(data)); err != nil || !delivered {
				t.Errorf("the caller's bytes weren't delivered at once: %v", err)
			}
		})
		if allocations > 0 {
			t.Errorf("%v allocations a message", allocations)
		}
	}
}
