package wsproxy

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	gamePage  = "<!doctype html><html><head><title>game</title>"
	elsewhere = "http://localhost:5173"
)

var probeTag = regexp.MustCompile(`<script src="/\.ticktap/probe\.js" nonce="\w+" data-key="([\w.]+)"></script>`)

// probeRig is a proxy with the probe, before a server with one compressed page.
type probeRig struct {
	*rig
	notices chan string
}

func newProbeRig(t *testing.T, on bool) *probeRig {
	p := &probeRig{notices: make(chan string, 16)}
	p.rig = newRig(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case websocket.IsWebSocketUpgrade(r):
			p.accept(w, r)
		case r.URL.Path != "/":
			http.Error(w, "the server got it", http.StatusTeapot)
		case r.Header.Get("If-None-Match") != "":
			w.WriteHeader(http.StatusNotModified)
		default:
			w.Header().Set("Content-Type", "text/html")
			w.Header().Set("Content-Encoding", "gzip")
			packed := gzip.NewWriter(w)
			must(io.WriteString(packed, gamePage))
			packed.Close()
		}
	}, func(_ *rig, proxy *Proxy) {
		proxy.Probe, proxy.ProbeOrigins, proxy.Notify = on, []string{elsewhere}, func(err error) { p.notices <- err.Error() }
	})
	return p
}

func (p *probeRig) get(path string, header http.Header) (status int, body string) {
	request := must(http.NewRequest(http.MethodGet, "http://"+p.front+path, nil))
	request.Header, request.Close = header, true
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	return response.StatusCode, string(must(io.ReadAll(response.Body)))
}

func (p *probeRig) key() string {
	_, page := p.get("/", http.Header{})
	return probeTag.FindStringSubmatch(page)[1]
}

// report opens the probe's socket, or returns nil if that is refused.
func (p *probeRig) report(t *testing.T, origin, key, page string) *websocket.Conn {
	conn, _, err := new(websocket.Dialer).Dial(fmt.Sprintf("ws://%s/.ticktap/frames?key=%s&page=%s", p.front, key, page), http.Header{"Origin": {origin}})
	if err != nil {
		return nil
	}
	return bounded(t, conn)
}

// draw reports one frame with one entity, and waits until the tap has taken it.
func draw(conn *websocket.Conn, id string) {
	head := fmt.Sprintf(`{"sent":60000,"local":%q,"ids":[%[1]q],"frames":[{"at":60000,"count":1}]}`, id)
	data := append(binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head...)
	_ = conn.WriteMessage(websocket.BinaryMessage, must(binary.Append(data, binary.LittleEndian, []float64{0, 1.5, 2, math.NaN()})))
	_ = conn.WriteMessage(websocket.CloseMessage, nil)
	_, _ = io.Copy(io.Discard, conn.NetConn())
}

func TestProbeIsOffUnlessAskedFor(t *testing.T) {
	p := newProbeRig(t, false)
	_, page := p.get("/", http.Header{})
	equal(t, "the page", page, gamePage)
	status, _ := p.get("/.ticktap/probe.js", http.Header{})
	equal(t, "the script's status", status, http.StatusTeapot)
}

func TestProbeIsAddedOnlyToPages(t *testing.T) {
	p := newProbeRig(t, true)
	_, page := p.get("/", http.Header{"Accept": {"text/html"}, "If-None-Match": {`"old"`}, "Accept-Encoding": {"br, gzip"}})
	equal(t, "the page", probeTag.ReplaceAllString(page, "@"), "<!doctype html><html><head>@<title>game</title>")
	_, fetched := p.get("/", http.Header{"Sec-Fetch-Dest": {"empty"}})
	equal(t, "what a script fetched", fetched, gamePage)
	_, script := p.get("/.ticktap/probe.js", http.Header{})
	equal(t, "the script is ours", strings.Contains(script, "window.ticktap = "), true)
}

