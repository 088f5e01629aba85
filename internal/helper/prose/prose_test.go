package prose

import (
	"slices"
	"strings"
	"testing"
)

func TestNounsAgreeWithTheirNumberAndArticle(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0, "tick"), "0 ticks"}, {Count(1, "entity"), "1 entity"}, {Count(2, "entity"), "2 entities"},
		{Count(1.5, "key"), "1.5 keys"}, {Count(2, "more box"), "2 more boxes"},
		{Every(1.0, "tick"), "every tick"}, {Every(3, "tick"), "every 3 ticks"},
		{A("armor_stand"), "an armor_stand"}, {A("pig"), "a pig"}, {A("unit"), "a unit"}, {A("unknown type"), "an unknown type"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestWrapKeepsWhatIsPastedWhole(t *testing.T) {
	for _, value := range []string{
		"--set delay=381ms --set capacity=64", "--client geckos", "'ticktap map FILE'", `--ignore 'rule == "orphan"'`,
		`found("ghost-replay") == 0`, ":lag 300ms", "/tick rate 20", "online-mode=false", "`a b`",
	} {
		text := "The player's fix isn't hard: try " + value + ", and then look again."
		for width := 8; width < len(text); width++ {
			lines := Wrap(text, width)
			if strings.Join(lines, " ") != text || !slices.ContainsFunc(lines, func(line string) bool { return strings.Contains(line, value) }) {
				t.Fatalf("at %d: %q", width, lines)
			}
			for _, line := range lines {
				if len(line) > width && line != value+"," {
					t.Fatalf("at %d, %q is too long", width, line)
				}
			}
		}
	}
}

func TestWrapBreaksOtherText(t *testing.T) {
	for text, want := range map[string]string{
		" a ":                  " a ",
		"":                     "",
		"a  b late-join -1.25": "a  b|late-join|-1.25",
		"x abcdefghijklm n":    "x|abcdefghij|klm n",
		"  漢字漢字 漢字":            "  漢字漢字|漢字",
	} {
		if got := strings.Join(Wrap(text, 10), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
