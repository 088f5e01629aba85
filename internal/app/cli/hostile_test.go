package cli

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/gorilla/websocket"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	rawhtml "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"

	"ticktap/internal/app/outfile"
	"ticktap/internal/dev/plant"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// hostile is short, so that no column cuts it. Its parts act on a terminal, a log, Markdown, HTML and XML.
const hostile = "qz\x1b]0;a\a\u009b\u202e\uffff\r```\nqzline|<qz a=\"'>&[l](x)"

// acting matches a character that acts, or a line that the game began.
var acting = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{202e}\x{ffff}]|(?m)^qzline`)

const tour = "seek 2.9s\nselect label != \"\"\nprint type\nprint label\nprint id\n" +
	"view overview\nscreenshot\nview map\nscreenshot\nview pose\nscreenshot\ncamera eyes\nscreenshot\nview frames\nscreenshot\nview connections\nscreenshot\n" +
	"seek finding 1\nview findings\nscreenshot\nview entity\nscreenshot\nscreenshot a.svg\nscreenshot a.txt\nview packets\nscreenshot\n" +
	"break rule != \"\"\nseek start\ncontinue\ncontinue\ncontinue\nseek end\nexpect warnings == 0\n"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectInert fails if the game's text is more than text in a document of the format that extension names.
func expectInert(t *testing.T, what, extension string, text []byte) {
	t.Helper()
	if found := acting.Find(text); found != nil || !utf8.Valid(text) {
		t.Errorf("%s has %q or invalid UTF-8:\n%q", what, found, text)
	}
	var err error
	switch extension {
	case ".json":
		for values := json.NewDecoder(bytes.NewReader(text)); err == nil; {
			err = values.Decode(new(json.RawMessage))
		}
	case ".svg":
		for tokens := xml.NewDecoder(bytes.NewReader(text)); err == nil; {
			_, err = tokens.Token()
		}
	case ".md", ".html":
		err = markupIn(text, extension == ".md")
	}
	if err != nil && !errors.Is(err, io.EOF) {
		t.Errorf("%s: %v\n%s", what, err, text)
	}
}

func markupIn(text []byte, markdown bool) error {
	page := bytes.NewBuffer(text)
	if markdown {
		page = new(bytes.Buffer)
		if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(rawhtml.WithUnsafe())).Convert(text, page); err != nil {
			return err
		}
	}
	root, err := html.Parse(page)
	if err != nil {
		return err
	}
	for n := range root.Descendants() {
		// GitHub makes mentions and references of any text outside code.
		outsideCode := markdown && strings.Contains(n.Data, "qz") && n.Parent.Data != "code"
		if outsideCode || n.Type == html.ElementNode && n.Data == "qz" {
			return errors.New("the game's text is markup in " + n.Data)
		}
	}
	return nil
}

// runHostile runs ticktap in a folder and checks what it prints, which it returns.
func runHostile(t *testing.T, folder, extension, line string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "ticktap", strings.Fields(line)...)
	var stdout, stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr = folder, &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil || strings.Contains(stderr.String(), "goroutine ") {
		t.Fatalf("%s: %v\n%s", line, err, &stderr)
	}
	expectInert(t, line, extension, stdout.Bytes())
	expectInert(t, line+", on standard error", "", stderr.Bytes())
	return stdout.String() + stderr.String()
}

func TestHostileTextStaysTextInEveryCommand(t *testing.T) {
	for name, records := range plant.Recordings(t, hostile) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := t.TempDir()
			check(t, os.WriteFile(filepath.Join(folder, "tour"), []byte(tour), 0o600))
			check(t, outfile.File{Path: filepath.Join(folder, "in.ttap")}.WriteLog(func(log *ttap.Log) (err error) {
				for _, r := range records {
					err = errors.Join(err, log.Append(r))
				}
				return err
			}))
			for _, c := range []struct {
				line, extension string
				// quotes is true if the game's text must show, which proves that it got there.
				quotes bool
			}{
				{"report in.ttap", "", true}, {"report in.ttap --format json", ".json", true},
				{"report in.ttap --format md", ".md", true}, {"report in.ttap --format html", ".html", true},
				{"events in.ttap", ".json", true}, {"state in.ttap --at 1s", ".json", true},
				{"check in.ttap --script tour --out-dir .", "", true}, {"check in.ttap", "", false}, {"map in.ttap", "", false},
				{"diff in.ttap in.ttap", "", false}, {"diff in.ttap in.ttap --format json", ".json", false},
				{"fit in.ttap", "", false}, {"tune in.ttap", "", false}, {"tune in.ttap --format json", ".json", false},
				{"clip in.ttap -o \u202eclip.ttap", "", false}, {"convert in.ttap -o out.mcpr", "", false},
				{"serve in.ttap --listen 127.0.0.1:0 --duration 1ms", "", false},
				{"report in.ttap -o b.txt", "", false}, {"report in.ttap -o b.json", "", false},
				{"report in.ttap -o b.md", "", false}, {"report in.ttap -o b.html", "", false},
			} {
				said := runHostile(t, folder, c.extension, c.line)
				if c.quotes && !strings.Contains(said, "qz") || strings.Contains(said, "tour: line") {
					t.Errorf("%s never quotes the game, or stops early:\n%s", c.line, said)
				}
			}
			for _, file := range []string{"a.svg", "a.txt", "b.txt", "b.json", "b.md", "b.html"} {
				text, err := os.ReadFile(filepath.Join(folder, file))
				if err != nil || !bytes.Contains(text, []byte("qz")) {
					t.Errorf("%s never quotes the game: %v", file, err)
				}
				expectInert(t, file, filepath.Ext(file), text)
			}
		})
	}
}

func TestHostileTextStaysTextInTheHeadlessLog(t *testing.T) {
	records := plant.Recordings(t, hostile)["native"]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			t.Error(err)
			return
		}
		defer conn.Close()
		for _, r := range records {
			if r.Kind == record.Text && r.Dir == record.ToClient {
				err = errors.Join(err, conn.WriteMessage(websocket.TextMessage, r.Data))
			}
		}
		if err = errors.Join(err, conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.ClosePolicyViolation, hostile))); err != nil {
			t.Error(err)
		}
	}))
	defer server.Close()
	if said := runHostile(t, t.TempDir(), "", "ws --connect --headless --duration 10s -o out.ttap ws://"+server.Listener.Addr().String()); !strings.Contains(said, "qz") {
		t.Errorf("the log never quotes the game:\n%s", said)
	}
}
