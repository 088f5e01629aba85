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

func (r *streamStopped) onEnd(w *env) {
	stop := max(w.server.last.at, w.link.motion[mobs].lastHeard, w.link.motion[decorations].lastHeard)
	end, heard := w.Now, w.link.lastHeard
	if r.leftAt >= stop && r.leftAt > 0 {
		if end = r.leftAt; w.link.silence.until == end {
			heard = w.link.silence.from
		}
	}
	excused := w.Clock.Frozen || r.unreadAt >= stop || w.link.gamePaused(w.Now, w.Clock.Length)
	if excused || end-stop < stoppedAfter {
		return
	}
	moving := movingAt(w, stop)
	if interval, ok := w.server.interval(); ok {
		excused = end-w.server.last.at < missedTimes*interval
	} else {
		excused = len(moving) == 0 || end-heard < keepAliveOverdue
	}
	if excused {
		return
	}
	s := model.Sighting{Rule: rule.StreamStopped, At: stop, Packets: [3]int{r.timePacket}}
	for _, e := range moving {
		s.Others, s.Packets[1] = append(s.Others, e.Key), max(s.Packets[1], e.Track.Packet)
	}
	f := w.raiseUntil(s, end)
	if f == nil {
		return
	}
	f.Blame = "server"
	f.Message = fmt.Sprintf("no game time and no motion came in the last %.1f s of the connection", (end - stop).Seconds())
	f.Numbers = []model.Figure{{Name: "silent_ms", Value: float64((end - stop).Milliseconds())}}
	f.Fix = "Look in the server's log at that time for the watchdog's thread dump, or take one with jstack while it hangs. A link that died looks the same."
	switch {
	case r.clientAt > 0 && (r.clientAt-stop).Abs() < lastMoment:
		f.Severity, f.Blame = rule.Info, ""
		f.Message += "; the client fell silent too, so the capture may have lost the connection"
	case len(moving) == 0 && heard-stop > lastMoment:
		f.Severity = rule.Info
		f.Message += "; nothing was moving, and other packets still came"
	}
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
