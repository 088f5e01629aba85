package snapshot

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// A silence is a stop if it has lasted stoppedAtEnd when the connection ends, which is longer than
	// a server takes to shut down. While it may still end, it must last stoppedLive.
	stoppedAtEnd = 3 * time.Second
	stoppedLive  = 10 * time.Second
	// stepsInMotion is how many steps in a row are motion, and not a move that is made once.
	stepsInMotion = 3
	// fadedShare is the share of its longest step under which something has come to rest.
	fadedShare = 0.1
	// peakKept is how much of that longest step is remembered at the next.
	peakKept = 0.98
	// crowd is how many entities don't come to rest in the same moment by chance.
	crowd = 3
)

// streamStopped finds snapshots that end in mid-motion on an open connection.
type streamStopped struct {
	strides slot.Table[stride]
	// heard and packet are the last snapshot's, and stamp its time on the server.
	heard  time.Duration
	packet int
	stamp  float64
	// pending is true until the silence after it is judged, and raised if that made a finding.
	pending, raised bool
	// The stream has been seen to fall silent and go on, to leave an entity out, and to send what hadn't changed.
	rests, omits, repeats bool
}

// stride is an entity's present run of steps. Its times are the server's, in seconds.
type stride struct {
	at, interval, size, peak float64
	steps                    int
}

var _ interface {
	arrivingHook
	movedHook
	appliedHook
	tickHook
	restartingHook
	endHook
} = (*streamStopped)(nil)

func (r *streamStopped) clone() detector {
	twin := *r
	twin.strides = r.strides.Clone()
	return &twin
}

func (r *streamStopped) restarting(*env) { *r = streamStopped{} }

func (r *streamStopped) arriving(in *env, a *client.Arrival) {
	if f := r.describe(in); f != nil {
		f.Severity, f.Message = rule.Info, f.Message+". Then they went on"
	}
	r.rests = r.rests || !a.First && a.ArrivalGap >= restSilence
	r.heard, r.packet, r.stamp, r.pending, r.raised = a.At, a.Number, max(r.stamp, a.Stamp), true, false
}

func (r *streamStopped) applied(_ *env, a *client.Arrival) {
	r.omits = r.omits || a.Omits
	r.repeats = r.repeats || len(a.Snapshot.Entities)+len(a.Snapshot.Removed) == 0
}

func (r *streamStopped) moved(_ *env, a *client.Arrival, m *client.Move) {
	if m.Change == 0 && m.Kind != client.Placed {
		r.repeats = true
		return
	}
	s := r.strides.Of(m.Entity.Key())
	since := a.Stamp - s.at
	if m.Kind == client.Placed || since > restSilence {
		*s = stride{at: a.Stamp}
		return
	}
	*s = stride{at: a.Stamp, interval: since, size: m.Change, peak: max(m.Change, s.peak*peakKept), steps: s.steps + 1}
}

func (r *streamStopped) tick(in *env, _ *client.Tick) (waiting bool) {
	if in.client.Now()-r.heard >= stoppedLive {
		r.judge(in)
	}
	return r.pending
}

func (r *streamStopped) end(in *env) {
	if in.client.Now()-r.heard >= stoppedAtEnd {
		r.judge(in)
	}
	r.describe(in)
}

// inMotion lists the entities whose next step was not yet due at the last snapshot.
func (r *streamStopped) inMotion(c *client.Client) (ids []string) {
	for e := range c.All() {
		s := r.strides.Find(e.Key())
		if s == nil || s.steps < stepsInMotion || s.size < fadedShare*s.peak {
			continue
		}
		if r.stamp-s.at < max(s.interval-jitterShare*c.UsualGap(), client.ClumpGap) {
			ids = append(ids, e.ID())
		}
	}
	return ids
}

func (r *streamStopped) judge(in *env) {
	if !r.pending {
		return
	}
	r.pending = false
	ids := r.inMotion(in.client)
	silentAtRest := in.client.Habits().Quiet || r.rests && !r.repeats
	if len(ids) == 0 || silentAtRest && len(ids) < crowd {
		return
	}
	in.ledger.Raise(model.Sighting{Rule: rule.StreamStopped, Entity: ids[0], Others: ids[1:], At: r.heard, Packets: [3]int{r.packet}})
	r.raised = true
	// If only changes are sent, the last entity to move may just have stopped.
	mayRest := len(ids) == 1 && r.omits && !r.repeats
	if f := r.describe(in); f != nil {
		if f.Severity = rule.Warning; mayRest {
			f.Severity = rule.Info
		}
	}
}

// describe brings the finding of the present silence up to date, and returns it if there is one.
func (r *streamStopped) describe(in *env) *model.Finding {
	if !r.raised {
		return nil
	}
	f := in.ledger.Amend(rule.StreamStopped, "")
	if f != nil {
		silence := in.client.Now() - r.heard
		f.Until, f.Blame = in.client.Now(), "server"
		f.Message = fmt.Sprintf("snapshots stopped in mid-motion, and none came for %.1f s while the connection stayed open", silence.Seconds())
		f.Numbers = []model.Figure{{Name: "silence_ms", Value: float64(silence.Milliseconds())}}
	}
	return f
}
