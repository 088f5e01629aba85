package report

import (
	"fmt"
	"regexp"
	"strings"

	"ticktap/internal/helper/safetext"
)

// command is the line for a POSIX shell that fails on the report's findings.
func (s Source) command() string {
	path := s.Path
	if path != "-" && strings.HasPrefix(path, "-") {
		path = "./" + path
	}
	words := []string{"ticktap", "check", shellWord(path)}
	for _, flag := range s.Flags {
		words = append(words, shellWord(flag))
	}
	return strings.Join(words, " ")
}

// A leading = is left out because zsh expands it.
var plainWord = regexp.MustCompile(`^[\w./:,+-][\w./:,+=-]*$`)

// shellWord quotes one argument, on one line of printable text.
func shellWord(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	if safetext.Line(word) == word {
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	text := []byte("$'")
	for _, b := range []byte(word) {
		if printable := b >= ' ' && b <= '~'; !printable || b == '\'' || b == '\\' {
			text = fmt.Appendf(text, `\%03o`, b)
		} else {
			text = append(text, b)
		}
	}
	return string(text) + "'"
}
