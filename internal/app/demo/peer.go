package demo

import (
	"cmp"
	"fmt"
	"time"

	"ticktap/decode/minecraft"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// compressFrom is lower than vanilla's 256 bytes, which no packet of a scene would reach.
	compressFrom = 48
	// clientPhase puts the client's ticks midway between the server's, so that
	// a busy machine seldom moves a packet into another tick.
	clientPhase = tickLength / 2
)

// role is the server or the client, which deals in events.
type role interface {
	// Ticking reports whether the role wants runTick called every 50 ms.
	Ticking() bool
	runTick() error
	receive(event.Event)
	// Finished reports whether the role wants to hang up.
	Finished() bool
}

// peer turns a role's events into packets and back, for the harness.
type peer struct {
	role
	// dir is the way that the peer's own packets travel.
	dir record.Dir
	// phase is the wait before the first tick.
	phase time.Duration
	// gameTime is the last that the peer has heard.
	gameTime time.Duration
	encoder  *mcencode.Encoder
	decoder  *minecraft.Decoder
	outbox   [][]byte
	err      error
}

// newPeer returns the scene's server for [record.ToClient], and otherwise its client.
func (s Scene) newPeer(dir record.Dir) (*peer, error) {
	v, err := s.version()
	if err != nil {
		return nil, err
	}
	p := &peer{
		dir:     dir,
		encoder: mcencode.New(v),
		decoder: minecraft.New(record.Opening{Game: s.Game, Source: record.Proxy}),
	}
	if dir == record.ToClient {
		p.role = newServer(s, v, p.send)
	} else {
		p.role, p.phase = &client{scene: s, version: v, send: p.send}, clientPhase
	}
	return p, nil
}

// prelude returns the packets that lead to play. Both peers know them in
// Tick, so the decoder reads this copy.
func (p *peer) prelude(host string, port uint16) ([]mcencode.Packet, error) {
	packets, err := p.encoder.Prelude(mcencode.Greeting{Login: localPlayer(), Host: host, Port: port, Threshold: compressFrom})
	for _, packet := range packets {
		p.decode(packet.Dir, packet.Data)
	}
	return packets, err
}

func (p *peer) send(e event.Event) {
	data, err := p.encoder.Encode(p.dir, e)
	if err != nil {
		p.fail(err)
		return
	}
	p.outbox = append(p.outbox, data)
}

func (p *peer) decode(dir record.Dir, data []byte) {
	p.decoder.Decode(&record.Record{Kind: record.Binary, Dir: dir, Data: data}, 0, func(packet *event.Packet) {
		for _, e := range packet.Events {
			if trouble, ok := e.(*event.Trouble); ok {
				p.fail(fmt.Errorf("%s: %s", trouble.What, trouble.Detail))
			}
			if now, ok := e.(*event.GameTime); ok {
				p.gameTime = time.Duration(now.Ticks) * tickLength
			}
			p.receive(e)
		}
	})
}

// FirstTick goes back by the game time, so that a client keeps its phase however late it joins.
func (p *peer) FirstTick() time.Duration { return p.phase - p.gameTime }

// Hear takes a packet from the other peer and returns the answers.
func (p *peer) Hear(data []byte) ([][]byte, error) {
	p.decode(opposite(p.dir), data)
	return p.drain()
}

// Tick runs a tick and returns its packets.
func (p *peer) Tick() ([][]byte, error) {
	p.fail(p.runTick())
	return p.drain()
}

func (p *peer) drain() ([][]byte, error) {
	packets := p.outbox
	p.outbox = nil
	return packets, p.err
}

// fail keeps the first error.
func (p *peer) fail(err error) { p.err = cmp.Or(p.err, err) }

func opposite(dir record.Dir) record.Dir { return record.ToServer - dir }
