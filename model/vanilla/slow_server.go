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
	// fullRate is the share of its tick rate at which a server has recovered.
	fullRate = 0.95
	// slowFor is how long a server must be slow, besides its worst interval. A jittery link makes up its delay sooner.
	slowFor = 3 * time.Second
	// longestQueue is the most delay that a full link is taken to build up. Under it, the verdict waits for the end of the run.
	longestQueue = 2 * time.Second
)

// slowTicks finds a server whose game time keeps falling behind.
type slowTicks struct {
	// The run of slow intervals lies between two readings. It is empty if they are the same.
	from, to reading
	packets  [3]int
	// worst is the interval that lost most: its length, ticks and loss. One stall is no slow server.
	worst reading
}

func (r *slowTicks) clone() detector { return new(*r) }

func (r *slowTicks) onEvent(w *env, p *event.Packet, e event.Event) {
	if _, ok := e.(*event.GameTime); !ok || w.server.news != newReading {
		return
	}
	last, now := w.server.readings[w.server.count-2], w.server.last
	interval := reading{now.at - last.at, now.ticks - last.ticks, now.lost - last.lost}
	continues := last.ticks == r.to.ticks
	// The verdict waits for this reading, because time that is made up was lost on the way.
	recovered := float64(interval.ticks)/interval.at.Seconds() >= fullRate*dueRate(w)
	if !continues {
		r.judge(w, 0)
	} else if recovered || r.to.lost-r.from.lost >= longestQueue {
		r.judge(w, max(0, -interval.lost))
	}
	switch {
	case recovered:
		*r = slowTicks{}
	case !continues || r.from == r.to:
		*r = slowTicks{from: last, to: now, worst: interval, packets: [3]int{p.Number}}
	default:
		if r.to, r.packets[1] = now, p.Number; interval.lost > r.worst.lost {
			r.worst = interval
		}
	}
}

func (r *slowTicks) onEnd(w *env) { r.judge(w, 0) }

// dueRate is the rate that the player can tell a server from. The client never ticks faster than normal.
func dueRate(w *env) float64 { return min(w.Clock.Rate, client.NormalRate) }

func (r *slowTicks) judge(w *env, madeUp time.Duration) {
	took, ticks := r.to.at-r.from.at, r.to.ticks-r.from.ticks
	rest := took - r.worst.at - madeUp
	// The rate may have been changed since, so the run's own loss says what was due.
	due := min(float64(ticks)/(took-(r.to.lost-r.from.lost)).Seconds(), client.NormalRate)
	tps := float64(ticks-r.worst.ticks) / rest.Seconds()
	if rest < slowFor || tps >= slowServer*due {
		return
	}
	f := w.raiseUntil(model.Sighting{Rule: rule.SlowServer, At: r.from.at, Size: float64(r.to.lost - r.from.lost), Packets: r.packets}, r.to.at)
	if f != nil {
		f.Blame, f.Fix = "server", fixSlowServer+" No setting of the client helps."
		f.Message = fmt.Sprintf("the server made %.1f of its %.3g ticks a second for %.0f s", tps, due, took.Seconds())
		f.Numbers = []model.Figure{{Name: "tps", Value: tps}, {Name: "due_tps", Value: due}}
	}
}
