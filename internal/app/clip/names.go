package clip

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticktap/model/event"
)

const (
	// shortestName leaves room for a different filler for every entity.
	shortestName = 4
	// mostDigits is enough for a counter, and too few for an account's or a telephone's number.
	mostDigits = 9
	// mostNumbers is enough for a tile's row and column, and too few for a date or an address.
	mostNumbers = 2
	// mostParts is enough for a name, and too few for a sentence.
	mostParts = 4
)

//go:embed words.txt
var wordList string

// vocabulary holds the ordinary words of games, in lower case and in the singular.
var vocabulary = func() map[string]bool {
	words := map[string]bool{}
	for line := range strings.Lines(wordList) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsSeq(line) {
			words[word] = true
		}
	}
	return words
}()

var (
	// plainName matches the signs that a harmless name may have.
	plainName = regexp.MustCompile(`^[A-Za-z0-9 _:#/.-]{1,40}$`)
	// part matches a word or number of crate_7, redFlag or NPC2.
	part = regexp.MustCompile(`[0-9]+|[A-Z]?[a-z]+|[A-Z]+`)
)

// names replaces a WebSocket game's ids, types and moves. Those that are proved harmless
// stay, so that a clip names what the original's report does.
type names struct {
	filler  *filler
	hideIDs bool
	// keep are those that the user vouches for.
	keep []string
	// labels and types are all that the game has sent, folded.
	labels, types map[string]bool
	// ids and words say what has been written for each.
	ids, words map[string]string
}

func newNames(f *filler, p policy) *names {
	return &names{
		filler: f, hideIDs: p.how == RedactIDs, keep: p.keep,
		labels: map[string]bool{}, types: map[string]bool{}, ids: map[string]string{}, words: map[string]string{},
	}
}

// learn must see every event before the first is redacted: a name may come long after its id.
func (m *names) learn(e event.Event) {
	switch e := e.(type) {
	case *event.Snapshot:
		for i := range e.Entities {
			if u := &e.Entities[i]; u.Set.Has(event.PartLabel | event.PartType) {
				m.labels[fold(u.Label)], m.types[fold(u.Type)] = true, true
			}
		}
	case *event.Login:
		m.labels[fold(e.Name)] = true
	case *event.PlayerList:
		for _, p := range e.Players {
			m.labels[fold(p.Name)] = true
		}
	}
}

// fold makes Big_Bob, "big bob" and BigBob equal.
func fold(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}

// ordinary reports whether s is made only of small numbers, one letter and words of the vocabulary.
func ordinary(s string) bool {
	parts := part.FindAllString(s, mostParts+1)
	if !plainName.MatchString(s) || len(parts) == 0 || len(parts) > mostParts {
		return false
	}
	var digits, numbers, letters int
	for _, p := range parts {
		switch p = strings.ToLower(p); {
		case !hasLetter(p):
			digits, numbers = digits+len(p), numbers+1
		case len(p) == 1:
			letters++
		case !vocabulary[p] && !vocabulary[strings.TrimSuffix(p, "s")]:
			return false
		}
	}
	return digits <= mostDigits && numbers <= mostNumbers && letters <= 1
}

// holdsLabel reports whether a run of the parts of s is someone's label: a player may be called Wolf.
// A label that is also a type, as on a crate labelled Crate, is nobody's, unless the user says that ids are names.
func (m *names) holdsLabel(s string) bool {
	parts := part.FindAllString(s, -1)
	for from := range parts {
		for to := from + 1; to <= len(parts); to++ {
			run := fold(strings.Join(parts[from:to], ""))
			if nobodys := !hasLetter(run) || m.types[run] && !m.hideIDs; m.labels[run] && !nobodys {
				return true
			}
		}
	}
	return false
}

func hasLetter(s string) bool { return strings.ContainsFunc(s, unicode.IsLetter) }

func (m *names) mayStay(s string) bool {
	return slices.Contains(m.keep, s) || ordinary(s) && !m.holdsLabel(s)
}

func (m *names) id(s string) string { return m.replace(m.ids, s, m.hideIDs) }

// word is for a type, a move or a mark.
func (m *names) word(s string) string { return m.replace(m.words, s, false) }

func (m *names) replace(written map[string]string, s string, hide bool) string {
	out, seen := written[s]
	if seen || s == "" {
		return out
	}
	if out = s; !m.mayStay(s) || hide && !slices.Contains(m.keep, s) {
		// Filler must not be a name that could stay, or two entities would become one.
		for out = ""; out == "" || m.mayStay(out); {
			out = m.filler.next(max(shortestName, utf8.RuneCountInString(s)))
		}
	}
	written[s] = out
	return out
}

// tallyNames counts those that became filler, and lists those that stayed and could be a name.
func tallyNames(written map[string]string) (hidden int, kept []string) {
	for name, out := range written {
		if out != name {
			hidden++
		} else if hasLetter(name) {
			kept = append(kept, name)
		}
	}
	slices.Sort(kept)
	return hidden, kept
}
