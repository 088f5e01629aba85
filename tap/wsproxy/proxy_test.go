package wsproxy

import (
	"bytes"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

func TestMessagesPassAndAreRecorded(t *testing.T) {
	r := newRig(t, nil, nil)
	client, server := r.join(t, "/", nil)
	sizes := []int{0, 1, 1024, bufferSize, frameSize + 1, maxMessage}
	for _, size := range sizes {
		pass(t, client, server, websocket.TextMessage, bytes.Repeat([]byte("c"), size))
		pass(t, server, client, websocket.BinaryMessage, bytes.Repeat([]byte("s"), size))
	}
	r.stop()
	for i, size := range sizes {
		up, down := r.of(record.Text)[i], r.of(record.Binary)[i]
		equal(t, "the client's record", up.Dir == record.ToServer && string(up.Data) == strings.Repeat("c", size), true)
		equal(t, "the server's record", down.Dir == record.ToClient && string(down.Data) == strings.Repeat("s", size), true)
	}
	equal(t, "gaps", len(r.of(record.Gap)), 0)
	equal(t, "the reason", string(r.of(record.Close)[0].Data), stopped)
	equal(t, "the client's close code", ending(client).Code, websocket.CloseGoingAway)
}

func TestOversizedMessageLeavesAGap(t *testing.T) {
	r := newRig(t, nil, nil)
	client, server := r.join(t, "/", nil)
	pass(t, client, server, websocket.TextMessage, bytes.Repeat([]byte("c"), maxMessage+1))
	pass(t, server, client, websocket.BinaryMessage, bytes.Repeat([]byte("abc"), maxMessage/2))
	pass(t, server, client, websocket.BinaryMessage, []byte("after"))
	r.stop()
	for i, size := range []int64{maxMessage + 1, maxMessage / 2 * 3} {
		equal(t, "the loss", must(record.Unmarshal[record.Loss](r.of(record.Gap)[i].Data)).Bytes, size)
	}
	equal(t, "the next record", string(r.of(record.Binary)[0].Data), "after")
}

func TestRequestPassesAndIsMasked(t *testing.T) {
	for path, want := range map[string]string{"/": "/play?token=planted", "/?a=1": "/play?token=planted&a=1", "/x%2Fy?sid=1": "/x%2Fy?sid=1"} {
		r := newRig(t, nil, func(_ *rig, p *Proxy) {
			p.Target = must(ParseURL("ws://ann:planted@" + p.Target.Host + "/play?token=planted"))
		})
		client, _ := r.join(t, path, http.Header{"Cookie": {"a=planted"}, "Origin": {"http://localhost:1"}, protocolHeader: {"token, planted, game"}})
		got := <-r.requests
		_, password, _ := got.BasicAuth()
		equal(t, "the request", [5]string{got.RequestURI, got.Host, got.Header.Get("Cookie"), got.Header.Get("Origin"), password},
			[5]string{want, r.back.Listener.Addr().String(), "a=planted", "http://localhost:1", "planted"})
		equal(t, "the subprotocol", client.Subprotocol(), "game")
		r.stop()
		opening := string(r.of(record.Open)[0].Data)
		if strings.Contains(opening, "planted") || strings.Contains(opening, "Basic") || !strings.Contains(opening, `"subprotocol":"game"`) {
			t.Errorf("recorded %s", opening)
		}
	}
}

func TestEndingsWaitTheirTurn(t *testing.T) {
	for _, lag := range []time.Duration{0, 20 * time.Millisecond} {
		for reason, want := range map[string]websocket.CloseError{
			"the server closed with code 4001: kicked":          {Code: 4001, Text: "kicked"},
			"the server closed with code 1005":                  {Code: websocket.CloseNoStatusReceived},
			"the server dropped the connection: unexpected EOF": {Code: websocket.CloseAbnormalClosure, Text: "unexpected EOF"},
		} {
			r := newRig(t, nil, func(_ *rig, p *Proxy) { p.Link = link.New(link.Conditions{Lag: lag, Jitter: lag}) })
			client, server := r.join(t, "/", nil)
			equal(t, "writing", server.WriteMessage(websocket.TextMessage, []byte("last words")), nil)
			if want.Code == websocket.CloseAbnormalClosure {
				server.Close()
			} else {
				equal(t, "closing", server.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(want.Code, want.Text)), nil)
			}
			_, last, _ := client.ReadMessage()
			equal(t, "the last message", string(last), "last words")
			equal(t, "the ending", ending(client), want)
			if want.Code != websocket.CloseAbnormalClosure {
				equal(t, "the client's answer", ending(server).Code, want.Code)
			}
			client.Close()
			r.stop()
			equal(t, "the reason", string(r.of(record.Close)[0].Data), reason)
		}
	}
}

func TestLagIsOnTheServersSideOfTheStamps(t *testing.T) {
	const lag = 40 * time.Millisecond
	r := newRig(t, nil, func(_ *rig, p *Proxy) { p.Link = link.New(link.Conditions{Lag: lag}) })
	client, server := r.join(t, "/", nil)
	pass(t, client, server, websocket.TextMessage, []byte("ask"))
	pass(t, server, client, websocket.TextMessage, []byte("answer"))
	r.stop()
	texts, ping := r.of(record.Text), must(record.Unmarshal[record.Ping](r.of(record.RoundTrip)[0].Data))
	if took := texts[1].Time - texts[0].Time; took < lag || ping.Micros < lag.Microseconds() {
		t.Errorf("the exchange took %v and the ping is %d µs", took, ping.Micros)
	}
}

