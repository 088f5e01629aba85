package clip

import (
	"cmp"
	"fmt"
	"strings"

	"ticktap/internal/helper/safetext"
)

// Summary says what a clip holds and lacks.
type Summary struct {
	// Window is the one asked for, cut to the recording.
	Window
	Redacted bool
	// Texts, UUIDs, IDs and Words count the distinct values that became filler. Words are types, moves and marks.
	Texts, UUIDs, IDs, Words int
	// Kept lists the entity ids that stayed although they have letters, and so might be names.
	Kept []string
	// Blanked counts the messages of the window and its lead-in whose content went.
	Blanked int
	// Differences are the ways in which the clip was seen to play unlike the original.
	Differences []string

	ids map[string]string
}

// InClip returns what the clip calls an entity of the original.
func (s Summary) InClip(id string) string { return cmp.Or(s.ids[id], id) }

// String says in one line what was removed.
func (s Summary) String() string {
	if !s.Redacted {
		return "not redacted: it holds every message up to its end, with any names, chat and addresses"
	}
	removed := []string{"addresses", "headers"}
	for _, part := range []struct {
		count     int
		one, many string
	}{
		{s.Texts, "name or text", "names and texts"},
		{s.UUIDs, "UUID", "UUIDs"},
		{s.IDs, "entity id", "entity ids"},
		{s.Words, "type or move", "types and moves"},
		{s.Blanked, "message with no movement in it", "messages with no movement in them"},
	} {
		if part.count == 1 {
			removed = append(removed, "1 "+part.one)
		} else if part.count > 1 {
			removed = append(removed, fmt.Sprintf("%d %s", part.count, part.many))
		}
	}
	return "removed " + strings.Join(removed, ", ") + " and every field that the model doesn't read"
}

// KeptIDs shows some of the ids that only their owner can tell from names, or is empty.
func (s Summary) KeptIDs() string {
	const shown = 5
	if len(s.Kept) == 0 {
		return ""
	}
	text := "kept the ids " + safetext.Line(strings.Join(s.Kept[:min(shown, len(s.Kept))], ", "))
	if more := len(s.Kept) - shown; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}
