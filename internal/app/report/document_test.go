package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"ticktap/internal/dev/testlog"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// named is the vault scene with the player's id, its type and its move all called name.
func named(t *testing.T, name string) *ttap.Log {
	t.Helper()
	quoted, err := json.Marshal(name)
	if err != nil {
		t.Fatal(err)
	}
	rename := strings.NewReplacer(`"me"`, string(quoted), `"hero"`, string(quoted), `"vault"`, string(quoted))
	records := vault(1, 0)
	for i, r := range records {
		records[i].Data = []byte(rename.Replace(string(r.Data)))
	}
	return testlog.Of(t, records)
}

func written(t *testing.T, write func(io.Writer, *Report, Source) error, name string, log *ttap.Log) string {
	t.Helper()
	r := reportOf(t, log)
	r.name = name
	var out strings.Builder
	if err := write(&out, r, Source{Path: name, Log: log}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

// outline returns a page's elements and attribute names, and the elements whose text holds word.
func outline(t *testing.T, page, word string) (elements, holders []string) {
	t.Helper()
	root, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	for n := range root.Descendants() {
		if n.Type != html.TextNode {
			elements = append(elements, n.Data)
		} else if strings.Contains(n.Data, word) {
			holders = append(holders, n.Parent.Data)
		}
		for _, a := range n.Attr {
			elements = append(elements, a.Key)
		}
	}
	return elements, holders
}

func TestGameTextStaysText(t *testing.T) {
	gfm := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rawhtml.WithUnsafe()))
	pages := func(name string) (fromMarkdown, page string) {
		log := named(t, name)
		var rendered bytes.Buffer
		if err := gfm.Convert([]byte(written(t, writeMarkdown, name, log)), &rendered); err != nil {
			t.Fatal(err)
		}
		return rendered.String(), written(t, writeHTML, name, log)
	}
	plainMarkdown, plainPage := pages("zq")
	for _, name := range []string{
		"zq|a|b", `zq\|a\\|b\`, "`zq``", "zq\n```\n# h", "```` zq", "[zq](x) ![i](x)", "<b>zq</b><!--", "@zq #1 :+1:",
		"http://zq.invalid www.zq.invalid", "**zq** ~~a~~ $x$", "zq\r\n\n- a\x1b[2J\u202e", `zq"><script>a</script>`, "</title></svg>zq&lt;",
	} {
		fromMarkdown, page := pages(name)
		want, _ := outline(t, plainMarkdown, "zq")
		got, holders := outline(t, fromMarkdown, "zq")
		// GitHub makes mentions and references of any text outside code.
		if !slices.Equal(got, want) || !slices.Equal(slices.Compact(holders), []string{"code"}) {
			t.Errorf("%q changes the Markdown:\n%s", name, fromMarkdown)
		}
		want, _ = outline(t, plainPage, "zq")
		if got, holders = outline(t, page, short(name, widestCell)); !slices.Equal(got, want) || !slices.Contains(holders, "td") || !slices.Contains(holders, "h4") {
			t.Errorf("%q changes the HTML, or is lost from it: %v", name, holders)
		}
		if strings.ContainsAny(fromMarkdown+page, "\x1b\r\u202e") {
			t.Errorf("%q keeps its controls", name)
		}
	}
}

func TestShellReadsTheWordsBack(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip(err)
	}
	for _, word := range []string{"a.ttap", "", "my file", "it's", `$HOME "a" \ *`, "~", "a\nb'\\\t\xff1", "é"} {
		if got, err := exec.Command("bash", "-c", "printf %s "+shellWord(word)).Output(); err != nil || string(got) != word {
			t.Errorf("%q came back as %q (%v)", word, got, err)
		}
	}
}

func TestMarkdownNamesItsOptions(t *testing.T) {
	var out strings.Builder
	log := testlog.Of(t, append(vault(1, 0), vault(2, time.Minute)...))
	if err := Markdown(&out, "-a b.ttap", log, replay.Options{Conn: 2}, "--set", "delay=1s"); err != nil {
		t.Fatal(err)
	}
	if text := out.String(); !strings.Contains(text, "\nticktap check './-a b.ttap' --conn 2 --set delay=1s\n") ||
		strings.Contains(text, "Connection 1") || strings.Contains(text, "localhost") {
		t.Error(text)
	}
}

func TestCloseUpFindsAFaultInALongRecording(t *testing.T) {
	records := vault(1, 0)
	for i := 3; i < len(records); i++ {
		records[i].Time += 30 * time.Hour
	}
	log := testlog.Of(t, records)
	traces := newTraces(reportOf(t, log).Connections[0])
	if err := follow(Source{Log: log}, traces); err != nil {
		t.Fatal(err)
	}
	// The player is there for 1.9 s.
	if from, _ := traces[0].window(); (from-30*time.Hour-100*time.Millisecond).Abs() > frame || len(traces[0].closeUp) != 114 {
		t.Errorf("%d frames from %s", len(traces[0].closeUp), from)
	}
}

func TestDocumentsStaySmall(t *testing.T) {
	var records []record.Record
	for conn := range 40 {
		records = append(records, vault(conn+1, time.Duration(conn)*3*time.Second)...)
	}
	log := testlog.Of(t, records)
	r := reportOf(t, log)
	for i := range r.Connections {
		c := &r.Connections[i]
		c.Findings[0].Message = strings.Repeat("long ", 5000)
		c.Findings[0].Fix = c.Findings[0].Message
		c.Findings = slices.Repeat(c.Findings, 300)
		for n := range 300 {
			c.Segments = append(c.Segments, Segment{Name: fmt.Sprint(n, c.Findings[0].Message), Runs: 1})
		}
	}
	for format, most := range map[string]int{"md": 65_536, "html": 1 << 20} {
		var out strings.Builder
		write, _ := Writer(format)
		if err := write(&out, r, Source{Log: log}); err != nil || out.Len() > most || !strings.Contains(out.String(), "more connections") {
			t.Errorf("%s has %d bytes (%v)", format, out.Len(), err)
		}
	}
}
