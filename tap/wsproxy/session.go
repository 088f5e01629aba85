package wsproxy

import (
	"maps"
	"slices"
	"sync"
	"time"

	"ticktap/tap"
)

const (
	// maxSessions bounds what clients that shake hands and vanish can leave behind.
	maxSessions = 1024
	// pollPatience is Engine.IO's default ping interval plus its timeout. A live
	// client is never that long without a request, for it polls again at once.
	pollPatience = 45 * time.Second
)

// session is an Engine.IO session that has not yet upgraded to a WebSocket.
type session struct {
	id        string
	recording *tap.Conn
	network   *pollLink
	table     *sessions

	// The table's mutex guards these.
	users   int
	used    time.Time
	sampled time.Time
	idle    *time.Timer
}

// sessions finds sessions by their sid, and ends those that are abandoned.
type sessions struct {
	limit    int
	patience time.Duration

	mu   sync.Mutex
	byID map[string]*session
}

// add starts to track s, whose patience runs from now.
func (t *sessions) add(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if old := t.byID[s.id]; old != nil {
		t.end(old, "the server gave its id to a new session")
	}
	if len(t.byID) >= t.limit {
		oldest := slices.MinFunc(slices.Collect(maps.Values(t.byID)), func(a, b *session) int { return a.used.Compare(b.used) })
		t.end(oldest, "too many sessions were polling to record them all")
	}
	if t.byID == nil {
		t.byID = make(map[string]*session)
	}
	t.byID[s.id], s.table, s.used = s, t, time.Now()
	s.idle = time.AfterFunc(t.patience, func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if s.users == 0 {
			t.end(s, "the client stopped polling")
		}
	})
}

// use returns a session, or nil. It doesn't count as abandoned until its release.
func (t *sessions) use(id string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s != nil {
		s.users++
		s.used = time.Now()
	}
	return s
}

func (t *sessions) endAll() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byID {
		t.end(s, stopped)
	}
}

// end closes the recording of s, unless a WebSocket has taken it over. The caller holds t.mu.
func (t *sessions) end(s *session, reason string) {
	if t.forget(s) {
		s.recording.Close(reason)
	}
}

// forget reports whether s was still in the table. The caller holds t.mu.
func (t *sessions) forget(s *session) bool {
	if t.byID[s.id] != s {
		return false
	}
	delete(t.byID, s.id)
	s.idle.Stop()
	return true
}

func (s *session) release() {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	if s.users--; s.users == 0 && s.table.byID[s.id] == s {
		s.idle.Reset(s.table.patience)
	}
}

func (s *session) end(reason string) {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	s.table.end(s, reason)
}

// handOver leaves it to the caller to close the recording.
func (s *session) handOver() {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	s.table.forget(s)
}

// sampleDue is true once a second at most, as often as a WebSocket's ping is sampled.
func (s *session) sampleDue() bool {
	s.table.mu.Lock()
	defer s.table.mu.Unlock()
	due := time.Since(s.sampled) >= time.Second
	if due {
		s.sampled = time.Now()
	}
	return due
}
