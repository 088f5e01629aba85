package snapshot

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	// slowShare is the share of its pace under which a server is slow. Plain timers on a busy machine lose up to 10%.
	slowShare = 0.85
	// The stream is judged in periods of paceLength, and slowPeriods in a row are more than a stall or two.
	paceLength  = time.Second
	slowPeriods = 3
	// queueShare is how much of the lost time a growing ping must explain for the link to be the cause.
	queueShare = 0.5
)

// slowServer finds a server that makes too few ticks: its stamps fall behind the arrivals, or its steps come too seldom.
type slowServer struct {
	period, before pacePeriod
	steps          stepPace
	// slow counts the slow periods in a row. The first came after from, when the ping was ping.
	slow       int
	from, ping time.Duration
	// lost is the seconds by which the stamps have fallen behind in them.
	lost float64
}

// pacePeriod is about [paceLength] of the stream.
type pacePeriod struct {
	began  time.Duration
	packet int
	// offset is the least arrival minus stamp, which jitter and clumps leave alone.
	offset float64
	open   bool
	moved  bool
}

// slowness is the verdict on one period. The zero value is a period that is not slow.
type slowness struct {
	// share is the part of its ticks that the server made. full is all of them in a second, or 0 if unknown.
	share, full float64
	// doubtful is true if the server may mean to be so slow.
	doubtful bool
}

var _ interface {
	clockedHook
	movedHook
	restartingHook
	endHook
} = (*slowServer)(nil)

func (r *slowServer) clone() detector { return new(*r) }

func (r *slowServer) restarting(*env) { *r = slowServer{} }

func (r *slowServer) end(in *env) { r.extend(in, r.steps.heard) }

func (r *slowServer) moved(in *env, a *client.Arrival, m *client.Move) {
	if m.Change != 0 {
		r.period.moved = true
		r.steps.add(in.client, a, m)
	}
}

func (r *slowServer) clocked(in *env, a *client.Arrival) {
	link := &in.ledger.Link
	linkChanged := link.ChangedAt > 0 && r.period.began <= link.SettledAt && a.At >= link.ChangedAt
	switch {
	case a.ArrivalGap >= restSilence || linkChanged:
		r.extend(in, r.steps.heard)
		r.period, r.before, r.slow = pacePeriod{}, pacePeriod{}, 0
	case r.period.open && a.At-r.period.began >= paceLength:
		r.judge(in, a)
		r.period, r.before = pacePeriod{}, r.period
	}
	offset := a.At.Seconds() - a.Stamp
	if !r.period.open {
		r.period = pacePeriod{began: a.At, packet: a.Number, offset: offset, open: true}
		r.steps.beginPeriod()
	}
	r.period.offset = min(r.period.offset, offset)
}

// lostTime is how many seconds the stamps fell behind from the period before to this one, and the share of time that they kept.
func (r *slowServer) lostTime(c *client.Client) (lost, share float64) {
	if !r.before.open || !r.period.moved || !stampsKeepTime(c) {
		return 0, 1
	}
	lost = r.period.offset - r.before.offset
	return lost, max(0, 1-lost/(r.period.began-r.before.began).Seconds())
}

func stampsKeepTime(c *client.Client) bool {
	return c.StampUnit() == event.Millis || c.StampUnit() == event.Ticks && c.RateKnown()
}

// judge ends a period.
func (r *slowServer) judge(in *env, a *client.Arrival) {
	c := in.client
	found := r.steps.judge(c)
	lost, share := r.lostTime(c)
	if share < slowShare {
		if found = (slowness{share: share}); c.RateKnown() {
			found.full = c.Rate()
		}
	}
	if found == (slowness{}) && share >= slowShare {
		r.extend(in, r.period.began)
		r.slow = 0
		return
	}
	if r.slow++; r.slow == 1 {
		r.from, r.ping, r.lost = r.period.began, in.ledger.RoundTrip(), 0
		if r.before.open {
			r.from = r.before.began
		}
	}
	r.lost += lost
	queued := share < slowShare && (in.ledger.RoundTrip()-r.ping).Seconds() >= queueShare*r.lost
	if r.slow >= slowPeriods && !queued {
		r.report(in, a, found)
	}
}

func (r *slowServer) report(in *env, a *client.Arrival, found slowness) {
	sighting := model.Sighting{Rule: rule.SlowServer, At: r.period.began, Size: 1 - found.share, Packets: [3]int{r.period.packet, a.Number}}
	if r.slow == slowPeriods {
		sighting.At = r.from
	}
	if found.doubtful {
		sighting.Size-- // below any that is sure
	}
	f := in.ledger.Raise(sighting)
	r.extend(in, a.At)
	if f == nil {
		return
	}
	f.Blame, f.Severity = "server", rule.Warning
	f.Message = fmt.Sprintf("the server ran at %.0f%% of its speed", 100*found.share)
	f.Numbers = []model.Figure{{Name: "speed_percent", Value: 100 * found.share}}
	if made := found.share * found.full; found.full > 0 {
		f.Message = fmt.Sprintf("the server made %.0f of %.0f ticks a second", made, found.full)
		f.Numbers = append(f.Numbers, model.Figure{Name: "ticks_per_s", Value: made})
	}
	if found.doubtful {
		f.Severity, f.Message = rule.Info, f.Message+", unless it means to send at that rate"
	}
}

// extend makes the finding of the present slow periods last until then.
func (r *slowServer) extend(in *env, until time.Duration) {
	if f := in.ledger.Amend(rule.SlowServer, ""); f != nil && r.slow >= slowPeriods {
		f.Until = max(f.Until, until)
	}
}

// slowSpell returns the warning of a slow server that a client's clock may still suffer from, or nil.
func slowSpell(in *env) *model.Finding {
	f := in.ledger.Amend(rule.SlowServer, "")
	if f == nil || f.Severity == rule.Info || in.client.Now()-f.Until > client.FloorWindow+paceLength {
		return nil
	}
	return f
}
