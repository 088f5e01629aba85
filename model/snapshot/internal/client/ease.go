package client

import (
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// ease is a drawn pose that closes on the entity's State, under a client with no buffer.
type ease struct {
	from  model.Pose
	since time.Duration
	// goal is where a bending client put the entity at that moment, had it taken the update at once.
	goal event.Vec
	// coasted is true if the entity had a velocity up to that moment.
	coasted bool
}

func (s *settings) eases() bool { return s.smoothing != buffered && s.smoothing != unsmoothed }

// eased is where e is drawn at a moment that is not before its last update.
func (s *style) eased(e *Entity, now time.Duration, rate float64) model.Pose {
	from, passed := e.ease.from, (now - e.ease.since).Seconds()
	switch s.smoothing {
	case walking:
		return from.Toward(e.Pose, progress(s.speed*passed, e.Pos.Sub(from.Pos).Len()))
	case tweening:
		return from.Toward(e.Pose, progress(passed*rate, s.duration.inTicks(rate)))
	case bending:
		pose := from.Toward(model.Pose{Pos: e.ease.goal, Rot: e.Rot}, s.share*progress(passed*rate, s.duration.inTicks(rate)))
		pose.Pos = pose.Pos.Add(e.Vel.Mul(passed))
		return pose
	default:
		frames := math.Floor(now.Seconds()*s.fps) - math.Floor(e.ease.since.Seconds()*s.fps)
		return from.Toward(e.Pose, 1-math.Pow(1-s.share, frames))
	}
}

// progress is the share of a whole that is done. A whole of 0 is done at once.
func progress(done, whole float64) float64 {
	if done >= whole {
		return 1
	}
	return done / whole
}

// restartEase begins a new ease from where e is drawn. It comes before an update changes e.
func (c *Client) restartEase(e *Entity, at time.Duration) {
	if s := c.styleOf(e); s.eases() {
		e.ease = ease{from: s.eased(e, at, c.rate), since: at, coasted: e.Vel != event.Vec{}}
	}
}

// aim finds a bending client's goal: the update, simulated on to the client's own time.
// An update with no position shows no error.
func (c *Client) aim(a *Arrival, e *Entity, hasPos bool) {
	if s := c.styleOf(e); s.smoothing == bending {
		late := a.At.Seconds() - a.Stamp - c.clock.offset(s.clock)
		if s.clock == clockArrival {
			late = 0
		}
		e.ease.goal = e.Pos.Add(e.Vel.Mul(late + s.lead.Seconds()))
		if !hasPos {
			e.ease.goal = e.ease.from.Pos
		}
	}
}

// land draws e at its new pose at once.
func (c *Client) land(e *Entity) {
	if e.ease.from = e.Pose; c.styleOf(e).smoothing == bending {
		e.ease.from.Pos = e.ease.goal
	}
}

// coasts reports whether the client moves e on by its velocity, or did until its last update.
func (c *Client) coasts(e *Entity) bool {
	return c.styleOf(e).smoothing == bending && (e.ease.coasted || e.Vel != event.Vec{})
}

// easeState says what a client with no buffer is doing with e, which it draws at pos.
func (c *Client) easeState(e *Entity, pos event.Vec) model.State {
	s := c.styleOf(e)
	closing := pos.Sub(e.Pos).Len() > s.body.Tolerance
	if s.smoothing == bending {
		if (e.Vel != event.Vec{}) {
			return model.Extrapolated
		}
		closing = closing && c.now-e.ease.since < c.Duration(s.duration.inTicks(c.rate))
	}
	if closing {
		return model.Interpolated
	}
	return model.Idle
}
