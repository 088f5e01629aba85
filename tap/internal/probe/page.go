package probe

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/helper/hint"
)

const (
	// batchEvery is the fastest pace that is recorded, which is twice the script's.
	batchEvery = 50 * time.Millisecond
	// batchBurst is how far a page may be ahead of that pace: what piles up while the tap stalls for 20 s.
	batchBurst = 200 * batchEvery
	// settleBatches is how many batches set the clock before the first is recorded. A loading page holds them up.
	settleBatches = 5
	// pings is how many round trips to the page are measured.
	pings = 16
)

var errPace = errors.New("its batches come too fast")

// page is one that is reporting.
type page struct {
	// id is in the mark on its sockets. It is no secret.
	id, key string
	browser browser

	// These belong to the goroutine that reads its batches.
	clock   clock
	pace    pace
	waiting []frame
}

// pace limits the rate of batches. It is the time up to which the allowance is spent.
type pace struct{ spent time.Time }

func (p *pace) allows(now time.Time) bool {
	if p.spent.Before(now) {
		p.spent = now
	}
	if p.spent.Sub(now) >= batchBurst {
		return false
	}
	p.spent = p.spent.Add(batchEvery)
	return true
}

func (p *Probe) join(pg *page) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.pages) >= maxPages {
		return fmt.Errorf("refused frames from a page, because %d are reporting already", maxPages)
	}
	if pg.key != "" && slices.ContainsFunc(p.pages, func(other *page) bool { return other.key == pg.key }) {
		return hint.With(errors.New("refused frames from a copy of a page that is reporting already"), "reload it, past any service worker's cache")
	}
	p.pages = append(p.pages, pg)
	return nil
}

func (p *Probe) leave(pg *page) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.pages = slices.DeleteFunc(p.pages, func(other *page) bool { return other == pg })
}

// listen records the frames of a page that has been admitted.
func (p *Probe) listen(w http.ResponseWriter, r *http.Request) {
	pg := &page{id: r.URL.Query().Get("page"), key: r.URL.Query().Get("key"), browser: browserOf(r)}
	if err := p.join(pg); err != nil {
		p.warn(err)
		http.Error(w, err.Error(), http.StatusForbidden)
		return
	}
	defer p.leave(pg)
	upgrader := websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }} // admit has checked it
	ws, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	defer ws.Close()
	defer context.AfterFunc(r.Context(), func() { ws.Close() })()
	// Any other error means that the page has gone.
	if err := p.read(pg, ws); errors.Is(err, errBatch) || errors.Is(err, errPace) {
		p.warn(fmt.Errorf("stopped taking a page's frames: %w", err))
	}
	p.record(pg)
}

// read records batches until there is an error.
func (p *Probe) read(pg *page, ws *websocket.Conn) error {
	ws.SetReadLimit(maxBatch)
	var pinged time.Time
	ws.SetPongHandler(func(string) error {
		if !pinged.IsZero() {
			pg.clock.addRoundTrip(time.Since(pinged))
		}
		pinged = time.Time{}
		return nil
	})
	for n := 1; ; n++ {
		_, data, err := ws.ReadMessage()
		arrived := time.Now()
		switch {
		case errors.Is(err, websocket.ErrReadLimit):
			return errBatch
		case err != nil:
			return err
		case !pg.pace.allows(arrived):
			return errPace
		}
		b, err := parseBatch(data)
		if err != nil {
			return err
		}
		pg.clock.addBatch(b.sent, arrived)
		if pg.waiting = append(pg.waiting, b.frames...); n >= settleBatches {
			p.record(pg)
		}
		if n <= pings && pinged.IsZero() {
			pinged = time.Now()
			_ = ws.WriteControl(websocket.PingMessage, nil, pinged.Add(time.Second)) // the next read fails too
		}
	}
}

func (p *Probe) record(pg *page) {
	if len(pg.waiting) == 0 {
		return
	}
	if s := p.socketOf(pg); s != nil {
		for _, f := range pg.waiting {
			if at := pg.clock.frameTime(f.at); !at.Before(s.opened) {
				s.recording.Seen(at, f.seen)
			}
		}
	}
	pg.waiting = nil
}
