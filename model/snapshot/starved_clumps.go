package snapshot

import (
	"math"
	"time"

	"ticktap/model/event"
	"ticktap/model/snapshot/internal/client"
)

const (
	// regularClumps is how many clumps at one period show a timer. A lossy link makes a few by chance.
	regularClumps = 6
	// periodShare is how far such a period may differ from the last. It is rounded to whole snapshots.
	periodShare = 0.35
	// longestPeriod is the longest that TCP waits to acknowledge, in seconds.
	longestPeriod = 0.5
)

const clumpFix = "The clumps come at a steady beat, as when small writes wait for an acknowledgement. " +
	"Set TCP_NODELAY on the server's socket and on any proxy, and flush after each snapshot."

// clumps follows the messages that arrive together though they were made in different ticks.
type clumps struct {
	// ticks counts those of the present burst of messages, which began at began.
	ticks float64
	began time.Duration
	// counted is the last packet to add a tick.
	counted int
	// last is when the last clump began, and period the seconds since the one before.
	last   time.Duration
	period float64
	// run counts the clumps in a row that kept the period.
	run int
}

func (k *clumps) arrive(a *client.Arrival) {
	if a.First || a.ArrivalGap > client.ClumpGap {
		k.ticks, k.began, k.counted = 1, a.At, a.Number
	}
}

// stepped notes that an entity has moved, and had last done so at before. Twice in one burst makes a clump.
func (k *clumps) stepped(a *client.Arrival, before time.Duration) {
	if before < k.began || k.counted == a.Number {
		return
	}
	k.counted = a.Number
	if k.ticks++; k.ticks > 2 {
		return
	}
	period := (k.began - k.last).Seconds()
	if period > longestPeriod || math.Abs(period-k.period) > periodShare*max(period, k.period) {
		k.run = 0
	}
	k.last, k.period, k.run = k.began, period, k.run+1
}

func (k *clumps) regular(now time.Duration) bool {
	return k.run >= regularClumps && (now-k.last).Seconds() <= longestPeriod
}

// ticksPerGap is how many of the server's ticks the client's usual gap holds.
// It is more than 1 where there are no stamps and clumps are the rule.
func (k *clumps) ticksPerGap(c *client.Client) float64 {
	if c.StampUnit() != event.Unstamped {
		return 1
	}
	return max(1, min(k.ticks, c.PerBurst()))
}
