package pcap

import (
	"fmt"
	"net/netip"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/prose"
	"ticktap/replay/record"
)

// patience is how long bytes may stay missing once their receiver has
// acknowledged them. They won't be sent again, so only the capture's own
// disorder, as between two interfaces, can still bring them.
const patience = time.Second

// The reasons for a gap.
const (
	reasonMissed  = "the capture missed some TCP segments"
	reasonSnapped = "the capture's snap length cut some frames short"
)

// half is one direction of a connection.
type half struct {
	reorderer
	deliver func([]byte) error
	// started is false only for a server that no early segment told of.
	started bool
	start   sequence
	sent    sequence // past the last byte known to have been sent
	fin     bool     // sent is final

	// overdue is an acknowledgement of bytes that hadn't been seen at overdueAt.
	overdue   sequence
	overdueAt time.Duration
	waiting   bool
}

func (h *half) begin(seq sequence) {
	h.started, h.start, h.next, h.sent = true, seq, seq, seq
}

// reach notes that the bytes before seq were sent.
func (h *half) reach(seq sequence) {
	if !h.fin && seq.since(h.sent) > 0 && seq.since(h.next) <= maxWindow {
		h.sent = seq
	}
}

func (h *half) ended() bool { return h.fin && h.next.since(h.sent) >= 0 }

// stream splits a connection's bytes into messages.
type stream interface {
	Write(at time.Duration, dir record.Dir, data []byte) error
	// Lose follows missing bytes, and Flush the last.
	Lose(dir record.Dir)
	Flush(at time.Duration) error
}

// connection turns the segments of a game connection into records.
type connection struct {
	id     int
	client netip.AddrPort
	sink   record.Sink
	stream stream
	halves [2]half // by direction
	now    time.Duration

	closing string // the reason, once a side has sent its FIN
	closed  bool
	lost    int64
	lostWhy string
}

func newConnection(id int, at time.Duration, client netip.AddrPort, stream stream, sink record.Sink) *connection {
	c := &connection{id: id, client: client, sink: sink, stream: stream, now: at}
	for dir := range c.halves {
		c.halves[dir].deliver = func(data []byte) error { return c.stream.Write(c.now, record.Dir(dir), data) }
	}
	return c
}

// resume starts a connection that was under way when the capture began.
func resume(id int, at time.Duration, ends pair, from resumption, sink record.Sink) (*connection, error) {
	c := newConnection(id, at, from.client, framing.ResumeStream(id, sink, from.protocol, from.compressed), sink)
	for dir, first := range from.first {
		if first.seen {
			c.halves[dir].begin(first.seq)
		}
	}
	server := ends.low
	if server == from.client {
		server = ends.high
	}
	opening := record.Opening{
		Game: record.Minecraft, Source: record.Pcap, Server: server.String(), Client: from.client.String(),
		Protocol: from.protocol, MidConnection: true,
	}
	return c, sink.Append(record.Record{Time: at, Conn: id, Kind: record.Open, Data: record.Marshal(opening)})
}

