package snapshot

import (
	"time"

	"ticktap/model/internal/blame"
	"ticktap/model/internal/slot"
	"ticktap/model/snapshot/internal/client"
)

const (
	// An entity's gap is early under earlyPace of its pace, and a silence over silentPace.
	// They are wide, because each entity's messages have only their own timer to keep them even.
	earlyPace  = 0.25
	silentPace = 2
	// paceWeight is how far one gap moves the pace.
	paceWeight = 0.25
	// steadyNeeded is how many gaps in a row make a pace that a silence can be measured against.
	steadyNeeded = 5
)

// starvedSparse finds stalls in a stream that tells of each entity in messages of its own. There
// a silence may be a rest or a stalled server, so only one that ends in a clump is known for a stall.
type starvedSparse struct{ entities slot.Table[arrivals] }

// arrivals follows the messages of one entity.
type arrivals struct {
	heard  bool
	at     time.Duration
	packet int
	// changed is the stamp of its last change of pose.
	changed float64
	// pace is the usual seconds between its messages, and steady how many in a row have kept it.
	pace   float64
	steady int
	// silence is the last one, and lists no entities. It is open if it ran the buffer dry, until it is judged.
	silence stall
	open    bool
	// missing is the messages that were due in it, and have yet to come.
	missing float64
}

var _ interface {
	movedHook
	samplingHook
	restartingHook
} = (*starvedSparse)(nil)

func (r *starvedSparse) clone() detector { return &starvedSparse{r.entities.Clone()} }

func (r *starvedSparse) restarting(*env) { r.entities.Clear() }

func (r *starvedSparse) moved(in *env, a *client.Arrival, m *client.Move) {
	if in.client.Habits().Sparse && (m.Kind == client.Placed || m.Change != 0) {
		r.entities.Of(m.Entity.Key()).changed = a.Stamp
	}
}

func (r *starvedSparse) sampling(in *env, a *client.Arrival, e *client.Entity) {
	c := in.client
	if !c.UsesBuffer(e) {
		return
	}
	s := r.entities.Of(e.Key())
	if !s.heard {
		s.heard, s.at = true, a.At
	}
	gap := (a.At - s.at).Seconds()
	early, silent := gap < earlyPace*s.pace, gap > silentPace*s.pace
	switch {
	case e.Samples() == 0:
	case early && s.open:
		s.noteEarly(in, e)
	case early && gap <= client.ClumpGap: // several messages of one tick
	case silent && s.steady >= steadyNeeded:
		s.noteSilence(c, a, e, gap)
	case early || silent: // it has set off, or changed its pace
		s.pace, s.steady = gap, 0
	default:
		s.pace, s.steady, s.open = s.pace+(gap-s.pace)*paceWeight, s.steady+1, false
	}
	s.at, s.packet = a.At, a.Number
}

func (s *arrivals) noteSilence(c *client.Client, a *client.Arrival, e *client.Entity, gap float64) {
	_, newest := e.SampleTicks()
	dry := c.RenderTick(a.At) - newest
	s.missing, s.steady = gap/s.pace-1, steadyNeeded-1 // a second such gap is a new pace
	s.open = isVisiblyDry(c, dry) && s.changed == a.Stamp
	s.silence = stall{
		at: a.At - frozenFor(c, dry), packets: [3]int{s.packet, a.Number}, gap: client.Beat{ArrivalGap: gap},
		usual: s.pace, late: gap - s.pace, dry: dry, delay: c.DelayTicks(),
	}
}

func (s *arrivals) noteEarly(in *env, e *client.Entity) {
	s.missing--
	due := s.silence.late / s.pace
	if verdict := blame.Decide(blame.Clump.If(blame.MadeUp(due, due-s.missing))); verdict.IsFault() {
		found := s.silence
		s.open, found.entities = false, []string{e.ID()}
		found.report(in, verdict)
	}
}
