package wsproxy

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
)

const (
	// maxSeat bounds a matchmaking reply that is held for rewriting. With a room's metadata it is a few kilobytes.
	maxSeat = 1 << 20
	// maxProcesses bounds the addresses kept for a server whose processes come and go.
	maxProcesses = 1024
)

// isMatchmaking reports whether r asks a Colyseus server for a seat.
func isMatchmaking(r *http.Request) bool {
	return r.Method == http.MethodPost && strings.Contains(r.URL.Path, "/matchmake/")
}

// passMatchmaking takes publicAddress out of the reply. Without it, the client
// opens its socket where it asked for the seat, which is the proxy.
func (s *server) passMatchmaking(w http.ResponseWriter, r *http.Request) {
	r = r.Clone(r.Context())
	r.Header.Set("Accept-Encoding", "identity")
	s.passHTTP(w, r, func(response *http.Response) {
		body, whole := peek(&response.Body, maxSeat)
		body, err := inflate(body, maxSeat)
		if !whole || err != nil {
			return
		}
		rest, id, public := cutPublicAddress(body)
		if public == "" {
			return
		}
		base, err := parseURL(s.Target.Scheme + "://" + public)
		if err != nil {
			s.notify(hint.With(fmt.Errorf("can't follow the publicAddress %q: %w", credential.URL(public), err),
				"write it as a host with an optional port and path, and no scheme"))
			return
		}
		if !namesProxy(base, r) {
			s.processes.remember(process{id, base})
		}
		response.Body.Close()
		response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(rest)), int64(len(rest))
		response.Header.Set("Content-Length", strconv.Itoa(len(rest)))
		response.Header.Del("Content-Encoding")
		response.Header.Del("Etag")
	})
}

// cutPublicAddress returns a seat without its address, which is empty if it
// has none. Up to Colyseus 0.16 the address is under "room".
func cutPublicAddress(seat []byte) (rest []byte, processID, public string) {
	var top, room map[string]json.RawMessage
	if json.Unmarshal(seat, &top) != nil {
		return nil, "", ""
	}
	nested := top["processId"] == nil
	if !nested {
		room = top
	} else if json.Unmarshal(top["room"], &room) != nil {
		return nil, "", ""
	}
	if json.Unmarshal(room["processId"], &processID) != nil || json.Unmarshal(room["publicAddress"], &public) != nil {
		return nil, "", ""
	}
	delete(room, "publicAddress")
	// What has just been parsed can be written.
	if nested {
		top["room"], _ = json.Marshal(room)
	}
	rest, _ = json.Marshal(top)
	return rest, processID, public
}

// namesProxy reports whether u is the proxy that got r, which must not dial itself.
func namesProxy(u *url.URL, r *http.Request) bool {
	if strings.EqualFold(u.Host, r.Host) {
		return true
	}
	local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
	if !ok || portOf(u) != strconv.Itoa(local.Port) {
		return false
	}
	ip := net.ParseIP(u.Hostname())
	loopback := strings.EqualFold(u.Hostname(), "localhost") || ip.IsLoopback()
	return loopback || ip.IsUnspecified() || ip.Equal(local.IP)
}

// process is one process of a Colyseus server, and the URL under which its rooms are.
type process struct {
	id   string
	base *url.URL
}

// processes holds those that matchmaking has named, the latest last.
type processes struct {
	mu    sync.Mutex
	known []process
}

func (p *processes) remember(named process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.known = append(slices.DeleteFunc(p.known, func(old process) bool { return old.id == named.id }), named)
	if len(p.known) > maxProcesses {
		p.known = slices.Delete(p.known, 0, 1)
	}
}

// roomURL is where a client that asks for …/PROCESS/ROOM would have gone without the proxy.
func (p *processes) roomURL(asked *url.URL) (*url.URL, bool) {
	dir, room := path.Split(asked.Path)
	id := path.Base(dir)
	p.mu.Lock()
	defer p.mu.Unlock()
	i := slices.IndexFunc(p.known, func(known process) bool { return known.id == id })
	if i < 0 {
		return nil, false
	}
	base := p.known[i].base
	return &url.URL{Scheme: base.Scheme, Host: base.Host, Path: path.Join("/", base.Path, id, room), RawQuery: asked.RawQuery}, true
}
