package mapping

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/internal/helper/hint"
)

func TestMistakesNameTheirLineAndKey(t *testing.T) {
	for source, want := range map[string]string{
		"":                                        "empty",
		"rules:\n  - entites: all":                "line 2, key entites: there is no such key",
		"rules:\n  - pos: [x, y]\n    full: 2":    "line 3, key full",
		"rules:\n  - pos: all.*.x":                "line 2, key pos: all.*.x leads to several",
		"rules:\n  - pos: all[0]":                 "line 2, key pos: write an index",
		"rules:\n  - pos: $nope":                  "line 2, key pos",
		"rules:\n  - pos: p\n    scale: 0,5":      "line 3, key scale",
		"rules:\n  - pos: p\n    rot: {turns: r}": "line 3, key turns",
		"rules:\n  - pos:":                        "line 2, key pos: the value is missing",
		"rules:\n  - event: tick":                 "line 2, key rules: the rule does nothing",
		"rules:\n  - pos: [x, y\n":                "line 2",
		"client: unreal\nrules: [{pos: p}]":       "line 1, key client",
		"set:\n  delay: soon\nrules: [{pos: p}]":  "line 2, key delay",
		"tick_rate: 20":                           "at least one rule",
		"- pos: p":                                "line 1",
	} {
		if _, err := Parse(source); err == nil || !strings.Contains(err.Error(), want) || hint.Of(err) == "" || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q gives %v, want %s", source, err, want)
		}
	}
}

func TestHabitsOfTypingChangeNothing(t *testing.T) {
	for _, source := range []string{
		"rules:\n  - entities: all\n    pos: [x, y]\n    full: true\n",
		"---\n\nRules:\n\n\t- Entities: all\n\t\tPOS: [x, y]  # flat\n\t\tFull: Yes\n\n",
		"rules:\n  entities: \"all\"\n  pos:\n    - x\n    - y\n  full: TRUE",
		`{"rules": [{"entities": "all", "pos": ["x", "y"], "full": true}]}`,
	} {
		d := decoderFor(t, source)
		if got := tell(d, `{"all":[{"id":1,"x":1,"y":2}]}`) + tell(d, `{"all":[]}`); got != "{id:1,type:all,pos:{x:1,y:2}}-1" {
			t.Errorf("%q gives %s", source, got)
		}
	}
}

func FuzzMapping(f *testing.F) {
	examples, _ := filepath.Glob("../../docs/mappings/*.yaml")
	if len(examples) == 0 {
		f.Fatal("there are no examples")
	}
	for _, path := range examples {
		source, err := os.ReadFile(path)
		if err == nil {
			_, err = Parse(string(source))
		}
		if err != nil {
			f.Fatalf("%s: %v", path, err)
		}
		f.Add(string(source), `[[2,8,1,1,1],[7,{"id":"a","p":[1,2,3]}],[3,8]]`)
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		if _, err := Parse(source); err != nil {
			return
		}
		d := decoderFor(t, source)
		tell(d, text)
		if twin := d.Clone(); tell(twin, text) != tell(d, text) {
			t.Error("a clone decodes differently")
		}
	})
}
