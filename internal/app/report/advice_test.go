package report

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"ticktap/internal/dev/testenv"
	"ticktap/model/rule"
	"ticktap/recordings"
	"ticktap/replay"
	"ticktap/replay/record"
)

// foreignWords are, for each kind of game, the words of the other.
var foreignWords = map[rule.Game]*regexp.Regexp{
	rule.Minecraft: regexp.MustCompile(`(?i)websocket|snapshot|interpolation delay|snap_distance|--decoder|--map|teleport count`),
	rule.WebSocket: regexp.MustCompile(`(?i)minecraft|moved wrongly|_duration|anticheat|ReplayMod|/tick|/tp|passenger|Display#|\bblocks\b`),
}

// slip matches a number or an article that doesn't agree with its noun, and what fmt prints for a wrong verb.
var slip = regexp.MustCompile(`(?:^|[ (])1 (?:more )?(?:\w+ies|(?:tick|block|time|update|packet|byte|input|sample|snapshot|part|rider|frame|degree|second|display|message|field|bone|unit|step|move|other|value|line)s)\b|` +
	`\bevery 1 (?:tick|frame)|(?:\ba|(?:^|\. )A) (?:a[^n]|an[^d]|[ei]\w|o[^n]|un[^i]|up)|\b[aA]n [b-df-gj-np-tvwyz]\w\w|\w\(s\)|%!`)

func TestSlipsAreSeen(t *testing.T) {
	for text, want := range map[string]bool{
		"a armor_stand": true, "An pig": true, "every 1 ticks": true, "1 entities": true, "for 3 tick(s)": true,
		"an armor_stand": false, "a unit": false, "a one-tick blend": false, "A and B": false, "0.1 blocks": false, "11 ticks": false, "1 ms": false, "entity 1 is": false,
	} {
		if slip.MatchString(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}

func TestRulesAreGrammatical(t *testing.T) {
	for _, r := range rule.All() {
		if found := slip.FindString(strings.Join([]string{r.Sees, r.Cause, r.Harmless, r.Fix}, " ")); found != "" {
			t.Errorf("%s: %q", r.Name, found)
		}
	}
}

func TestSharedRulesKeepEachGamesTextApart(t *testing.T) {
	for _, r := range rule.All() {
		if !strings.Contains(r.Applies(), string(rule.Minecraft)) || !strings.Contains(r.Applies(), string(rule.WebSocket)) {
			continue
		}
		for game, foreign := range foreignWords {
			for _, text := range []string{r.Sees, r.Cause, r.Harmless, r.Fix} {
				if own := game.Only(text); own == "" || foreign.MatchString(own) {
					t.Errorf("%s, in %s: %q in %q", r.Name, game, foreign.FindString(own), own)
				}
			}
		}
	}
}

// checkFindings holds a recording's findings to their own game and to grammar, and returns how many there are.
func checkFindings(t *testing.T, path string) (findings int) {
	rec, err := replay.Open(path)
	if err != nil {
		return 0 // some cases are files to refuse
	}
	defer rec.Log.Close()
	session := replay.NewSession(rec.Log, replay.Options{})
	if err := session.PlayTo(rec.Log.Horizon()); err != nil {
		t.Errorf("%s: %v", path, err)
	}
	games := map[record.Game]rule.Game{record.Minecraft: rule.Minecraft, record.WebSocket: rule.WebSocket}
	for _, c := range session.Connections() {
		foreign, counters := foreignWords[games[c.Opening.Game]], c.Ledger.Counters
		if counters.StarvedMoving > counters.Starved {
			t.Errorf("%s: %+v", path, counters)
		}
		for _, f := range c.Ledger.Findings() {
			findings++
			if text := f.Message + " " + f.Fix; foreign != nil && foreign.MatchString(text) {
				t.Errorf("%s: %s: %q in %q", path, f.Rule.Name, foreign.FindString(text), text)
			}
			// An entity may be called a.
			if text := strings.TrimPrefix(f.Message, f.Entity+" ") + " " + f.Fix; slip.MatchString(text) {
				t.Errorf("%s: %s: %q in %q", path, f.Rule.Name, slip.FindString(text), text)
			}
			if f.Rule == rule.Starved && f.Severity == rule.Warning && counters.StarvedMoving == 0 {
				t.Errorf("%s: starved_moving is 0, though %s", path, f.Message)
			}
		}
	}
	return findings
}

func TestFindingsOfTheSamplesSuitTheirGame(t *testing.T) {
	findings := 0
	for _, name := range recordings.Names() {
		findings += checkFindings(t, "sample:"+name)
	}
	if findings == 0 {
		t.Error("no finding was checked")
	}
}

func TestFindingsOfTheCasesSuitTheirGame(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "cases"), "*", "*"))
	findings := 0
	for _, path := range paths {
		findings += checkFindings(t, path)
	}
	if findings == 0 {
		t.Error("no finding was checked", err)
	}
}
