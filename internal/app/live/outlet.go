package live

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"
)

const (
	// maxWaiting is how many writes, each about a line, may wait for a slow reader.
	maxWaiting = 4096
	// lastLines is how long the exit waits for a reader to take what is left.
	lastLines = time.Second
)

// Outlets returns writers to standard output and error that neither block nor fail, so that
// whoever reads the log can't hurt the game. flush gives the reader a last moment before the exit.
func Outlets(stdout, stderr *os.File) (out, errs io.Writer, flush func()) {
	// A signal that is caught, unlike one that is ignored, acts as usual in the programs that we start.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	first := newOutlet(stderr)
	second := first // which keeps the lines of 2>&1 in their order
	if !sameFile(stdout, stderr) {
		second = newOutlet(stdout)
	}
	return second, first, func() {
		deadline := time.Now().Add(lastLines)
		first.flush(deadline)
		second.flush(deadline)
	}
}

func sameFile(a, b *os.File) bool {
	infoA, errA := a.Stat()
	infoB, errB := b.Stat()
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// outlet writes on a goroutine of its own. When too much waits, the oldest is dropped,
// because the last lines say how the run ended.
type outlet struct {
	to io.Writer

	mu      sync.Mutex
	waiting [][]byte
	dropped int
	// drained is closed when the goroutine ends, and is nil while there is none.
	drained chan struct{}
}

func newOutlet(to io.Writer) *outlet { return &outlet{to: to} }

func (o *outlet) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.waiting) == maxWaiting {
		o.waiting = o.waiting[1:]
		o.dropped++
	}
	o.waiting = append(o.waiting, bytes.Clone(p))
	if o.drained == nil {
		o.drained = make(chan struct{})
		go func() {
			for text, ok := o.next(); ok; text, ok = o.next() {
				_, _ = o.to.Write(text) // with the reader gone, there is nobody to tell
			}
		}()
	}
	return len(p), nil
}

func (o *outlet) next() (text []byte, ok bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.dropped > 0:
		text, o.dropped = fmt.Appendf(nil, "ticktap: warning: lines left out here, because they weren't read in time: %d\n", o.dropped), 0
	case len(o.waiting) > 0:
		text, o.waiting = o.waiting[0], o.waiting[1:]
	default:
		close(o.drained)
		o.drained = nil
		return nil, false
	}
	return text, true
}

func (o *outlet) flush(deadline time.Time) {
	o.mu.Lock()
	drained := o.drained
	o.mu.Unlock()
	if drained != nil {
		select {
		case <-drained:
		case <-time.After(time.Until(deadline)):
		}
	}
}
