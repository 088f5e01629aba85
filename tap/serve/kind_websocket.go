package serve

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"

	"ticktap/decode/game"
	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/replay/record"
)

type webSocketKind struct{}

func (webSocketKind) take(s *Show, r *record.Record) {
	if r.Dir != record.ToClient {
		return
	}
	if s.messages == 0 {
		s.socketIO, s.colyseus = socketio.Recognise(s.Opening, r), game.Detect(s.Opening, r) == message.Colyseus
	}
	s.vixen = s.vixen || game.BeginsVixen(r)
	s.messages++
	s.playable, s.end = s.messages, r.Time
}

func (webSocketKind) playable(*Show) error { return nil }

func (webSocketKind) lacks(s *Show) []string {
	if s.vixen {
		return []string{"a Vixen client gets the recorded answers to its pings, so its clock and delay may differ from the recorded client's"}
	}
	if !s.redacted {
		return nil
	}
	return []string{"it is a redacted clip: it holds ticktap's native stream, which the game's own client can't read; a clip made with --no-redact keeps the game's messages"}
}

func (webSocketKind) serve(ctx context.Context, s *Server, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	// Each handler holds a read lock, for http.Server forgets a connection once it is upgraded.
	var handlers sync.RWMutex
	server := &http.Server{ReadHeaderTimeout: patience, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if handlers.TryRLock() {
			defer handlers.RUnlock()
			s.upgrade(ctx, w, r)
		}
	})}
	err := errors.Join(server.Serve(listener), server.Close())
	stop()
	handlers.Lock()
	return err
}
