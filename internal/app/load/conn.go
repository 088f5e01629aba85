package load

import (
	"fmt"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// NeedConnection fails if --conn names a connection that the recording called name lacks. 0 names them all.
func NeedConnection(name string, log *ttap.Log, want int) error {
	var r record.Record
	nearest, count := 0, 0
	away := func(id int) int { return max(id-want, want-id) }
	for cursor := log.Cursor(ttap.Position{}); nearest != want; {
		more, err := cursor.Next(&r, ttap.MaxTime)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", name, err)
		case !more:
			return NoConnection(name, want, nearest, count)
		case r.Kind == record.Open:
			if count++; count == 1 || away(r.Conn) < away(nearest) {
				nearest = r.Conn
			}
		}
	}
	return nil
}

// NoConnection is the error for a connection that a recording lacks. It has count others.
func NoConnection(name string, want, nearest, count int) error {
	advice := fmt.Sprintf("the nearest is --conn %d; 'ticktap report' lists all %d", nearest, count)
	switch count {
	case 0:
		advice = "it has none at all"
	case 1:
		advice = fmt.Sprintf("its only one is --conn %d", nearest)
	}
	return hint.With(fmt.Errorf("%s has no connection %d", name, want), advice)
}
