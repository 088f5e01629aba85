package jsonl

import (
	"io"
	"os"
	"regexp"
	"strings"
	"testing"

	"ticktap/decode/native"
	"ticktap/internal/helper/hint"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func rewrite(text string) (string, []string, error) {
	var out strings.Builder
	warnings, err := Import(strings.NewReader(text), NewWriter(&out))
	return out.String(), warnings, err
}

const everything = `{"t":0,"url":"ws://localhost:3000","subprotocol":"game"}
{"t":0,"conn":0,"setting":{"key":"lag","value":"150ms"}}
{"t":1.001,"dir":"s2c","data":{"tick": 1}}
{"t":2,"conn":2,"url":""}
{"t":2,"conn":2,"dir":"c2s","text":"{\n}"}
{"t":3,"dir":"c2s","base64":"AP8="}
{"t":4,"ping":80.5}
{"t":5,"mark":"vault"}
{"t":6,"mark":null}
{"t":7,"gap":{"reason":"full"}}
{"t":8,"close":"kicked"}
{"t":8,"conn":2,"close":""}
`

func TestSameRecordsHoweverTyped(t *testing.T) {
	for _, text := range []string{
		everything,
		"\ufeff\r\n" + strings.ReplaceAll(everything, "}\n", "} \r\n\r\n"),
		strings.NewReplacer(`"t"`, `"T"`, `"dir"`, `"Dir"`, "s2c", "S2C", "AP8=", "AP8").Replace(everything),
		strings.NewReplacer(`{"t":2,"conn":2,"url":""}`, "", `{"t":8,"conn":2,"close":""}`, "").Replace(everything),
	} {
		if got, warnings, err := rewrite(text); got != everything || len(warnings) > 0 || err != nil || !Recognise([]byte(text)) {
			t.Errorf("%s\ngave %s%v %v", text, got, warnings, err)
		}
	}
}

func TestMistakesNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		`{"dir":"s2c","data":1}`:                 `"t" is missing`,
		`{"t":"9","mark":"a"}`:                   `"t" must be a number`,
		`{"t":1700000000000,"mark":"a"}`:         "under a year",
		`{"t":9,"data":1}`:                       `"dir" is missing`,
		`{"t":9,"dir":"up","data":1}`:            `"s2c" or "c2s"`,
		`{"t":9,"dir":"s2c","dat":1}`:            `unknown key "dat"`,
		`{"t":9,"dir":"s2c","data":1,"text":""}`: "both",
		`{"t":9,"dir":"s2c","base64":"*"}`:       "base64",
		`{"t":9,"dir":"s2c","data":{}`:           "closing brace",
		`{dir:9}`:                                "bad JSON at byte 2",
		`{"t":9,"url":"ws://localhost"}`:         "has begun",
		`{"t":9,"conn":0,"ping":1}`:              `"conn" must be`,
	} {
		_, _, err := rewrite(`{"t":5,"ping":1}` + "\n\n" + line + "\n")
		if err == nil || !strings.HasPrefix(err.Error(), "line 3: ") || !strings.Contains(err.Error(), want) || hint.Of(err) == "" {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}

func TestWarnings(t *testing.T) {
	for line, want := range map[string]string{
		`{"t":4,"ping":1}`:                `line 2: "t" goes back`,
		`{"t":6,"dir":"s2c","data":{"ti`:  "line 2 is cut off",
		`{"t":6,"dir":"s2c","data":"{}"}`: `line 2: "data" is JSON inside a string`,
	} {
		if _, warnings, err := rewrite(`{"t":5,"ping":1}` + "\n" + line); err != nil || len(warnings) != 1 || !strings.HasPrefix(warnings[0], want) {
			t.Errorf("%s: got %q (%v), want %s", line, warnings, err, want)
		}
	}
}

type sinkFunc func(record.Record)

func (f sinkFunc) Append(r record.Record) error { f(r); return nil }

func TestMessageLimit(t *testing.T) {
	for size, fits := range map[int]bool{record.MaxData: true, record.MaxData + 1: false} {
		line := `{"t":0,"dir":"s2c","text":"` + strings.Repeat("a", size) + `"}`
		if _, err := Import(strings.NewReader(line), sinkFunc(func(record.Record) {})); (err == nil) != fits {
			t.Errorf("%d bytes: %v", size, err)
		}
	}
}

func TestTheManualsExample(t *testing.T) {
	page, err := os.ReadFile("../../docs/engines.md")
	if err != nil {
		t.Fatal(err)
	}
	var kinds []string
	d := native.New()
	warnings, err := Import(strings.NewReader(regexp.MustCompile("(?s)```jsonl\n(.*?)```").FindStringSubmatch(string(page))[1]), sinkFunc(func(r record.Record) {
		d.Decode(&r, 1, func(p *event.Packet) {
			for _, e := range p.Events {
				kinds = append(kinds, e.Kind())
			}
		})
	}))
	if got := strings.Join(kinds, " "); err != nil || len(warnings) > 0 || got != "hello snapshot mark input snapshot snapshot mark" {
		t.Errorf("got %s, %v, %v", got, warnings, err)
	}
}

func FuzzImport(f *testing.F) {
	f.Add(everything)
	f.Fuzz(func(t *testing.T, text string) {
		if once, _, err := rewrite(text); err == nil {
			if _, err := Import(strings.NewReader(once), NewWriter(io.Discard)); err != nil {
				t.Fatalf("what was written doesn't open: %v\n%s", err, once)
			}
		}
	})
}
