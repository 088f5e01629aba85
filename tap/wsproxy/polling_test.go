package wsproxy

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

const (
	handshakePath = "/socket.io/?EIO=4&transport=polling&token=planted"
	pollPath      = handshakePath + "&sid=s1"
	upgradePath   = "/socket.io/?EIO=4&transport=websocket&sid=s1"
	openPacket    = `0{"sid":"s1"}`
)

// pollRig has a server that answers each poll as the test says.
type pollRig struct {
	*rig
	tb              testing.TB
	replies, posted chan string
}

func newPollRig(tb testing.TB, adjust func(*rig, *Proxy)) *pollRig {
	p := &pollRig{tb: tb, replies: make(chan string, 1), posted: make(chan string, 1)}
	p.rig = newRig(tb, func(w http.ResponseWriter, request *http.Request) {
		switch {
		case websocket.IsWebSocketUpgrade(request):
			p.accept(w, request)
		case request.Method == http.MethodPost:
			p.posted <- string(must(io.ReadAll(request.Body)))
			fmt.Fprint(w, "ok")
		default:
			equal(tb, "the encodings offered", request.Header.Get("Accept-Encoding"), "gzip, deflate")
			reply := <-p.replies
			if strings.HasPrefix(reply, `{"code"`) {
				w.WriteHeader(http.StatusBadRequest)
			}
			fmt.Fprint(w, reply)
		}
	}, adjust)
	p.get(handshakePath, openPacket)
	return p
}

func (p *pollRig) get(path, reply string) {
	p.replies <- reply
	_, got := p.ask("GET", path, "")
	equal(p.tb, "the reply being unchanged", got == reply, true)
}

func (p *pollRig) post(body string) {
	p.ask("POST", pollPath, body)
	equal(p.tb, "the posted body", <-p.posted, body)
}

// expect stops the proxy, and compares what follows the open packet of its only connection.
func (p *pollRig) expect(want ...string) {
	p.tb.Helper()
	p.stop()
	var got []string
	for _, r := range p.records {
		switch r.Kind {
		case record.Text:
			got = append(got, fmt.Sprintf("%v %s", r.Dir, r.Data))
		case record.Binary:
			got = append(got, fmt.Sprintf("%v bytes %x", r.Dir, r.Data))
		case record.Gap:
			got = append(got, "gap")
		case record.Close:
			got = append(got, string(r.Data))
		}
	}
	equal(p.tb, "the recording", strings.Join(got, "\n"), "s2c "+openPacket+"\n"+strings.Join(want, "\n"))
	equal(p.tb, "the number of connections", len(p.of(record.Open)), 1)
	p.holdsNoSecret(p.tb)
}

func TestPollingAndUpgradeAreOneConnection(t *testing.T) {
	p := newPollRig(t, nil)
	p.post(`40{"token":"planted"}`)
	client, server := p.join(t, upgradePath, nil)
	pass(t, client, server, websocket.TextMessage, []byte("2probe"))
	p.get(pollPath, gzipped("40{\"sid\":\"me\"}\x1ebAQI="))
	pass(t, client, server, websocket.TextMessage, []byte("5"))
	p.get(pollPath, `{"code":3}`)
	pass(t, client, server, websocket.TextMessage, []byte(`40/admin,{"key":"planted"}`))
	p.expect(`c2s 40{"token":"MASKED"}`, "c2s 2probe", `s2c 40{"sid":"me"}`, "s2c bytes 0102", "c2s 5", `c2s 40/admin,{"key":"MASKED"}`, stopped)
}

func TestPollingOutlivesAFailedUpgrade(t *testing.T) {
	p := newPollRig(t, nil)
	client, server := p.join(t, upgradePath, nil)
	server.Close()
	ending(client)
	client.Close()
	p.get(pollPath, "2")
	p.post("41\x1e1")
	p.expect("s2c 2", "c2s 41", "c2s 1", "the client closed the session")
}

func TestPollingEnds(t *testing.T) {
	for name, c := range map[string]struct {
		reply string
		want  []string
	}{
		"by the server": {"1", []string{"s2c 1", "the server closed the session"}},
		"in a refusal":  {`{"code":1}`, []string{"the server refused a poll with status 400"}},
		"not by damage": {"\x1f\x8bbroken", []string{"gap", stopped}},
		"not by size":   {strings.Repeat("4", maxMessage+9), []string{"gap", stopped}},
		"not by a bomb": {gzipped(strings.Repeat("4", maxMessage+9)), []string{"gap", stopped}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPollRig(t, nil)
			p.get(pollPath, c.reply)
			p.expect(c.want...)
		})
	}
}

func TestPollingIsDelayed(t *testing.T) {
	const lag = 60 * time.Millisecond
	p := newPollRig(t, func(_ *rig, proxy *Proxy) { proxy.Link = link.New(link.Conditions{Lag: lag}) })
	p.post("2")
	p.get(pollPath, "3")
	p.expect("c2s 2", "s2c 3", stopped)
	texts := p.of(record.Text)
	if took := texts[2].Time - texts[1].Time; took < 2*lag {
		t.Errorf("two round trips took %v, want %v or more", took, 2*lag)
	}
}

// closings passes on the reasons for which connections close.
type closings chan string

func (closings) Advance(time.Duration) {}
func (c closings) Append(r record.Record) error {
	if r.Kind == record.Close {
		c <- fmt.Sprint(r.Conn, " ", string(r.Data))
	}
	return nil
}

func TestAbandonedSessionIsClosed(t *testing.T) {
	closed := make(closings, 1)
	p := newPollRig(t, func(_ *rig, proxy *Proxy) {
		proxy.Recorder, proxy.pollPatience = tap.NewRecorder(closed), time.Millisecond
	})
	equal(t, "the end", <-closed, "1 the client stopped polling")
	p.get(pollPath, "2") // the game goes on all the same
}

func TestSessionsAreBounded(t *testing.T) {
	closed := make(closings, 3)
	recorder := tap.NewRecorder(closed)
	defer recorder.Close()
	table := sessions{limit: 2, patience: time.Hour}
	defer table.endAll()
	for _, id := range []string{"a", "b", "c"} {
		table.add(&session{id: id, recording: transcribe(recorder, record.Opening{})})
		table.use("a").used = time.Now().Add(time.Minute)
	}
	equal(t, "the end", <-closed, "2 too many sessions were polling to record them all")
}

func TestOnlySocketIOIsMaskedAsSuch(t *testing.T) {
	const connect = `40{"token":"x"}`
	for path, want := range map[string]string{"/?EIO=4&transport=websocket": `40{"token":"MASKED"}`, "/play": connect} {
		r := newRig(t, nil, nil)
		client, server := r.join(t, path, nil)
		pass(t, client, server, websocket.TextMessage, []byte("3"))
		pass(t, client, server, websocket.TextMessage, []byte(connect))
		r.stop()
		equal(t, "the message on "+path, string(r.of(record.Text)[1].Data), want)
	}
}
