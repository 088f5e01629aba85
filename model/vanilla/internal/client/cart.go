package client

import "ticktap/model/event"

// cartTicks is the time over which an experimental minecart plays the steps it has received.
const cartTicks = 3

// cartPath moves an experimental minecart.
type cartPath struct {
	playing, waiting []event.CartStep
	start            Pose
	weight           float64
	// left counts the ticks that playing has yet to run, the present one included.
	left int
}

func (c *cartPath) busy() bool { return c.left > 1 || len(c.waiting) > 0 }

func (c *cartPath) add(steps []event.CartStep) {
	c.waiting = append(c.waiting, steps[max(0, len(steps)-maxSteps):]...)
	if extra := len(c.waiting) - maxSteps; extra > 0 {
		c.waiting = append(c.waiting[:0], c.waiting[extra:]...)
	}
}

// tick returns the pose after one tick.
func (c *cartPath) tick(now Pose) Pose {
	if c.left--; c.left <= 0 {
		c.playing, c.waiting = c.waiting, c.playing[:0]
		c.start, c.weight, c.left = now, 0, 0
		for _, s := range c.playing {
			c.weight += s.Weight
		}
		if c.weight != 0 {
			c.left = cartTicks
		}
	}
	return c.at(1)
}

// at returns the pose at a share of the present tick.
func (c *cartPath) at(partial float64) Pose {
	due := c.weight * (float64(cartTicks-c.left) + partial) / cartTicks
	from := c.start
	for _, s := range c.playing {
		to := Pose{s.Pos, s.Look}
		if s.Weight > 0 {
			if due <= s.Weight {
				return from.toward(to, due/s.Weight)
			}
			due -= s.Weight
		}
		from = to
	}
	return from
}
