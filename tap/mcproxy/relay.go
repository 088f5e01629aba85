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
)

// relay copies bytes between a client and the server.
type relay struct {
	client, server net.Conn
	// recording is nil for pings.
	recording *tap.Conn
	network   link.Conn

	ended  sync.Once
	reason string
}

// run sends first to the server and relays until both directions have ended.
// It returns what ended the connection.
func (r *relay) run(ctx context.Context, first []byte) string {
	up := pump{relay: r, dir: record.ToServer, from: r.client, to: r.server, sender: "client", receiver: "server"}
	down := pump{relay: r, dir: record.ToClient, from: r.server, to: r.client, sender: "server", receiver: "client"}
	// The handshake is recorded ahead of whatever the server may say unasked.
	up.record(first)
	var other sync.WaitGroup
	other.Go(func() { down.run(ctx, nil) })
	up.run(ctx, first)
	other.Wait()
	return r.reason
}

func (r *relay) end(reason string) { r.ended.Do(func() { r.reason = reason }) }

// fail gives the other direction a moment to finish.
func (r *relay) fail(peer string, err error) {
	r.end("lost the " + peer + ": " + tap.Cause(err).Error())
	deadline := time.Now().Add(grace + r.network.Lag())
	// These only fail on a socket that is closed already.
	_ = r.client.SetDeadline(deadline)
	_ = r.server.SetDeadline(deadline)
}

// pump is one direction of a relay.
type pump struct {
	*relay
	dir              record.Dir
	from, to         net.Conn
	sender, receiver string
	frames           framing.Boundaries
}

// chunk is the bytes of one read, or with an error the end of the reads.
type chunk struct {
	data []byte
	end  error
}

func (c chunk) clone() chunk { return chunk{bytes.Clone(c.data), c.end} }

// run forwards data, which is recorded already, and then each read as it comes.
func (p *pump) run(ctx context.Context, data []byte) {
	line := link.NewLine(ctx, p.network, p.dir, p.deliver, chunk.clone)
	buffer := make([]byte, readSize)
	for readErr := error(nil); ; {
		if len(data) > 0 && line.Push(chunk{data: data}, len(data)) != nil {
			break
		}
		if readErr != nil {
			_ = line.Push(chunk{end: readErr}, 0) // Drain returns the same error
			break
		}
		var n int
		n, readErr = p.from.Read(buffer)
		data = buffer[:n]
		if p.dir == record.ToServer {
			p.record(data)
		}
	}
	if line.Drain() != nil {
		discard(p.from)
	}
}

// deliver is the far end of the simulated link. The recording keeps the
// client's clock, so the server's bytes are stamped here.
func (p *pump) deliver(c chunk) error {
	switch {
	case c.end == nil:
		if p.dir == record.ToClient {
			p.record(c.data)
		}
		_, err := p.to.Write(c.data)
		if err != nil {
			p.fail(p.receiver, err)
		}
		return err
	case errors.Is(c.end, io.EOF):
		p.end("the " + p.sender + " closed the connection")
	default:
		p.fail(p.sender, c.end)
	}
	closeWrite(p.to)
	return nil
}

func (p *pump) record(data []byte) {
	if p.recording != nil {
		p.recording.Traffic(p.dir, data, p.frames.Scan(data))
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
