package client

import (
	"ticktap/model/event"
)

// moveOwn takes the client's own word for where its player goes. That never crossed
// the network, so it says nothing of the server's clock, and no buffer delays it.
func (c *Client) moveOwn(p *event.Packet, u *event.Update) {
	e := c.byID[u.ID]
	if e == nil {
		if e = c.spawn(p, u.ID); e == nil {
			return
		}
	}
	c.wake(e)
	if u.Set.Has(event.PartType) {
		c.setType(e, u.Type)
	}
	walks := c.styleOf(e).smoothing == walking && e.placed
	if walks {
		c.restartEase(e, p.At)
	}
	e.own = true
	c.clearBuffer(e)
	if e.merge(u); !walks {
		e.ease = ease{from: e.Pose, since: p.At, goal: e.Pos}
	}
	c.frame++
	if !u.Set.Has(event.PartPos) {
		return
	}
	if e.placed {
		e.track.Add(e.Pos, p, max(1, float64(p.At-e.track.At)/float64(c.step)), c.step)
	} else {
		e.track.Jump(e.Pos, p)
	}
	e.placed = true
}
