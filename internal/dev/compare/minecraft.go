//go:build linux

package main

import (
	"bufio"
	"encoding/binary"
	"errors"
	"net"
	"path/filepath"

	"ticktap/internal/dev/crowd"
	"ticktap/replay/record"
)

const (
	// herd is the mobs whose moves make the traffic. Their ids fit a byte, so all moves have one size.
	herd = 120
	// perWrite is the most moves in one write, which is near a socket's buffer.
	perWrite = 5000
)

func (b *bench) minecraft() game {
	library := relay{"minecraft-protocol", 100_000, func(r *route) []string {
		return []string{"node", filepath.Join(b.peers, "relay.js"), r.address(), r.server.Addr().String()}
	}}
	return game{[]relay{socat(4_000_000), library, b.tap(4_000_000, "mc", "")}, joinCrowd(crowd.Crowd{Mobs: herd})}
}

// minecraftStream is both ends of a connection in play.
type minecraftStream struct {
	server net.Conn
	client *bufio.Reader
	script *crowd.Script
	// moves is a loop of framed packets, all of the same size, and next the place in it.
	moves      []byte
	size, next int
}

func frame(to []byte, packets ...[]byte) []byte {
	for _, p := range packets {
		to = append(binary.AppendUvarint(to, uint64(len(p))), p...)
	}
	return to
}

func skipFrames(r *bufio.Reader, count int) error {
	for range count {
		size, err := binary.ReadUvarint(r)
		if err == nil {
			_, err = r.Discard(int(size))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func joinCrowd(c crowd.Crowd) func(client, server net.Conn) (stream, error) {
	script, failure := c.Script()
	return func(client, server net.Conn) (stream, error) {
		if failure != nil {
			return nil, failure
		}
		s := &minecraftStream{server: server, client: bufio.NewReaderSize(client, 64<<10), script: script}
		for tick := 0; tick < crowd.Period || len(s.moves) < perWrite*s.size; tick++ {
			s.moves, s.size = frame(s.moves, script.At(tick)...), len(frame(nil, script.At(0)[0]))
		}
		fromClient := bufio.NewReader(server)
		for _, p := range script.Prelude {
			from, to := server, s.client
			if p.Dir == record.ToServer {
				from, to = client, fromClient
			}
			if _, err := from.Write(frame(nil, p.Data)); err != nil {
				return nil, err
			}
			if err := skipFrames(to, 1); err != nil {
				return nil, err
			}
		}
		return s, s.carry(script.Setup)
	}
}

// carry returns when the client has the packets.
func (s *minecraftStream) carry(packets [][]byte) error {
	received := make(chan error, 1)
	go func() { received <- s.receive(len(packets)) }()
	_, err := s.server.Write(frame(nil, packets...))
	return errors.Join(err, <-received)
}

func (s *minecraftStream) send(count int) error {
	for count > 0 {
		part := s.moves[s.next:min(len(s.moves), s.next+count*s.size)]
		if _, err := s.server.Write(part); err != nil {
			return err
		}
		count, s.next = count-len(part)/s.size, (s.next+len(part))%len(s.moves)
	}
	return nil
}

func (s *minecraftStream) receive(count int) error { return skipFrames(s.client, count) }
