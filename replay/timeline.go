package replay

import (
	"cmp"
	"context"
	"sort"
	"time"

	"ticktap/replay/ttap"
)

const (
	// firstSpacing is the work between checkpoints: a few milliseconds of replay.
	firstSpacing = 20_000
	// checkpointBudget bounds the bytes of all checkpoints together.
	// Past it, every other checkpoint goes and the spacing doubles.
	checkpointBudget = 96 << 20
	// waypointLead covers what follows a seek: plots of the seconds before, and steps back.
	waypointLead = 9 * time.Second
)

// Timeline gives the analysis of a recording at any moment. Seeking to a time
// equals playing up to it. It is not safe for concurrent use.
type Timeline struct {
	log *ttap.Log
	// head is the furthest analysed; view is the last one sought.
	head, view *Session
	// checkpoints are in order of time, and the first is the start.
	checkpoints []*Session
	// waypoint is an extra one, a little before the last far seek.
	waypoint *Session
	spacing  int
	weight   int
}

// NewTimeline returns a timeline with nothing loaded.
// It completes the options as [NewSession] does.
func NewTimeline(log *ttap.Log, o Options) *Timeline { return emptyTimeline(log, o.completed(log)) }

func emptyTimeline(log *ttap.Log, o Options) *Timeline {
	return &Timeline{
		log: log, head: startOf(log, o),
		checkpoints: []*Session{startOf(log, o)}, spacing: firstSpacing,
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
		if !t.head.options.ReadsLike(t.checkpoints[0].options) {
			t.Restart(t.head.options) // all that went before was read in another way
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

// Log is the recording.
func (t *Timeline) Log() *ttap.Log { return t.log }

// Options returns the options of the analysis, with the mapping that it has found.
func (t *Timeline) Options() Options { return t.head.options }

// Restart drops the analysis, to do it again under other options.
func (t *Timeline) Restart(o Options) { *t = *emptyTimeline(t.log, o) }

// before returns the last checkpoint that isn't past some point.
func (t *Timeline) before(past func(*Session) bool) *Session {
	after := sort.Search(len(t.checkpoints), func(i int) bool { return past(t.checkpoints[i]) })
	nearest := t.checkpoints[max(0, after-1)]
	if w := t.waypoint; w != nil && w.work > nearest.work && !past(w) {
		return w
	}
	return nearest
}

// approach returns the view, from which the point can be reached by playing a little.
func (t *Timeline) approach(past func(*Session) bool) *Session {
	if nearest := t.before(past); t.view == nil || past(t.view) || nearest.work-t.view.work > firstSpacing {
		t.view = nearest.clone()
	}
	return t.view
}

// Seek returns the analysis at a moment no later than the head. It is valid until the next seek.
func (t *Timeline) Seek(at time.Duration) (*Session, error) {
	at = max(0, min(at, t.head.now))
	s := t.approach(func(s *Session) bool { return s.now > at })
	if at-s.now > 2*waypointLead {
		if err := s.PlayTo(at - waypointLead); err != nil {
			return s, err
		}
		t.waypoint = s.clone()
	}
	return s, s.PlayTo(at)
}

// SeekPacket returns the analysis just after a packet of a connection, even
// where others share its moment. It is valid until the next seek.
func (t *Timeline) SeekPacket(conn, number int) (*Session, error) {
	number = max(1, min(number, t.head.packets(conn)))
	s := t.approach(func(s *Session) bool {
		return s.packets(conn) >= number && (s != t.view || s.afterPacket != [2]int{conn, number})
	})
	return s, s.playToPacket(context.Background(), conn, number, t.head.now)
}

func (s *Session) playToPacket(ctx context.Context, conn, number int, until time.Duration) error {
	for s.packets(conn) < number {
		r, err := s.Step(until)
		if err = cmp.Or(err, ctx.Err()); r == nil || err != nil {
			return err
		}
	}
	s.settle()
	s.afterPacket = [2]int{conn, number}
	return nil
}

// PrepareSeek returns the work of [Timeline.SeekPacket], for any goroutine to do. That gives ready, which is to be called
// where the timeline is used, just before the seek. It counts as a seek itself, and makes the real one cost nothing.
func (t *Timeline) PrepareSeek(conn, number int) func(context.Context) (ready func(), err error) {
	fork, until, start := t.Forker(), t.head.now, t.checkpoints[0]
	return func(ctx context.Context) (func(), error) {
		s := fork(conn, number)
		return func() {
			if restarted := t.checkpoints[0] != start; !restarted {
				t.view = s
			}
		}, s.playToPacket(ctx, conn, number, until)
	}
}

// Fork returns a session of the caller's own, at the nearest checkpoint no later than at.
func (t *Timeline) Fork(at time.Duration) *Session {
	return t.before(func(s *Session) bool { return s.now > at }).clone()
}

// ForkBefore is Fork for the nearest checkpoint before a packet of a connection.
func (t *Timeline) ForkBefore(conn, number int) *Session {
	return t.before(func(s *Session) bool { return s.packets(conn) >= number }).clone()
}

// Forker returns [Timeline.ForkBefore] for the checkpoints so far. Those never change, so any goroutine may call it.
func (t *Timeline) Forker() func(conn, number int) *Session {
	return (&Timeline{checkpoints: t.checkpoints, waypoint: t.waypoint}).ForkBefore
}

// ForkAfterSighting returns a session of the caller's own, soon after a connection raised a sighting that it dated at.
func (t *Timeline) ForkAfterSighting(conn, number int, at time.Duration) (*Session, error) {
	raised := func(s *Session) bool { return s.byID[conn] != nil && s.byID[conn].Ledger.Sightings >= number }
	s := t.before(raised).clone()
	err := s.PlayTo(at)
	// The steps grow, so that a long silence takes few.
	for from := s.now; err == nil && !raised(s) && s.now < t.head.now; {
		err = s.PlayTo(min(s.now+time.Millisecond+(s.now-from)/16, t.head.now))
	}
	return s, err
}

// PacketWork is how many small packets the average one so far is worth.
func (t *Timeline) PacketWork() int {
	packets := 0
	for _, c := range t.head.conns {
		packets += c.Ledger.Counters.Packets
	}
	return t.head.work / max(1, packets)
}

// Reach is how much of the recording can be played for about the work of the given number of small packets.
func (t *Timeline) Reach(work int) time.Duration {
	return time.Duration(float64(t.head.now) * float64(work) / float64(max(t.head.work, work)))
}
