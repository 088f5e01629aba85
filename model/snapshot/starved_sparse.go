package snapshot

import (
	"time"

	"ticktap/model/event"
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

// starvedSparse finds stalls in a stream that tells of each entity in messages of its own. There a silence
// may be a rest, so it takes a clump, stamps that fall behind, travel, or others that stop and go on with it.
type starvedSparse struct {
	entities slot.Table[arrivals]
	clumps   clumps
	// outage is the last silence of the whole stream.
	outage outage
}

// outage is a time with no message at all. stalled counts the entities that moved before and after it.
type outage struct {
	until   time.Duration
	length  float64
	stalled int
	// render is the tick that the client drew at its end, before a late stamp could move the clock.
	render float64
}

// arrivals follows the messages of one entity.
type arrivals struct {
	heard  bool
	at     time.Duration
	stamp  float64
	packet int
	// changed is the stamp of its last change of pose, and step and stepBefore the sizes of the last two.
	changed, step, stepBefore float64
	// pace is the usual seconds between its messages, and steady how many in a row have kept it.
	pace   float64
	steady int
	// silence is the last one, and lists no entities. It is open if it was seen as a freeze, until it is judged.
	silence stall
	open    bool
	// shown is the evidence so far. inOutage is true if the whole stream was silent.
	shown    blame.Evidence
	inOutage bool
	// missing is the messages that were due in it and have yet to come, and onPace counts those that came as usual.
	missing float64
	onPace  int
}

var _ interface {
	arrivingHook
	movedHook
	samplingHook
	restartingHook
} = (*starvedSparse)(nil)

func (r *starvedSparse) clone() detector {
	return &starvedSparse{r.entities.Clone(), r.clumps, r.outage}
}

func (r *starvedSparse) restarting(*env) { *r = starvedSparse{} }

func (r *starvedSparse) arriving(in *env, a *client.Arrival) {
	r.clumps.arrive(a)
	// The last one is kept until a gap like it comes, or its entities have been judged.
	if alike := a.ArrivalGap > r.outage.length/silentPace; !a.First && (alike || a.At-r.outage.until > joinWithin) {
		r.outage = outage{until: a.At, length: a.ArrivalGap, render: in.client.RenderTick(a.At)}
	}
}

func (r *starvedSparse) moved(in *env, a *client.Arrival, m *client.Move) {
	if in.client.Habits().Sparse && (m.Kind == client.Placed || m.Change != 0) {
		s := r.entities.Of(m.Entity.Key())
		s.changed, s.step, s.stepBefore = a.Stamp, m.Change, s.step
		if s.heard {
			r.clumps.stepped(a, s.at)
		}
	}
}

func (r *starvedSparse) sampling(in *env, a *client.Arrival, e *client.Entity) {
	if !in.client.NeedsUpdates(e) {
		return
	}
	s := r.entities.Of(e.Key())
	gap := (a.At - s.at).Seconds()
	early, silent := gap < earlyPace*s.pace, gap > silentPace*s.pace
	switch {
	case !s.heard:
		s.heard = true
	case s.open && !silent:
		r.follow(in, a, e, s, gap)
	case early && gap <= client.ClumpGap: // several messages of one tick
	case silent && s.steady >= steadyNeeded:
		r.noteSilence(in, a, e, s, gap)
	case early || silent: // it has set off, or changed its pace
		s.pace, s.steady, s.open = gap, 0, false
	default:
		s.pace, s.steady = s.pace+(gap-s.pace)*paceWeight, s.steady+1
	}
	s.at, s.stamp, s.packet = a.At, a.Stamp, a.Number
}

func (r *starvedSparse) noteSilence(in *env, a *client.Arrival, e *client.Entity, s *arrivals, gap float64) {
	c, o, late := in.client, &r.outage, gap-s.pace
	s.inOutage = a.At-o.until <= seconds(s.pace) && o.length > late-s.pace
	cover := c.CoverOf(e)
	if e.Samples() > 0 {
		_, newest := e.SampleTicks()
		render := c.RenderTick(a.At)
		if s.inOutage {
			render = max(render, o.render)
		}
		cover.Dry = render - cover.Behind - newest
	}
	short := shortfallOf(c, cover, gap, s.pace)
	s.missing, s.onPace, s.steady = late/s.pace, 0, steadyNeeded-1 // a second such gap is a new pace
	s.open = short.visible && s.changed == a.Stamp
	s.silence = stall{
		at: a.At - frozenFor(c, &cover, short.dry), until: a.At, arrived: a.At, packets: [3]int{s.packet, a.Number}, gap: client.Beat{ArrivalGap: gap},
		usual: s.pace, late: late, dry: short.dry, delay: short.delay, cover: cover,
	}
	if s.open && s.inOutage {
		o.stalled++
	}
	missed := s.stepBefore * gap / s.pace
	travelled := s.step > max(longStep*s.stepBefore, restShare*missed) && s.step < catchUpLimit*missed
	sentOnTime := stampsKeepTime(c) && a.Stamp-s.stamp <= longGap*s.pace
	s.shown = blame.LinkChanged.If(in.ledger.Link.Explains(s.at, a.At, seconds(late))) |
		blame.ServerBehind.If(sentOnTime) |
		blame.ServerTicked.If(c.StampUnit() == event.Ticks) |
		blame.Travelled.If(travelled) |
		blame.SilentAtRest.If(gap >= restSilence) |
		blame.SendsOnlyChanges
}

// follow takes a message after an open silence, and judges that once it is made up or will not be.
func (r *starvedSparse) follow(in *env, a *client.Arrival, e *client.Entity, s *arrivals, gap float64) {
	if s.missing -= 1 - gap/s.pace; gap < earlyShare*s.pace {
		s.silence.until = a.At
	} else {
		s.onPace, s.steady = s.onPace+1, s.steady+1
	}
	due := s.silence.late / s.pace
	clump := blame.MadeUp(due, due-s.missing)
	if !clump && s.onPace < onPaceNeeded {
		return
	}
	s.open = false
	together := s.inOutage && r.outage.stalled > 1
	s.silence.facts = s.shown | blame.Clump.If(clump) | blame.StoodStill.If(together)
	if verdict := blame.Decide(s.silence.facts); verdict.IsFault() {
		found := s.silence
		found.entities = []string{e.ID()}
		found.report(in, verdict, r.clumps.regular(a.At))
	}
}
