package wsproxy

import (
	"net"
	"sync"
)

// bufferSize is how much of a burst is read or written in one system call.
const bufferSize = 32 << 10

// socket gathers small writes until flush. A relay flushes whenever it is about
// to wait, so a lone message leaves at once and a burst shares system calls.
type socket struct {
	net.Conn
	// beforeRead, if set, runs on the reading goroutine when it may have to wait.
	beforeRead func()
	// broke, if set, is told of the first write that fails. It must not block.
	broke func(error)

	// mu is needed because gorilla answers a protocol error from the reading goroutine.
	mu      sync.Mutex
	pending []byte
	err     error
}

func (s *socket) Read(p []byte) (int, error) {
	if s.beforeRead != nil {
		s.beforeRead()
	}
	return s.Conn.Read(p)
}

func (s *socket) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending)+len(p) > bufferSize {
		s.writePending()
	}
	switch {
	case s.err != nil:
	case len(p) > bufferSize:
		s.send(p)
	default:
		s.pending = append(s.pending, p...)
	}
	if s.err != nil {
		return 0, s.err
	}
	return len(p), nil
}

// flush sends what was gathered. A failure shows in the next Write, and to the reader.
func (s *socket) flush() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.writePending()
}

func (s *socket) writePending() {
	if len(s.pending) > 0 && s.err == nil {
		s.send(s.pending)
	}
	s.pending = s.pending[:0]
}

func (s *socket) send(p []byte) {
	if _, s.err = s.Conn.Write(p); s.err != nil && s.broke != nil {
		s.broke(s.err)
	}
}

// hangUp ends the stream after what was written. Closing outright could reset
// the connection, and the peer would lose what it hasn't read yet.
func (s *socket) hangUp() {
	s.flush()
	if half, ok := s.Conn.(interface{ CloseWrite() error }); !ok || half.CloseWrite() != nil {
		s.Close()
	}
}