func TestOnlyTheGivenPageReports(t *testing.T) {
	p := newProbeRig(t, true)
	own, key := "http://"+p.front, p.key()
	for _, c := range []struct {
		name, origin, key string
		admitted          bool
	}{
		{"no key", own, "", false},
		{"a key of another run", own, newProbeRig(t, true).key(), false},
		{"the key at another origin", "http://localhost:9", key, false},
		{"the page", own, key, true},
		{"a second use of its key", own, key, false},
		{"a named origin", elsewhere, "", true},
	} {
		equal(t, c.name+" is admitted", p.report(t, c.origin, c.key, "a") != nil, c.admitted)
	}
	equal(t, "the number of notices", len(p.notices), 3)
}

func TestFramesGoToThePagesBusiestConnection(t *testing.T) {
	p := newProbeRig(t, true)
	for _, c := range []struct {
		query string
		size  int
	}{{"room=chat&ticktap-page=a", 1}, {"ticktap-page=a&room=game", 20}, {"room=other&ticktap-page=b", 300}} {
		client, server := p.join(t, "/play?"+c.query, nil)
		if query := (<-p.requests).URL.RawQuery; !regexp.MustCompile(`^room=\w+$`).MatchString(query) {
			t.Errorf("the server got the query %q", query)
		}
		pass(t, server, client, websocket.BinaryMessage, make([]byte, c.size))
	}
	key := p.key()
	a, b := p.report(t, "http://"+p.front, key, "a"), p.report(t, elsewhere, "", "b")
	draw(a, "ann")
	draw(b, "bob")
	p.stop()

	var got []string
	for _, r := range p.of(record.Seen) {
		var seen event.Seen
		_ = json.Unmarshal(r.Data, &seen)
		got = append(got, fmt.Sprint(r.Conn, seen.Entities))
	}
	equal(t, "the frames", fmt.Sprint(got), "[2 [{ann [1.5 2 0] true}] 3 [{bob [1.5 2 0] true}]]")
	equal(t, "the number of connections", len(p.of(record.Open)), 3)
	equal(t, "the number of messages", len(p.of(record.Binary)), 3)
	for _, r := range p.records {
		if bytes.Contains(r.Data, []byte(key[:16])) || bytes.Contains(r.Data, []byte("ticktap-page")) {
			t.Errorf("recorded %s", r.Data)
		}
	}
}

func TestUnmarkedConnectionNeedsALonePage(t *testing.T) {
	for pages, frames := range map[int]int{1: 1, 2: 0} {
		p := newProbeRig(t, true)
		client, server := p.join(t, "/", nil)
		pass(t, server, client, websocket.TextMessage, []byte("hello"))
		var last *websocket.Conn
		for i := range pages {
			last = p.report(t, elsewhere, "", fmt.Sprint(i))
		}
		draw(last, "ann")
		p.stop()
		equal(t, "the number of frames", len(p.of(record.Seen)), frames)
		equal(t, "the number of notices", len(p.notices), 1-frames)
	}
}

func TestABadReportLeavesTheGameAlone(t *testing.T) {
	for _, size := range []int{3, 2<<20 + 1} {
		p := newProbeRig(t, true)
		client, server := p.join(t, "/", nil)
		_ = p.report(t, elsewhere, "", "a").WriteMessage(websocket.BinaryMessage, make([]byte, size)) // the tap may hang up first
		equal(t, "the notice names the limits", strings.Contains(<-p.notices, "over the limits"), true)
		pass(t, server, client, websocket.TextMessage, []byte("still here"))
	}
}

func TestParseOrigin(t *testing.T) {
	for raw, want := range map[string]string{
		"http://Localhost:5173/game?x=1": elsewhere, "https://game.example:443": "https://game.example",
		"http://localhost:8080": "http://localhost:8080", "localhost:5173": "", "*": "", "null": "", "ws://localhost": "",
	} {
		if got, err := ParseOrigin(raw); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gives %q, %v", raw, got, err)
		}
	}
}
