package probe

import (
	"errors"
	"net"
	"net/http"
	"slices"
	"strings"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/tap"
)

// markKey is the query key that the script adds to the game's sockets.
const markKey = "ticktap-page="

// browser tells clients apart, but not the tabs of one.
type browser struct{ host, agent string }

func browserOf(r *http.Request) browser {
	host, _, _ := net.SplitHostPort(r.RemoteAddr) // net/http wrote it
	return browser{host, r.UserAgent()}
}

// socket is a connection of the game that a page's frames may belong to.
type socket struct {
	// page is empty if the script couldn't mark it: it polls, or a worker opened it.
	page      string
	browser   browser
	opened    time.Time
	recording *tap.Conn
}

// Unmark takes the script's mark out of a request, and returns the id of its page, if any.
// It does so even with no probe, because a page may outlive the run that gave it one.
func Unmark(r *http.Request) (page string) {
	pairs := slices.DeleteFunc(strings.Split(r.URL.RawQuery, "&"), func(pair string) bool {
		id, isMark := strings.CutPrefix(pair, markKey)
		if isMark {
			page = id
		}
		return isMark
	})
	r.URL.RawQuery = strings.Join(pairs, "&")
	return page
}

// Offer lets a page record its frames on the connection that r opened, until
// that closes. page is what [Unmark] returned. A nil Probe does nothing.
func (p *Probe) Offer(r *http.Request, page string, recording *tap.Conn) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sockets = slices.DeleteFunc(p.sockets, func(s *socket) bool { _, open := s.recording.Received(); return !open })
	if i := slices.IndexFunc(p.sockets, func(s *socket) bool { return s.recording == recording }); i >= 0 {
		p.sockets[i].page = page // polling has upgraded
		return
	}
	p.sockets = append(p.sockets, &socket{page, browserOf(r), time.Now(), recording})
}

// socketOf returns the page's connection that has got the most from the server, or nil. The others are lobbies and chats.
func (p *Probe) socketOf(pg *page) *socket {
	start := pg.clock.start()
	p.mu.Lock()
	hasTwin := slices.ContainsFunc(p.pages, func(other *page) bool { return other != pg && other.browser == pg.browser })
	var best *socket
	most, unsure := int64(-1), false
	for _, s := range p.sockets {
		received, open := s.recording.Received()
		marked := s.page != "" && s.page == pg.id
		likely := s.page == "" && s.browser == pg.browser && s.opened.After(start)
		unsure = unsure || open && likely
		if isOwn := marked || likely && !hasTwin; open && isOwn && received > most {
			best, most = s, received
		}
	}
	p.mu.Unlock()
	if best == nil && unsure {
		p.warn(hint.With(errors.New("can't tell which page a connection belongs to, so its frames are not recorded"),
			"the game polls, or connects from a worker: keep one page of it open in each browser"))
	}
	return best
}
