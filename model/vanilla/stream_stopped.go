package vanilla

import (
	"fmt"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// A server that sends its game time has stopped after stoppedAfter, and after missedTimes of its intervals.
	stoppedAfter, missedTimes = 5 * time.Second, 3
	// keepAliveOverdue is the same for one that doesn't. Even an idle server sends a keep-alive every 15 s.
	keepAliveOverdue = 20 * time.Second
	// stoppedLive is how long a silence must last to be raised while it may still end.
	stoppedLive = 10 * time.Second
	// lastMoment is how close to the stop something must be to have been cut off by it.
	lastMoment = 1500 * time.Millisecond
)

// streamStopped finds a server whose ticks end long before the connection does.
type streamStopped struct {
	// timePacket is the last game time.
	timePacket int
	// unreadAt is when traffic was last lost or not understood, which may be why nothing follows.
	unreadAt time.Duration
	// clientAt is the client's last packet, and leftAt when the server sent it away.
	clientAt, leftAt time.Duration
	// raised is true while there is a finding for the silence since stop.
	raised bool
	stop   time.Duration
}

func (r *streamStopped) clone() detector { return new(*r) }

func (r *streamStopped) onForget(w *env) { r.unreadAt = w.Now }

func (r *streamStopped) onEvent(_ *env, p *event.Packet, e event.Event) {
	if p.FromClient {
		r.clientAt = p.At
	}
	switch e.(type) {
	case *event.GameTime:
		r.timePacket = p.Number
	case *event.Trouble:
		r.unreadAt = p.At
	case *event.Disconnect, *event.Transfer:
		r.leftAt = p.At
	}
}

// onTick raises a long silence at once, so that a live view shows it. If the server goes on, starved takes its place.
func (r *streamStopped) onTick(w *env) {
	if r.raised && lastTick(w) > r.stop {
		r.withdraw(w, ". Then the server went on")
	}
	if w.Clock.Count%client.NormalRate == 0 && w.Clock.Last-lastTick(w) >= stoppedLive {
		r.judge(w, w.Clock.Last, false)
	}
}

func (r *streamStopped) onEnd(w *env) {
	if r.raised && lastTick(w) > r.stop {
		r.withdraw(w, ". Then the server went on")
	}
	if !r.judge(w, w.Now, true) && r.raised {
		r.withdraw(w, ". That may not have been the server's fault")
	}
}

func (r *streamStopped) withdraw(w *env, why string) {
	if f := w.ledger.Amend(rule.StreamStopped, r.stop.String()); f != nil {
		f.Severity, f.Message = rule.Info, f.Message+why
	}
	r.raised = false
}

// lastTick is the last sign that the server's tick runs.
func lastTick(w *env) time.Duration {
	return max(w.server.last.at, w.link.motion[mobs].lastHeard, w.link.motion[decorations].lastHeard)
}

// judge reports whether the silence until end has a finding. Before the last packet, only a sure one gets that.
func (r *streamStopped) judge(w *env, end time.Duration, final bool) bool {
	stop, heard := lastTick(w), w.link.lastHeard
	if r.leftAt >= stop && r.leftAt > 0 {
		if end = r.leftAt; w.link.silence.until == end {
			heard = w.link.silence.from
		}
	}
	excused := w.Clock.Frozen || r.unreadAt >= stop || w.link.gamePaused(w.Now, w.Clock.Length)
	if excused || end-stop < stoppedAfter {
		return false
	}
	interval, timed := w.server.interval()
	if timed && end-w.server.last.at < missedTimes*interval || !timed && end-heard < keepAliveOverdue {
		return false
	}
	moving := movingAt(w, stop)
	severity, blame, doubt := rule.Warning, "server", ""
	switch {
	case !timed && len(moving) == 0:
		return false
	case r.clientAt > 0 && (r.clientAt-stop).Abs() < lastMoment:
		severity, blame, doubt = rule.Info, "", "; the client fell silent too, so the capture may have lost the connection"
	case len(moving) == 0 && heard-stop > lastMoment:
		severity, doubt = rule.Info, "; nothing was moving, and other packets still came"
	}
	if severity == rule.Info && !final && !r.raised {
		return false
	}
	if !r.raised {
		s := model.Sighting{Rule: rule.StreamStopped, Group: stop.String(), At: stop, Packets: [3]int{r.timePacket}}
		for _, e := range moving {
			s.Others, s.Packets[1] = append(s.Others, e.Key), max(s.Packets[1], e.Track.Packet)
		}
		w.ledger.Raise(s)
		r.raised, r.stop = true, stop
	}
	if f := w.ledger.Amend(rule.StreamStopped, stop.String()); f != nil {
		f.Severity, f.Blame, f.Until = severity, blame, end
		f.Message = fmt.Sprintf("no game time and no motion came for %.1f s, while the connection stayed open%s", (end - stop).Seconds(), doubt)
		f.Numbers = []model.Figure{{Name: "silent_ms", Value: float64((end - stop).Milliseconds())}}
		f.Fix = "Look in the server's log at that time for the watchdog's thread dump, or take one with jstack while it hangs. A link that died looks the same."
	}
	return true
}

// movingAt returns the entities that the server was moving until a moment.
func movingAt(w *env, at time.Duration) (moving []*client.Entity) {
	for e := range w.All() {
		if !e.Steered && at-e.Track.At < lastMoment && e.Track.Step.Len() > 0 {
			moving = append(moving, e)
		}
	}
	return moving
}
