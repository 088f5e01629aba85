package guess

import (
	"slices"
	"time"

	"ticktap/decode/value"
)

// findSelf returns the kind and path that name the local player, with the evidence.
func (w *world) findSelf() (k *kind, path, why string) {
	for _, s := range w.sites {
		alone := !s.listed && s.moves && s.id != nil && len(s.tracks) == len(groupBy(s.rows, func(r *row) int { return r.conn }))
		if alone && (selfWords.has(s.key) || len(s.kind.sites) > 1 && (s.key == "player" || isIndex(s.key) || s.key == "")) {
			return s.kind, s.kind.inMessage(s.id.path), "the one entity that stands apart in every update"
		}
	}
	for _, s := range w.sites {
		if slices.ContainsFunc(s.rows, func(r *row) bool { return r.socket != "" && s.entity(r).id == r.socket }) {
			return s.kind, "$socket", "an entity has this connection's id"
		}
	}
	best, bestAt := 0, time.Duration(0)
	for _, other := range w.kinds {
		top, title := other.sites[0], other.title()
		once := len(groupBy(other.samples, func(s *sample) int { return s.conn })) == len(other.samples)
		for _, c := range top.free() {
			if other.fromClient || removalWords.has(title) || top.rows[0].cell(c).name() == "" || !idWords.has(c.key) && !c.inArray && c.numbers > 0 && !selfWords.has(c.key) {
				continue
			}
			score, first := 0, top.rows[0]
			seen := w.seen[top.entityBy(c, first)]
			constant := len(top.follow(c)) <= len(groupBy(top.rows, func(r *row) int { return r.conn }))
			switch {
			case constant && len(seen) > 0 && selfWords.has(c.path):
				score = 4
			case once && welcomeWords.has(title) && len(seen) > 0:
				score = 3
			case once && len(seen) > 0 && first.at <= w.firstSighting(first.conn) && !spawnWords.has(title):
				score = 2
			case once && welcomeWords.has(title) && idWords.is(c.key) && first.cell(c).kind == value.String:
				score = 1
			}
			if score > best || score == best && score > 0 && first.at < bestAt {
				best, bestAt, k, path = score, first.at, other, other.inMessage(c.path)
			}
		}
	}
	return k, path, "the server singles out this id from the start"
}

func (w *world) firstSighting(conn int) time.Duration {
	first := time.Duration(1<<63 - 1)
	for e, seen := range w.seen {
		if e.conn == conn {
			first = min(first, seen[0].at)
		}
	}
	return first
}
