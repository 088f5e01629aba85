package demo

import (
	"bytes"
	"time"

	"ticktap/internal/app/demo/internal/harness"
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
	l := &virtualLink{Link: harness.Link{Sink: sink, Conditions: s.Link, Rate: tickRate, Batches: true}, threshold: -1}
	l.Tap = l.tap
	l.Open(record.Opening{Game: s.Game, Source: record.Proxy, Server: "demo:" + s.Name})
	if !s.Link.Perfect() {
		l.Ping(s.Link.Lag)
	}
	l.logIn(server, client)
	return l.Play(server, client, nil)
}

// virtualLink adds Minecraft's login and framing to the virtual clock.
type virtualLink struct {
	harness.Link
	threshold int
}

// logIn records the prelude, which takes no notice of the link's conditions.
func (l *virtualLink) logIn(server, client *peer) {
	const host, port = "127.0.0.1", 25565
	_, err := server.prelude(host, port)
	l.Keep(err)
	prelude, err := client.prelude(host, port)
	l.Keep(err)
	for _, packet := range prelude {
		l.tap(packet.Dir, packet.Data)
		if packet.StartsCompression {
			l.threshold = compressFrom
		}
	}
}

// tap records a packet, which it frames only to learn its size on the wire.
func (l *virtualLink) tap(dir record.Dir, data []byte) {
	packet, err := split(data)
	l.Keep(err)
	var frame bytes.Buffer
	l.Keep(packet.Pack(&frame, l.threshold))
	l.Now += packetTime
	l.Append(record.Record{Kind: record.Binary, Dir: dir, WireSize: frame.Len(), Data: data})
}
