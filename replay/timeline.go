package replay

import (
	"sort"
	"time"

	"ticktap/replay/ttap"
)

const (
	// firstSpacing is the work between checkpoints: a few milliseconds of replay.
	firstSpacing = 20_000
	// checkpointBudget bounds the bytes of all checkpoints together.
	// Past it, every other checkpoint goes and the spacing doubles.
	checkpointBudget = 64 << 20
)

// Timeline gives the analysis of a recording at any moment. Seeking to a time
// equals playing up to it. It is not safe for concurrent use.
type Timeline struct {
	log *ttap.Log
	// head is the furthest analysed; view is the last one sought.
	head, view *Session
	// checkpoints are in order of time, and the first is the start.
	checkpoints []*Session
	spacing     int
	weight      int
}

// NewTimeline returns a timeline with nothing loaded.
func NewTimeline(log *ttap.Log, o Options) *Timeline {
	return &Timeline{
		log: log, head: NewSession(log, o),
		checkpoints: []*Session{NewSession(log, o)}, spacing: firstSpacing,
	}
}

// End is the length of the recording so far, loaded or not.
func (t *Timeline) End() time.Duration { return t.log.Horizon() }

// Live reports whether the recording is still growing.
func (t *Timeline) Live() bool { return t.log.Live() }

// Head is the analysis at the newest moment loaded.
func (t *Timeline) Head() *Session { return t.head }

// Load analyses for about the work of the given number of small packets, and reports whether that was all.
func (t *Timeline) Load(work int) (caughtUp bool, err error) {
	for work > 0 && !caughtUp {
		due := t.checkpoints[len(t.checkpoints)-1].work + t.spacing
		n := min(work, due-t.head.work)
		if caughtUp, err = t.head.Play(ttap.MaxTime, n); err != nil {
			return false, err
		}
		if t.head.options.Mapping != t.checkpoints[0].options.Mapping {
			*t = *NewTimeline(t.log, t.head.options) // all that went before was read without the mapping
			caughtUp = false
		} else if t.head.work >= due {
			t.checkpoint()
		}
		work -= n
	}
	return caughtUp, nil
}

func (t *Timeline) checkpoint() {
	t.checkpoints = append(t.checkpoints, t.head.clone())
	t.weight += t.head.weight()
	if t.weight <= checkpointBudget {
		return
	}
	t.spacing *= 2
	kept := make([]*Session, 0, len(t.checkpoints))
	t.weight = 0
	for i, c := range t.checkpoints {
		if i%2 == 0 {
			kept = append(kept, c)
			t.weight += c.weight()
		}
	}
	t.checkpoints = kept
}

// Seek returns the analysis at a moment no later than the head. It is valid until the next Seek.
func (t *Timeline) Seek(at time.Duration) (*Session, error) {
	at = max(0, min(at, t.head.now))
	after := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].now > at })
	nearest := t.checkpoints[after-1]
	if t.view == nil || t.view.now > at || nearest.work-t.view.work > firstSpacing {
		t.view = nearest.clone()
	}
	return t.view, t.view.PlayTo(at)
}
