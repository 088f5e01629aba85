package wsproxy

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/internal/helper/credential"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

const (
	// closeTimeout is how long one side may take to follow the other's close, as in npm ws.
	closeTimeout = 30 * time.Second
	// dismissTimeout keeps a peer that doesn't read from holding up our exit.
	dismissTimeout = time.Second

	stopped = "ticktap stopped"
)

// piece is what travels over the simulated link.
type piece struct {
	op   op
	data []byte
	// waited says that the link held it, so that no reader is about to flush it.
	waited bool
}

func (p piece) keep() piece { return piece{p.op, bytes.Clone(p.data), true} }

// relay carries and records one WebSocket.
type relay struct {
	server    *upstream
	link      *link.Link
	network   link.Conn
	recording *tap.Conn
	// polled is the Engine.IO session that this socket offers to take over, or nil.
	polled *session
	// skipped counts the large message under way in each direction.
	skipped [2]int64

	// lost is the first peer that couldn't be written to.
	lost   atomic.Pointer[lostPeer]
	ending sync.Once
	reason string
}

// lostPeer is the author of a direction, and the error of a write to it.
type lostPeer struct {
	dir record.Dir
	err error
}

func newRelay(server *upstream, recorder *tap.Recorder, simulated *link.Link) *relay {
	return &relay{server: server, link: simulated, network: simulated.Connect(), recording: transcribe(recorder, server.opening)}
}

// proxy relays until both sides have ended, or ctx has. One side may outlast the other by linger.
func (r *relay) proxy(ctx context.Context, client *peer, linger time.Duration) {
	server := &r.server.peer
	server.socket.beforeRead, client.socket.beforeRead = client.socket.flush, server.socket.flush
	cut := func() {
		client.socket.Close()
		r.server.tcp.Close()
	}
	// A dead peer's reader may be waiting for the other to read, so a failed write counts as an end too.
	failing, fail := context.WithCancel(ctx)
	defer fail()
	lose := func(dir record.Dir) func(error) {
		return func(err error) {
			r.lost.CompareAndSwap(nil, &lostPeer{dir, err})
			fail()
		}
	}
	server.socket.broke, client.socket.broke = lose(record.ToClient), lose(record.ToServer)
	defer r.attend(ctx, cut, client, server)()

	toClient, toServer := r.line(ctx, record.ToClient, client.deliver), r.line(ctx, record.ToServer, server.deliver)
	pump := func(dir record.Dir, from, to *peer, push func(op, []byte), line *link.Line[piece]) {
		from.read(push, func(err error) { r.noteEnd(dir, err) })
		_ = line.Drain() // only ctx breaks a line
		to.socket.flush()
		fail()
	}
	var pumps sync.WaitGroup
	pumps.Go(func() { pump(record.ToClient, server, client, r.sender(record.ToClient, toClient), toClient) })
	pumps.Go(func() { pump(record.ToServer, client, server, r.sender(record.ToServer, toServer), toServer) })
	<-failing.Done()
	defer time.AfterFunc(linger+r.network.Lag(), cut).Stop()
	pumps.Wait()
}

func (p *peer) deliver(m piece) {
	p.write(m.op, m.data)
	if m.waited {
		p.socket.flush()
	}
}

// line and sender are the two ends of a direction. The recording keeps the
// client's clock, so both directions are stamped at the client's end.
func (r *relay) line(ctx context.Context, dir record.Dir, deliver func(piece)) *link.Line[piece] {
	return link.NewLine(ctx, r.network, dir, func(m piece) error {
		if dir == record.ToClient {
			r.record(dir, m.op, m.data)
		}
		deliver(m)
		return nil
	}, piece.keep)
}

func (r *relay) sender(dir record.Dir, line *link.Line[piece]) func(op, []byte) {
	return func(kind op, data []byte) {
		if dir == record.ToServer {
			r.record(dir, kind, data)
		}
		_ = line.Push(piece{op: kind, data: data}, len(data)) // only ctx breaks a line, and it cuts the sockets too
	}
}

func (r *relay) record(dir record.Dir, kind op, data []byte) {
	switch kind {
	case opText:
		r.recording.Message(record.Text, dir, data)
		if dir == record.ToServer && r.polled != nil && string(data) == upgradePacket {
			r.polled.handOver()
			r.polled = nil
		}
	case opBinary:
		r.recording.Message(record.Binary, dir, data)
	case opPart:
		r.skipped[dir] += int64(len(data))
	case opEnd, opClose, opDrop:
		if r.skipped[dir] > 0 {
			r.recording.Skip(dir, record.Loss{Bytes: r.skipped[dir], Reason: fmt.Sprintf("a message was %s of %d MiB", record.OverLimit, maxMessage>>20)})
			r.skipped[dir] = 0
		}
	}
}

// author names the side that writes in a direction.
func author(dir record.Dir) string {
	return [...]string{record.ToClient: "the server", record.ToServer: "the client"}[dir]
}

// noteEnd keeps the first reason for which a direction ended.
func (r *relay) noteEnd(dir record.Dir, err error) {
	if lost := r.lost.Load(); lost != nil {
		// That came first, but the peer's own close frame says more.
		if _, framed := closeFrame(err); !framed || dir != lost.dir {
			dir, err = lost.dir, lost.err
		}
	}
	who := author(dir)
	r.ending.Do(func() {
		switch closed, framed := closeFrame(err); {
		case framed && closed.Text != "":
			r.reason = fmt.Sprintf("%s closed with code %d: %s", who, closed.Code, credential.Text(closed.Text))
		case framed:
			r.reason = fmt.Sprintf("%s closed with code %d", who, closed.Code)
		case websocket.IsCloseError(err, websocket.CloseAbnormalClosure):
			r.reason = fmt.Sprintf("%s dropped the connection: %v", who, io.ErrUnexpectedEOF)
		default:
			r.reason = fmt.Sprintf("%s dropped the connection: %v", who, tap.Cause(err))
		}
	})
}

// attend samples the ping, and when ctx ends it dismisses the peers and calls
// cut. The function that it returns ends the connection and its recording.
func (r *relay) attend(ctx context.Context, cut func(), peers ...*peer) (finish func()) {
	watch, stopWatching := context.WithCancel(ctx)
	var watching sync.WaitGroup
	watching.Go(func() {
		tap.WatchRoundTrip(watch, r.server.tcp, r.server.connect, func(d time.Duration) { r.recording.RoundTrip(r.link.Ping(d)) })
		r.ending.Do(func() { r.reason = stopped })
		defer cut()
		defer time.AfterFunc(dismissTimeout, cut).Stop()
		var leaving sync.WaitGroup
		defer leaving.Wait()
		for _, p := range peers {
			if ctx.Err() != nil {
				leaving.Go(p.dismiss)
			} else {
				leaving.Go(p.socket.flush) // gorilla's answer to a protocol error may be waiting
			}
		}
	})
	return func() {
		stopWatching()
		watching.Wait()
		if r.polled == nil { // after a failed upgrade, polling goes on
			r.recording.Close(r.reason)
		}
	}
}
