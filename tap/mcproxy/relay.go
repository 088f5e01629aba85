package mcproxy

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
)

const (
	// readSize takes a burst in few system calls, and is small enough for hundreds of clients.
	readSize = 64 << 10
	// grace is the time that last words, such as the reason for a kick, have
	// to reach one peer after the other has failed.
	grace = 2 * time.Second
	// closeTimeout is how long one peer may take to follow the other's close. The
	// game gives up on a silent peer after as long.
	closeTimeout = 30 * time.Second

	stopped = "ticktap stopped"
)

// relay copies bytes between a client and the server.
type relay struct {
	client, server *peer
	// recording and session are nil for pings.
	recording *tap.Conn
	session   *session
	network   link.Conn
	// recorded follows the frames of each direction.
	recorded [2]framing.Boundaries

	// linger is how long one direction may outlast the other.
	linger time.Duration

	// stopping is closed when ticktap stops.
	stopping <-chan struct{}
	ended    sync.Once
	reason   string
}

// run sends first to the server and relays until both directions have ended.
// It returns what ended the connection.
func (r *relay) run(ctx context.Context, first []byte) string {
	up := pump{relay: r, dir: record.ToServer, from: r.client, to: r.server, sender: "client", receiver: "server"}
	down := pump{relay: r, dir: record.ToClient, from: r.server, to: r.client, sender: "server", receiver: "client"}
	// The handshake is recorded ahead of whatever the server may say unasked.
	r.record(record.ToServer, first)
	r.stopping = ctx.Done()
	done := make(chan struct{})
	go func() { down.run(ctx, nil); done <- struct{}{} }()
	go func() { up.run(ctx, first); done <- struct{}{} }()
	<-done
	defer time.AfterFunc(r.linger+r.network.Lag(), r.cut).Stop()
	<-done
	r.end(stopped) // a line that ctx breaks gives no reason
	return r.reason
}

// end keeps the first reason. Once ticktap is stopping, that is the cause of any failure.
func (r *relay) end(reason string) {
	select {
	case <-r.stopping:
		reason = stopped
	default:
	}
	r.ended.Do(func() { r.reason = reason })
}

func (r *relay) cut() {
	r.client.Close()
	r.server.Close()
}

// fail gives the other direction a moment to finish.
func (r *relay) fail(peer string, err error) {
	r.end("lost the " + peer + ": " + tap.Cause(err).Error())
	r.windDown()
}

func (r *relay) windDown() {
	deadline := time.Now().Add(grace + r.network.Lag())
	// These only fail on a socket that is closed already.
	_ = r.client.SetDeadline(deadline)
	_ = r.server.SetDeadline(deadline)
}

// pump is one direction of a relay.
type pump struct {
	*relay
	dir              record.Dir
	from, to         *peer
	sender, receiver string
}

// chunk is the bytes of one read, or with an error the end of the reads.
type chunk struct {
	data []byte
	end  error
	// seal is set on the read after which the server's side is encrypted.
	seal *seal
}

func (c chunk) clone() chunk { return chunk{bytes.Clone(c.data), c.end, c.seal} }

// run forwards data, which is recorded already, and then each read as it comes.
func (p *pump) run(ctx context.Context, data []byte) {
	line := link.NewLine(ctx, p.network, p.dir, p.deliver, chunk.clone)
	buffer := make([]byte, readSize)
	c := chunk{data: data}
	for readErr := error(nil); ; {
		if (len(c.data) > 0 || c.seal != nil) && line.Push(c, len(c.data)) != nil {
			break
		}
		if readErr != nil {
			_ = line.Push(chunk{end: readErr}, 0) // Drain returns the same error
			break
		}
		var n int
		n, readErr = p.from.Read(buffer)
		c = chunk{data: buffer[:n]}
		if p.dir == record.ToServer && p.session != nil {
			c = p.session.fromClient(c.data)
			p.record(p.dir, c.data)
			p.session.left.Store(readErr != nil)
		}
	}
	if line.Drain() != nil {
		discard(p.from.Conn)
	}
}

// deliver is the far end of the simulated link. The recording keeps the
// client's clock, so the server's bytes are stamped here.
func (p *pump) deliver(c chunk) error {
	sifted := p.dir == record.ToClient && p.session != nil
	if c.end == nil {
		var err error
		switch {
		case sifted:
			err = p.session.sieve.Write(c.data, p.session)
		case c.seal != nil:
			c.seal.apply(p.to, c.data)
		default:
			_, err = p.to.Write(c.data)
		}
		if err != nil {
			p.fail(p.receiver, err)
		}
		return err
	}
	if sifted && !errors.Is(c.end, net.ErrClosed) {
		p.session.serverEnded(c.end)
	}
	if errors.Is(c.end, io.EOF) {
		p.end("the " + p.sender + " closed the connection")
	} else {
		p.fail(p.sender, c.end)
	}
	closeWrite(p.to.Conn)
	return nil
}

func (r *relay) record(dir record.Dir, data []byte) {
	if r.recording != nil {
		r.recording.Traffic(dir, data, r.recorded[dir].Scan(data))
	}
}

// closeWrite passes on the end of one direction and leaves the other open.
func closeWrite(conn net.Conn) {
	if half, ok := conn.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite() // if the peer is gone, the other direction finds out
	} else {
		conn.Close()
	}
}
