package model

import "time"

// Link follows changes to ticktap's own simulated link, so that the game isn't blamed for them.
type Link struct {
	// Delay is what the link adds to a message from the server.
	Delay time.Duration
	// The last change came at ChangedAt. By SettledAt, what was under way then has arrived. Both are 0 before any.
	ChangedAt, SettledAt time.Duration
	// added is how much longer the delay became in that change.
	added time.Duration
}

// Change notes new conditions, whose round trip is lag. Changes that overlap are one.
func (l *Link) Change(at, lag time.Duration) {
	if at > l.SettledAt {
		l.ChangedAt, l.added = at, 0
	}
	delay := lag / 2
	l.SettledAt = max(l.SettledAt, at+max(l.Delay, delay))
	l.added, l.Delay = l.added+delay-l.Delay, delay
}

// linkShare is how much of a silence the added delay must explain. The rest may be the wait for the next tick.
const linkShare = 0.5

// Explains reports whether a longer lag is why nothing came between two moments, and the stream was late by so much.
func (l *Link) Explains(from, until, late time.Duration) bool {
	during := until >= l.ChangedAt && from <= l.SettledAt
	return l.added > 0 && during && float64(l.added) >= linkShare*float64(late)
}
