package tui

import (
	"math/bits"
	"strings"
)

// The screen's own glyphs, and what stands for each on a terminal that has only ASCII.
const (
	glyphs   = "╭╮╰╯┏┓┗┛├┤┬┴┼└┌┐┘─━┄│┃┊›‹…·×−↑↓←→⇧▲▼△◆◇●○■□‖▸▾✗✓░▒▓█▁▂▃▄▅▆▇°±≈▏▕◀▶"
	standIns = "++++####+++++`+++-=.|#:><~.x-^v<>^!v^*o@o#@|>vxv.:=#_.,-=+*d~~||<>"
)

var standInFor = func() map[rune]rune {
	m := map[rune]rune{}
	for i, g := range []rune(glyphs) {
		m[g] = rune(standIns[i])
	}
	return m
}()

// keyWords name the keys whose stand-ins would be other keys.
var keyWords = strings.NewReplacer("←↑↓→", "arrows", "←→", "h l", "↑↓", "k j", "←", "left", "→", "right", "↑", "up", "↓", "down", "⇧", "S-")

// keyName is a key's label as the terminal can show it.
func (t *theme) keyName(label string) string {
	if t.ascii {
		return keyWords.Replace(label)
	}
	return label
}

// degrees is the unit of angles.
func (t *theme) degrees() string {
	if t.ascii {
		return "deg"
	}
	return "°"
}

// toASCII redraws a line cell for cell. Braille keeps its weight, and a game's
// own letters become question marks of the same width.
func toASCII(line string) string {
	var out strings.Builder
	for _, r := range line {
		switch plain, ours := standInFor[r]; {
		case r < 0x80:
			out.WriteRune(r)
		case ours:
			out.WriteRune(plain)
		case r >= 0x2800 && r <= 0x28ff:
			out.WriteByte(" ..:*####"[bits.OnesCount8(uint8(r))])
		default:
			out.WriteString(strings.Repeat("?", cells(string(r))))
		}
	}
	return out.String()
}
