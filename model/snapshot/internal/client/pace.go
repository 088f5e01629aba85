package client

// RateKnown reports whether the tick rate is the game's own, and neither a default nor a guess.
func (c *Client) RateKnown() bool { return c.rateStated && !c.habits.Guessed }

// ReadsStamps reports whether the stamps decide when this client draws a position.
func (c *Client) ReadsStamps() bool {
	return c.set.smoothing == buffered && c.set.clock != clockArrival
}

// NeedsUpdates reports whether e stands still once its updates stop. A body, a predicted player and what coasts go on by themselves.
func (c *Client) NeedsUpdates(e *Entity) bool {
	goesOn := e.isBody || c.Predicts(e) || c.coasts(e)
	return e.placed && !goesOn
}
