// Package prose keeps messages grammatical, and breaks them into lines.
package prose

import (
	"fmt"
	"regexp"
	"strings"
)

// Count returns a number with its noun, which is given in the singular: "1 tick", "2 entities".
// The caller rounds a fraction.
func Count[N ~int | ~int32 | ~int64 | ~uint32 | ~uint64 | ~float64](n N, noun string) string {
	if n != 1 {
		noun = plural(noun)
	}
	return fmt.Sprint(n, " ", noun)
}

// Every returns "every tick" or "every 2 ticks".
func Every[N ~int | ~float64](n N, noun string) string {
	if n == 1 {
		return "every " + noun
	}
	return "every " + Count(n, noun)
}

var endsInConsonantY, endsInHiss = regexp.MustCompile(`[^aeiou]y$`), regexp.MustCompile(`(s|x|ch|sh)$`)

func plural(noun string) string {
	switch {
	case endsInConsonantY.MatchString(noun):
		return strings.TrimSuffix(noun, "y") + "ies"
	case endsInHiss.MatchString(noun):
		return noun + "es"
	}
	return noun + "s"
}

// The article goes by sound: "an unknown", but "a unit".
var startsWithVowel, soundsLikeConsonant = regexp.MustCompile(`(?i)^([aeiou]|hour|xp)`), regexp.MustCompile(`(?i)^(uni[^dmn]|us[eu]|uu|url|utf|eu|on[c]?e\b)`)

// A returns a noun with its article: "a pig", "an armor_stand".
func A(noun string) string {
	if startsWithVowel.MatchString(noun) && !soundsLikeConsonant.MatchString(noun) {
		return "an " + noun
	}
	return "a " + noun
}
