package demo

import (
	"bytes"
	"time"

	"ticktap/replay/record"
)

// packetTime is how long a packet takes on the virtual clock: about what it does on loopback.
const packetTime = 10 * time.Microsecond

// Record plays the scene at once, on a virtual clock and with no sockets, and
// appends the records that a tap would. They are the same every time.
func (s Scene) Record(sink record.Sink) error {
	if s.Game == record.WebSocket {
		return s.stream.Record(sink, "ws://demo/"+s.Name, s.Length, s.Link)
	}
	server, err := s.newPeer(record.ToClient)
	if err != nil {
		return err
	}
	client, err := s.newPeer(record.ToServer)
	if err != nil {
		return err
	}
	link := virtualLink{sink: sink, threshold: -1}
	link.peers[server.dir], link.peers[client.dir] = server, client

	opening := record.Opening{Game: s.Game, Source: record.Proxy, Server: "demo:" + s.Name}
	if err := link.append(record.Record{Kind: record.Open, Data: record.Marshal(opening)}); err != nil {
		return err
	}
	if err := link.logIn(); err != nil {
		return err
	}
	for start := link.now; server.ticking() || client.ticking(); start += tickLength {
		for _, p := range []*peer{server, client} {
			if err := link.tick(p, start+p.phase); err != nil {
				return err
			}
		}
	}
	return link.append(record.Record{Kind: record.Close})
}

// virtualLink joins two peers and records what passes.
type virtualLink struct {
	sink record.Sink
	// peers are indexed by the direction in which they send.
	peers     [2]*peer
	now       time.Duration
	threshold int
}

func (l *virtualLink) logIn() error {
	const host, port = "127.0.0.1", 25565
	if _, err := l.peers[record.ToClient].prelude(host, port); err != nil {
		return err
	}
	prelude, err := l.peers[record.ToServer].prelude(host, port)
	if err != nil {
		return err
	}
	for _, packet := range prelude {
		if err := l.tap(packet.Dir, packet.Data); err != nil {
			return err
		}
		if packet.StartsCompression {
			l.threshold = compressFrom
		}
	}
	return nil
}

func (l *virtualLink) tick(p *peer, at time.Duration) error {
	if !p.ticking() {
		return nil
	}
	l.now = max(l.now, at)
	packets, err := p.advance()
	if err != nil {
		return err
	}
	return l.carry(p.dir, packets)
}

// carry delivers packets, and then the answers to them.
func (l *virtualLink) carry(dir record.Dir, packets [][]byte) error {
	var answers [][]byte
	for _, data := range packets {
		if err := l.tap(dir, data); err != nil {
			return err
		}
		more, err := l.peers[opposite(dir)].hear(data)
		if err != nil {
			return err
		}
		answers = append(answers, more...)
	}
	if len(answers) == 0 {
		return nil
	}
	return l.carry(opposite(dir), answers)
}

// tap records a packet, which it frames only to learn its size on the wire.
func (l *virtualLink) tap(dir record.Dir, data []byte) error {
	packet, err := split(data)
	if err != nil {
		return err
	}
	var frame bytes.Buffer
	if err := packet.Pack(&frame, l.threshold); err != nil {
		return err
	}
	l.now += packetTime
	return l.append(record.Record{Kind: record.Binary, Dir: dir, WireSize: frame.Len(), Data: data})
}

func (l *virtualLink) append(r record.Record) error {
	r.Time, r.Conn = l.now, 1
	return l.sink.Append(r)
}