func TestRefusalReachesTheClientWhole(t *testing.T) {
	body := strings.Repeat("no entry ", 10000)
	r := newRig(t, func(w http.ResponseWriter, _ *http.Request) { http.Error(w, body, http.StatusTeapot) }, nil)
	request := must(http.NewRequest(http.MethodGet, "http://"+r.front, nil))
	request.Header = http.Header{"Connection": {"Upgrade"}, "Upgrade": {"websocket"}}
	response := must(new(http.Transport).RoundTrip(request))
	defer response.Body.Close()
	equal(t, "the status", response.StatusCode, http.StatusTeapot)
	equal(t, "the body being whole", string(must(io.ReadAll(response.Body))) == body+"\n", true)

	_, err := Connect(t.Context(), must(ParseURL(r.back.URL+"?token=planted")), nil, nil)
	if err == nil || !strings.Contains(err.Error(), "token=MASKED refused the WebSocket with status 418") || hint.Of(err) == "" {
		t.Errorf("joining gave %v", err)
	}
}

func TestPlainHTTPStreamsAndStaysOnTheProxy(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) {
		w.Header().Set("Location", "http://"+request.Host+request.RequestURI)
		w.Header().Set("Set-Cookie", "a=b; Domain=game.test; HttpOnly")
		_, _ = io.WriteString(w, "first")
		w.(http.Flusher).Flush()
		<-request.Context().Done()
	}, nil)
	response := must(new(http.Transport).RoundTrip(must(http.NewRequest(http.MethodGet, "http://"+r.front+"/a?b;c", nil))))
	defer response.Body.Close()
	equal(t, "the start of the body", string(must(io.ReadAll(io.LimitReader(response.Body, 5)))), "first")
	equal(t, "the redirect", response.Header.Get("Location"), "http://"+r.front+"/a?b;c")
	equal(t, "the cookie", response.Header.Get("Set-Cookie"), "a=b; HttpOnly")
	equal(t, "a cookie from TLS", localCookie("a=b; Secure; SameSite=None; Path=/", true), "a=b; Path=/")
	equal(t, "a prefixed cookie", localCookie("__Host-a=b; Secure", true), "__Host-a=b; Secure")
}

func TestHosts(t *testing.T) {
	r := newRig(t, func(w http.ResponseWriter, request *http.Request) { w.Header().Set("Seen", request.Host) },
		func(_ *rig, p *Proxy) { p.Name = "desk.test" })
	for host, allowed := range map[string]bool{
		"localhost:1": true, "a.localhost": true, "[::1]:1": true, "Desk.test:1": true, "page.test:1": false, "localhost.page.test": false,
	} {
		request := must(http.NewRequest(http.MethodGet, "http://"+r.front, nil))
		request.Host, request.Close = host, true
		request.Header.Set("Origin", "http://"+host)
		response := must(new(http.Transport).RoundTrip(request))
		response.Body.Close()
		equal(t, "refusing "+host, response.StatusCode == http.StatusForbidden, !allowed)
		equal(t, "the server seeing "+host, response.Header.Get("Seen") == host, allowed)
	}
}

func TestTLS(t *testing.T) {
	ca := filepath.Join(t.TempDir(), "ca.pem")
	r := newRig(t, nil, func(r *rig, p *Proxy) {
		r.back.Close()
		r.back = httptest.NewUnstartedServer(http.HandlerFunc(r.accept))
		r.back.Config.ErrorLog = silence()
		r.back.StartTLS()
		equal(t, "writing", os.WriteFile(ca, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: r.back.Certificate().Raw}), 0o600), nil)
		p.Target, p.TLS = must(ParseURL(r.back.URL)), must(Trust(ca, false))
	})
	client, server := r.join(t, "/", nil)
	pass(t, client, server, websocket.TextMessage, []byte("hello"))
	target := must(ParseURL(r.back.URL))
	equal(t, "an insecure check", Check(t.Context(), target, must(Trust("", true))), nil)
	if err := Check(t.Context(), target, nil); !strings.Contains(hint.Of(err), "--ca") {
		t.Errorf("an unknown authority gave %v", err)
	}
}

// counter passes the number of messages on at each close.
type counter struct {
	messages int
	total    chan int
}

func (*counter) Advance(time.Duration) {}
func (c *counter) Append(r record.Record) error {
	switch r.Kind {
	case record.Text:
		c.messages++
	case record.Close:
		c.total <- c.messages
	}
	return nil
}

func BenchmarkBurst(b *testing.B) {
	log := &counter{total: make(chan int, 1)}
	r := newRig(b, nil, func(_ *rig, p *Proxy) { p.Recorder = tap.NewRecorder(log) })
	client, server := r.join(b, "/", nil)
	// Ready-made frames keep the peers cheap beside the proxy.
	const batch, size = 500, 100
	frames := bytes.Repeat(append([]byte{0x80 | websocket.TextMessage, size}, bytes.Repeat([]byte("m"), size)...), batch)
	b.ReportAllocs()
	b.ResetTimer()
	go func() {
		for left := b.N; left > 0; left -= batch {
			must(server.NetConn().Write(frames[:min(left, batch)*(size+2)]))
		}
	}()
	must(io.CopyN(io.Discard, client.NetConn(), int64(b.N)*(size+2)))
	r.stop()
	equal(b, "the number recorded", <-log.total, b.N)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "messages/s")
}
