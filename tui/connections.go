package tui

import (
	"slices"

	"ticktap/replay"
)

// chooseConnection returns the id of the connection to show: the user's
// choice, else the first that is open, so that a player who rejoins is
// followed, else the last. It returns 0 when there is none.
func (a *app) chooseConnection(all []*replay.Connection) int {
	if a.connection != 0 || len(all) == 0 {
		return a.connection
	}
	if i := slices.IndexFunc(all, func(c *replay.Connection) bool { return !c.Closed }); i >= 0 {
		return all[i].ID
	}
	return all[len(all)-1].ID
}

// nextConnection shows the following connection, from its start if that is yet to come.
func (a *app) nextConnection() {
	all := a.options.Timeline.Head().Connections()
	if len(all) < 2 {
		return
	}
	next := all[a.scene.ordinal%len(all)]
	a.connection = next.ID
	if next.OpenedAt > a.player.At() {
		a.player.Seek(next.OpenedAt)
	}
}

// findConnection returns the connection with the given id and its place,
// counted from 1, or nil and 0.
func findConnection(s *replay.Session, id int) (*replay.Connection, int) {
	for i, c := range s.Connections() {
		if c.ID == id {
			return c, i + 1
		}
	}
	return nil, 0
}
