package wsproxy

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"ticktap/replay/record"
)

// ask makes a request to the proxy as a browser would, and returns the body as it came.
func (r *rig) ask(method, path, body string) (*http.Response, string) {
	request := must(http.NewRequest(method, "http://"+r.front+path, strings.NewReader(body)))
	request.Header.Set("Accept-Encoding", "gzip, deflate, br, zstd")
	request.Header.Set("Cookie", "id=planted")
	request.Close = true
	response := must(new(http.Transport).RoundTrip(request))
	defer response.Body.Close()
	return response, string(must(io.ReadAll(response.Body)))
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	must(io.WriteString(w, text))
	w.Close()
	return out.String()
}

func (t *tape) holdsNoSecret(tb testing.TB) {
	tb.Helper()
	for _, r := range t.records {
		if bytes.Contains(r.Data, []byte("planted")) {
			tb.Errorf("a secret was recorded: %q", r.Data)
		}
	}
}

func TestPublicAddress(t *testing.T) {
	const flat, flatRest = `{"processId":"p1","publicAddress":"%s/eu","roomId":"r1"}`, `{"processId":"p1","roomId":"r1"}`
	for name, c := range map[string]struct {
		seat, want string
		compressed bool
	}{
		"flat":                   {flat, flatRest, false},
		"compressed nonetheless": {flat, flatRest, true},
		"nested": {
			`{"room":{"createdAt":9007199254740993,"processId":"p1","publicAddress":"%s/eu"},"sessionId":"s"}`,
			`{"room":{"createdAt":9007199254740993,"processId":"p1"},"sessionId":"s"}`, false,
		},
	} {
		t.Run(name, func(t *testing.T) {
			var process *httptest.Server
			r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
				equal(t, "the encoding asked for", request.Header.Get("Accept-Encoding"), "identity")
				w.Header().Set("Access-Control-Allow-Origin", "http://page.test")
				seat := fmt.Sprintf(c.seat, process.Listener.Addr())
				if c.compressed {
					w.Header().Set("Content-Encoding", "gzip")
					seat = gzipped(seat)
				}
				fmt.Fprint(w, seat)
			}, func(r *rig, p *Proxy) {
				process = httptest.NewServer(http.HandlerFunc(r.accept))
				p.Target.User = url.UserPassword("ann", "planted")
			})
			defer process.Close()

			response, seat := r.ask("POST", "/api/matchmake/joinOrCreate/arena", "{}")
			equal(t, "the seat", seat, c.want)
			equal(t, "its length", response.ContentLength, int64(len(c.want)))
			equal(t, "its encoding", response.Header.Get("Content-Encoding"), "")
			equal(t, "the allowed origin", response.Header.Get("Access-Control-Allow-Origin"), "http://page.test")

			client, server := r.join(t, "/api/p1/r1?sessionId=s&reconnectionToken=planted", nil)
			request := <-r.requests
			equal(t, "the room's URL", request.Host+request.RequestURI, process.Listener.Addr().String()+"/eu/p1/r1?sessionId=s&reconnectionToken=planted")
			equal(t, "the other server's authorisation", request.Header.Get("Authorization"), "")
			pass(t, server, client, websocket.BinaryMessage, []byte("\x0a\x07planted\x06schema\x80"))
			r.stop()
			equal(t, "the recorded join", string(r.of(record.Binary)[0].Data), "\x0a\x07MASKEDM\x06schema\x80")
			r.holdsNoSecret(t)
		})
	}
}

func TestOtherSeatsPassUnchanged(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		must(w.Write(must(io.ReadAll(request.Body))))
	}, nil)
	for _, seat := range []string{
		``, `null`, `[1]`, `{"room":null}`, `{"code":4210, "error":"no"}`, `{"roomId":"r1", "processId":"p1"}`, "\x1f\x8bbroken",
		`{"processId":"p1", "publicAddress":null}`, `{"processId":"p1", "publicAddress":"a b:c"}`, strings.Repeat("x", 2*maxSeat),
	} {
		if _, got := r.ask("POST", "/matchmake/join/arena", seat); got != seat {
			t.Errorf("%.50q became %.50q", seat, got)
		}
	}
}

func TestPublicAddressOfTheProxyItself(t *testing.T) {
	var r *rig
	r = newRig(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Method == http.MethodGet {
			r.accept(w, request)
			return
		}
		must(w.Write(must(io.ReadAll(request.Body))))
	}, nil)
	r.ask("POST", "/matchmake/join/arena", `{"processId":"p1","publicAddress":"`+strings.Replace(r.front, "127.0.0.1", "localhost", 1)+`"}`)
	client, server := r.join(t, "/p1/r1", nil)
	pass(t, client, server, websocket.BinaryMessage, []byte{10})
}

func TestProcessesAreBounded(t *testing.T) {
	var table processes
	base := &url.URL{Scheme: "ws", Host: "game.test"}
	for i := range maxProcesses + 1 {
		table.remember(process{strconv.Itoa(i), base})
		table.remember(process{"0", base})
	}
	for id, want := range map[string]bool{"0": true, "1": false, "2": true} {
		_, known := table.roomURL(&url.URL{Path: "/" + id + "/room"})
		equal(t, "knowing process "+id, known, want)
	}
}
