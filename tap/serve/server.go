package serve

import (
	"context"
	"fmt"
	"net"
	"sync/atomic"
	"time"
)

// patience bounds the wait for a client to answer or to read. It is the game's own timeout.
const patience = 30 * time.Second

// Server plays a show from its start to each client that joins.
type Server struct {
	// Show must be [Show.Playable].
	Show *Show
	// Speed is above 0, and 1 for the original timing.
	Speed float64
	// Origins are the web pages that may join, besides local ones and the recorded one.
	Origins []string
	// Tell takes a line of news about a client. It is called from many goroutines.
	Tell func(line string)

	clients atomic.Int64
}

// Serve takes clients until ctx ends. It closes the listener, and returns once all have gone.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	inner, stop := context.WithCancel(ctx)
	defer stop()
	context.AfterFunc(inner, func() { _ = listener.Close() }) // which ends the loop that accepts
	if err := s.Show.kind().serve(inner, s, listener); ctx.Err() == nil {
		return fmt.Errorf("can't take clients: %w", err)
	}
	return nil
}

// perform plays the show to one client through play, and then keeps the client
// alive until ctx ends. It returns what ended the performance.
func (s *Server) perform(ctx context.Context, c *clock, play func() error) error {
	n := s.clients.Add(1)
	s.Tell(fmt.Sprintf("client %d joined", n))
	err := play()
	if err == nil {
		s.Tell(fmt.Sprintf("client %d has had the whole recording; it can join again for another showing", n))
		err = c.linger(ctx)
	}
	if ctx.Err() != nil {
		s.Tell(fmt.Sprintf("client %d left", n))
	} else {
		s.Tell(fmt.Sprintf("client %d was dropped: %v", n, err))
	}
	return err
}