// open starts the connection whose handshake ends in s, and replays the flow so far.
func open(id int, at time.Duration, flow *candidate, s segment, sink record.Sink) (*connection, error) {
	client, server := s.from, s.to
	if client != flow.client {
		client, server = server, client
	}
	var messages stream = framing.NewStream(id, sink)
	opening := record.Opening{Game: record.Minecraft, Source: record.Pcap}
	if flow.verdict == webSocket {
		messages, opening = newWebSocketStream(id, sink, flow.upgrade), flow.upgrade.opening
	}
	opening.Server, opening.Client = server.String(), client.String()
	c := newConnection(id, at, client, messages, sink)
	c.halves[record.ToServer].begin(flow.start(client))
	if s.acks {
		c.halves[record.ToClient].begin(flow.start(server))
	}
	if err := sink.Append(record.Record{Time: at, Conn: id, Kind: record.Open, Data: record.Marshal(opening)}); err != nil {
		return nil, err
	}
	// The client's segments go first, as the server's are answers to them.
	for _, sender := range []netip.AddrPort{client, server} {
		for _, early := range flow.early {
			if early.from != sender {
				continue
			}
			if err := c.add(at, early); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (c *connection) direction(s segment) record.Dir {
	if s.from == c.client {
		return record.ToServer
	}
	return record.ToClient
}

// supersededBy reports whether s starts a new connection between the same ports.
func (c *connection) supersededBy(s segment) bool {
	h := &c.halves[c.direction(s)]
	if !h.started || s.seq == h.start {
		return false
	}
	if s.syn || !c.closed {
		return s.syn
	}
	return classify(s.data, false) == game || isRequest(s.data)
}

func (c *connection) add(at time.Duration, s segment) error {
	if c.closed {
		return nil
	}
	c.now = at
	dir := c.direction(s)
	sender := [...]string{record.ToClient: "server", record.ToServer: "client"}[dir]
	if s.rst {
		if c.closing == "" {
			c.closing = "the " + sender + " reset the connection"
		}
		return c.finish(at)
	}
	if err := c.receive(dir, s); err != nil {
		return err
	}
	if c.halves[dir].fin && c.closing == "" {
		c.closing = "the " + sender + " closed the connection"
	}
	if s.acks {
		if err := c.acknowledge(1-dir, s.ack); err != nil {
			return err
		}
	}
	if c.halves[record.ToClient].ended() && c.halves[record.ToServer].ended() {
		return c.finish(at)
	}
	return nil
}

func (c *connection) receive(dir record.Dir, s segment) error {
	h := &c.halves[dir]
	if !h.started {
		h.begin(s.seq)
	}
	// An empty segment's number may count a FIN that the capture missed.
	if s.end() != s.seq || s.fin {
		h.reach(s.end())
	}
	if s.fin && s.end() == h.sent {
		h.fin = true
	}
	if err := h.add(s.seq, s.data, h.deliver); err != nil {
		return err
	}
	if s.snapped > 0 && s.seq.since(h.next) <= 0 {
		if err := c.giveUp(dir, s.end(), reasonSnapped); err != nil {
			return err
		}
	}
	if h.full() {
		return c.giveUp(dir, h.held[len(h.held)-1].seq, reasonMissed)
	}
	return nil
}

// acknowledge notes that the bytes of dir before ack reached their receiver.
func (c *connection) acknowledge(dir record.Dir, ack sequence) error {
	h := &c.halves[dir]
	if !h.started {
		h.begin(ack)
	}
	if ack.since(h.sent) > 1 { // one more may be a FIN
		h.reach(ack)
	}
	if ack.since(h.sent) > 0 {
		ack = h.sent
	}
	switch {
	case !h.waiting || h.overdue.since(h.next) <= 0:
		h.waiting, h.overdue, h.overdueAt = ack.since(h.next) > 0, ack, c.now
	case c.now-h.overdueAt >= patience:
		return c.giveUp(dir, h.overdue, reasonMissed)
	}
	return nil
}

// giveUp writes a gap for each run of bytes still missing before limit.
func (c *connection) giveUp(dir record.Dir, limit sequence, reason string) error {
	h := &c.halves[dir]
	for n := h.hole(limit); n > 0; n = h.hole(limit) {
		if c.lost == 0 {
			c.lostWhy = reason
		}
		c.lost += int64(n)
		loss := record.Marshal(record.Loss{Bytes: int64(n), Reason: reason})
		if err := c.sink.Append(record.Record{Time: c.now, Conn: c.id, Kind: record.Gap, Dir: dir, Data: loss}); err != nil {
			return err
		}
		c.stream.Lose(dir)
		if err := h.skip(n, h.deliver); err != nil {
			return err
		}
	}
	return nil
}

// finish writes what is still held back, and a close if the connection ended.
func (c *connection) finish(at time.Duration) error {
	if c.closed {
		return nil
	}
	c.now, c.closed = at, true
	for _, dir := range []record.Dir{record.ToServer, record.ToClient} {
		if err := c.giveUp(dir, c.halves[dir].sent, reasonMissed); err != nil {
			return err
		}
	}
	if err := c.stream.Flush(at); err != nil {
		return err
	}
	// A long capture keeps its closed connections, but needn't keep their buffers.
	c.stream, c.halves[record.ToClient].held, c.halves[record.ToServer].held = nil, nil, nil
	if c.closing == "" {
		return nil
	}
	return c.sink.Append(record.Record{Time: at, Conn: c.id, Kind: record.Close, Data: []byte(c.closing)})
}

func (c *connection) lossWarning() string {
	return fmt.Sprintf("connection %d lost %s: %s", c.id, prose.Count(c.lost, "byte"), c.lostWhy)
}
