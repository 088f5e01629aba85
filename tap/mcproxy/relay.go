package mcproxy

import (
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay/record"
	"ticktap/tap"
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

	ended  sync.Once
	reason string
}

// run sends first to the server and relays until both directions have ended.
// It returns what ended the connection.
func (r *relay) run(first []byte) string {
	up := pump{relay: r, dir: record.ToServer, from: r.client, to: r.server, sender: "client", receiver: "server"}
	down := pump{relay: r, dir: record.ToClient, from: r.server, to: r.client, sender: "server", receiver: "client"}
	// The handshake is recorded ahead of whatever the server may say unasked.
	up.record(first)
	var other sync.WaitGroup
	other.Go(func() { down.run(nil) })
	up.run(first)
	other.Wait()
	return r.reason
}

func (r *relay) end(reason string) { r.ended.Do(func() { r.reason = reason }) }

// fail gives the other direction a moment to finish.
func (r *relay) fail(peer string, err error) {
	r.end("lost the " + peer + ": " + tap.Cause(err).Error())
	deadline := time.Now().Add(grace)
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

// run forwards data, which is recorded already, and then each read as it comes.
func (p *pump) run(data []byte) {
	buffer := make([]byte, readSize)
	var readErr error
	for {
		if len(data) > 0 {
			if _, err := p.to.Write(data); err != nil {
				p.fail(p.receiver, err)
				discard(p.from)
				return
			}
		}
		if readErr != nil {
			break
		}
		var n int
		n, readErr = p.from.Read(buffer)
		data = buffer[:n]
		p.record(data)
	}
	if errors.Is(readErr, io.EOF) {
		p.end("the " + p.sender + " closed the connection")
	} else {
		p.fail(p.sender, readErr)
	}
	closeWrite(p.to)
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
