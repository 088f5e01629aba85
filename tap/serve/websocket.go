package serve

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/replay/record"
)

// farewell bounds the wait for a client to take a close frame and answer it.
const farewell = time.Second

func (s *Server) upgrade(ctx context.Context, w http.ResponseWriter, r *http.Request) {
	refuse := func(code int, why string) {
		s.Tell("refused a request: " + why)
		http.Error(w, "ticktap: "+why, code)
	}
	switch origin := r.Header.Get("Origin"); {
	case r.URL.Query().Get("transport") == "polling":
		refuse(http.StatusBadRequest, `a recording isn't served by polling; give the Socket.IO client transports: ["websocket"]`)
	case !s.trusts(origin):
		refuse(http.StatusForbidden, fmt.Sprintf("the page at %.100q may not read the recording; allow it with --origin", origin))
	case s.Show.colyseus && isMatchmaking(r):
		s.matchmake(w, r)
	case !websocket.IsWebSocketUpgrade(r):
		refuse(http.StatusUpgradeRequired, "only WebSocket clients can join a recording")
	default:
		upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }, Subprotocols: websocket.Subprotocols(r)}
		// A browser hangs up unless one of its offers is taken, so any will do in place of the recorded one.
		if recorded := s.Show.Opening.Subprotocol; slices.Contains(upgrader.Subprotocols, recorded) {
			upgrader.Subprotocols = []string{recorded}
		}
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil { // a failure has been answered
			s.playWebSocket(ctx, socket)
		}
	}
}

// trusts keeps a private recording from whatever other page the user's browser has open.
func (s *Server) trusts(origin string) bool {
	recorded := func(h record.Header) bool { return strings.EqualFold(h.Name, "Origin") && h.Value == origin }
	if origin == "" || slices.Contains(s.Origins, origin) || slices.ContainsFunc(s.Show.Opening.Headers, recorded) {
		return true
	}
	page, err := url.Parse(origin)
	return err == nil && (page.Hostname() == "localhost" || net.ParseIP(page.Hostname()).IsLoopback())
}

// viewer is one WebSocket client's performance.
type viewer struct {
	socket *websocket.Conn
	clock  *clock
	// writing lets the reader answer pings.
	writing sync.Mutex
	// engine is nil unless the game uses Socket.IO.
	engine *engine
}

func (s *Server) playWebSocket(ctx context.Context, socket *websocket.Conn) {
	ctx, leave := context.WithCancel(ctx)
	v := &viewer{socket: socket}
	if s.Show.socketIO {
		v.engine = newEngine()
	}
	v.clock = newClock(s, v.beat)
	var helpers sync.WaitGroup
	helpers.Go(func() {
		defer leave()
		defer socket.Close()
		v.listen()
	})
	helpers.Go(func() {
		<-ctx.Done()
		// Both fail if the client has gone, which is what they are for.
		deadline := time.Now().Add(farewell)
		_ = socket.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseGoingAway, "ticktap has stopped serving"), deadline)
		_ = socket.NetConn().SetReadDeadline(deadline)
	})
	_ = s.perform(ctx, v.clock, func() error { // it has told how it ended
		return s.Show.each(func(r *record.Record) error { return v.play(ctx, r) })
	})
	leave()
	helpers.Wait()
}

// listen reads until the client goes.
func (v *viewer) listen() {
	for {
		kind, message, err := v.socket.NextReader()
		if err != nil {
			return
		}
		if v.engine == nil || kind != websocket.TextMessage {
			continue
		}
		head, err := io.ReadAll(io.LimitReader(message, int64(len(sioConnect))))
		if reply := v.engine.hear(string(head)); reply != "" && err == nil {
			err = v.write(websocket.TextMessage, []byte(reply))
		}
		if err != nil {
			return
		}
	}
}

func (v *viewer) play(ctx context.Context, r *record.Record) error {
	kind, data, send := websocket.BinaryMessage, r.Data, r.Dir == record.ToClient
	if r.Kind == record.Text {
		kind = websocket.TextMessage
	}
	if v.engine != nil && r.Kind == record.Text {
		data, send = v.engine.adapt(r)
	}
	if !send {
		return nil
	}
	if err := v.clock.reach(ctx, r.Time); err != nil {
		return err
	}
	if v.engine != nil && v.engine.awaitConnects(ctx) {
		v.clock.resume(r.Time)
	}
	return v.write(kind, data)
}

func (v *viewer) beat() error {
	if v.engine == nil || !v.engine.opened {
		return nil
	}
	return v.write(websocket.TextMessage, []byte(enginePing))
}

func (v *viewer) write(kind int, data []byte) error {
	v.writing.Lock()
	defer v.writing.Unlock()
	if err := v.socket.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	return v.socket.WriteMessage(kind, data)
}
