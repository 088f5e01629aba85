// Package probe lets a web page report what it draws. It adds a script to the
// pages that pass through a proxy, and records the frames that come back.
package probe

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	_ "embed"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"ticktap/internal/helper/hint"
)

const (
	prefix     = "/.ticktap/"
	scriptPath = prefix + "probe.js"
	framesPath = prefix + "frames"

	// maxPages bounds the pages that report at once.
	maxPages = 32
	// maxWarnings bounds the different warnings that are remembered, and so given.
	maxWarnings = 64
)

//go:embed probe.js
var script []byte

// Probe serves the pages of one proxy. It is safe for concurrent use.
type Probe struct {
	origins []string
	notify  func(error)
	// secret signs the keys of pages, and never leaves the process.
	secret string

	mu      sync.Mutex
	pages   []*page
	sockets []*socket
	warned  []string
}

// New returns a probe. Pages that don't pass through the proxy may report if
// they are from one of origins. notify is told once of each kind of trouble.
func New(origins []string, notify func(error)) *Probe {
	return &Probe{origins: origins, notify: notify, secret: rand.Text()}
}

// Owns reports whether r is the probe's own, and must not reach the game's server. A nil Probe owns nothing.
func (p *Probe) Owns(r *http.Request) bool { return p != nil && strings.HasPrefix(r.URL.Path, prefix) }

// ServeHTTP answers a request that the probe owns. Reports end with the request's context.
func (p *Probe) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch r.URL.Path {
	case scriptPath:
		w.Header().Set("Content-Type", "text/javascript; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		// Any page may load it, even an isolated one, because it holds no secret.
		w.Header().Set("Cross-Origin-Resource-Policy", "cross-origin")
		_, _ = w.Write(script) // a page that has left needs no answer
	case framesPath:
		if err := p.admit(r); err != nil {
			p.warn(err)
			http.Error(w, "this page may not report to ticktap", http.StatusForbidden)
			return
		}
		p.listen(w, r)
	default:
		http.NotFound(w, r)
	}
}

// key is what a page shows to report. It holds only for the page's origin and this run.
func (p *Probe) key(origin, nonce string) string {
	mac := hmac.New(sha256.New, []byte(p.secret))
	mac.Write([]byte(nonce + " " + strings.ToLower(origin)))
	return nonce + "." + hex.EncodeToString(mac.Sum(nil)[:16])
}

func (p *Probe) admit(r *http.Request) error {
	origin, key := r.Header.Get("Origin"), r.URL.Query().Get("key")
	nonce, _, _ := strings.Cut(key, ".")
	switch {
	case slices.Contains(p.origins, origin), hmac.Equal([]byte(key), []byte(p.key(origin, nonce))):
		return nil
	case key != "":
		return hint.With(errors.New("refused frames from a page whose key is not from this run, or not its own"), "reload the page")
	}
	return hint.With(fmt.Errorf("refused frames from a page of %.100q", origin), "if that is your game, name it with --probe-origin")
}

func (p *Probe) warn(err error) {
	p.mu.Lock()
	isNew := len(p.warned) < maxWarnings && !slices.Contains(p.warned, err.Error())
	if isNew {
		p.warned = append(p.warned, err.Error())
	}
	p.mu.Unlock()
	if isNew {
		p.notify(err)
	}
}
