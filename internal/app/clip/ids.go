package clip

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticktap/model/event"
)

// shortestID leaves room for a different filler for every entity.
const shortestID = 4

// ids replaces the private ones among a WebSocket game's entity ids. The rest
// stay, so that a clip names the entities that the original's report does.
type ids struct {
	filler  *filler
	hideAll bool
	// labels and types are all that the game has sent, in lower case.
	labels, types map[string]bool
	written       map[string]string
}

func newIDs(f *filler, hideAll bool) *ids {
	return &ids{filler: f, hideAll: hideAll, labels: map[string]bool{}, types: map[string]bool{}, written: map[string]string{}}
}

// learn must see every event before the first call of replace: a name may come long after its id.
func (m *ids) learn(e event.Event) {
	s, ok := e.(*event.Snapshot)
	for i := 0; ok && i < len(s.Entities); i++ {
		if u := &s.Entities[i]; u.Set.Has(event.PartLabel | event.PartType) {
			m.labels[strings.ToLower(u.Label)], m.types[strings.ToLower(u.Type)] = true, true
		}
	}
}

// holdsName reports whether id, or a word of it, is someone's label.
func (m *ids) holdsName(id string) bool {
	id = strings.ToLower(id)
	words := strings.FieldsFunc(id, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return slices.ContainsFunc(append(words, id), func(w string) bool { return m.labels[w] && !m.types[w] && hasLetter(w) })
}

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func (m *ids) replace(id string) string {
	out, seen := m.written[id]
	if !seen && id != "" {
		if out = id; m.hideAll || private.MatchString(id) || m.holdsName(id) {
			out = m.filler.next(max(shortestID, utf8.RuneCountInString(id)))
		}
		m.written[id] = out
	}
	return out
}

// inClip returns what the clip calls an entity of any game.
func (m *ids) inClip(id string) string { return cmp.Or(m.written[id], id) }

// tally counts the ids that became filler, and lists those that stayed and could be a name.
func (m *ids) tally() (hidden int, kept []string) {
	for id, out := range m.written {
		if out != id {
			hidden++
		} else if hasLetter(id) {
			kept = append(kept, id)
		}
	}
	slices.Sort(kept)
	return hidden, kept
}
