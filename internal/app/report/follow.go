package report

import (
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	// restAfter is how long an entity must be unchanged and unnamed to be at rest. It outlasts the delay of any usual buffer.
	restAfter = 2 * time.Second
	// restSamples keeps the lowest depth that is plotted for a rest within this share of the real one: 1 in 32.
	restSamples = 32
	// maxCarriers ends a chain of parents that is a loop.
	maxCarriers = 64
)

// glance is all that a trace takes from one frame.
type glance struct {
	wire, drawn, origin model.Point
	err, depth          model.Measure
	parent              string
	present             bool
}

// rest tells when an entity's frames would all be alike, so that one for each bucket is enough.
type rest struct {
	last glance
	// since is when the glance last changed, or a packet named the entity or one of its carriers.
	since    time.Duration
	carriers []string
	// due is the next moment worth a sample.
	due time.Duration
}

func (r *rest) see(at time.Duration, now glance) {
	// A buffer that has run dry goes on falling behind, which is no news.
	if now.depth.Value = max(now.depth.Value, 0); now != r.last {
		r.last, r.since = now, at
	}
}

func (r *rest) wake(at time.Duration) { r.since, r.due = max(r.since, at), min(r.due, at) }

// follower fills traces from a session.
type follower struct {
	session *replay.Session
	traces  []*trace
	// due is the earliest of the traces' own.
	due time.Duration
}

// follow plays the recording and fills the traces. Its work grows with their motion, and not with the time.
func follow(src Source, traces []*trace) error {
	if len(traces) == 0 {
		return nil
	}
	at, end := traces[0].from, traces[0].until
	for _, t := range traces {
		at, end = min(at, t.from), max(end, t.until)
	}
	f, stride := follower{session: replay.NewSession(src.Log, src.Options), traces: traces}, max(frame, (end-at)/maxSamples)
	f.session.Observe(f.hear)
	for at <= end {
		if err := f.session.PlayTo(at); err != nil {
			return err
		}
		closeUp := end + 1
		f.due = end + 1
		for _, t := range traces {
			if at >= t.rest.due {
				f.sample(t, at)
			}
			f.due = min(f.due, t.rest.due)
			if !t.waiting && at < t.start+closeUpSpan {
				closeUp = min(closeUp, max(t.start, at+frame))
			}
		}
		// Frames are skipped in whole strides, so those that are taken are the same as without any rest.
		next := func() time.Duration { return min(at+max(1, (f.due-at+stride-1)/stride)*stride, closeUp) }
		for {
			r, err := f.session.Step(next())
			if err != nil {
				return err
			}
			if r == nil {
				break
			}
			if r.Kind == record.Gap || r.Kind == record.Close || r.Kind == record.Setting {
				f.wake(r.Time, func(*trace) bool { return true })
			}
		}
		at = next()
	}
	return nil
}

// sample takes a frame of t, and decides when the next is due.
func (f *follower) sample(t *trace, at time.Duration) {
	c := f.session.Connection(t.conn)
	switch {
	case at > t.until:
		t.rest.due = ttap.MaxTime
		return
	case c == nil || at < t.from:
		t.rest.due = t.from
		return
	}
	e, present := c.World.Entity(t.id)
	t.sample(at, e, present)
	if t.rest.due = at; at-t.rest.since < restAfter {
		return
	}
	for t.rest.carriers = t.rest.carriers[:0]; e.Parent != "" && len(t.rest.carriers) < maxCarriers; {
		t.rest.carriers = append(t.rest.carriers, e.Parent)
		e, _ = c.World.Entity(e.Parent)
	}
	nextBucket := float64(column(at, t.from, t.until, buckets) + 1)
	t.rest.due = t.from + time.Duration(float64(t.until-t.from)*nextBucket/buckets)
	t.rest.due = min(t.rest.due, at+(at-t.rest.since)/restSamples)
	if !t.waiting && at <= t.start+closeUpSpan {
		t.rest.due = min(t.rest.due, t.start)
	}
}

// hear wakes the traces that a packet may move.
func (f *follower) hear(c *replay.Connection, p *event.Packet) {
	for _, e := range p.Events {
		var ids []string
		everyone := false
		switch e.(type) {
		case *event.Join, *event.Respawn, *event.Reconfigure, *event.Hello, *event.Trouble, *event.TickRate, *event.TickStep, *event.VehicleMove:
			everyone = true
		default:
			if ids = event.Subjects(e, ""); len(ids) == 0 {
				continue
			}
		}
		f.wake(f.session.Now(), func(t *trace) bool {
			named := func(id string) bool {
				isPlayer := id == "" && (t.local || len(t.rest.carriers) > 0) // who may carry it
				return isPlayer || id == t.id || slices.Contains(t.rest.carriers, id)
			}
			return t.conn == c.ID && (everyone || slices.ContainsFunc(ids, named))
		})
	}
}

func (f *follower) wake(at time.Duration, concerned func(*trace) bool) {
	for _, t := range f.traces {
		if concerned(t) {
			t.rest.wake(at)
			f.due = min(f.due, t.rest.due)
		}
	}
}
