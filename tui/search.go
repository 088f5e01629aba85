package tui

import (
	"slices"
	"strings"

	"ticktap/model"
)

func (s *scene) setQuery(text string) { s.wanted = text }
func (s *scene) query() string        { return s.wanted }
func (*scene) queryHint() string      { return "id, type, label or UUID" }

// keepMatches drops, in place, the entities that lack any word of the query.
func keepMatches(entities []model.Entity, query string) []model.Entity {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return entities
	}
	return slices.DeleteFunc(entities, func(e model.Entity) bool {
		return slices.ContainsFunc(words, func(word string) bool { return !matches(&e, word) })
	})
}

func matches(e *model.Entity, word string) bool {
	// Shorter words, ids above all, turn up by chance in most UUIDs.
	const shortestInUUID = 5
	has := func(s string) bool { return strings.Contains(strings.ToLower(s), word) }
	named := slices.ContainsFunc([]string{e.ID, e.Type, e.Label, e.Item}, has)
	return named || len(word) >= shortestInUUID && has(e.UUID)
}
