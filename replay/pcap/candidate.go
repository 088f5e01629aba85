package pcap

import (
	"bytes"
	"errors"
	"net/netip"
	"strings"
	"unicode"
	"unicode/utf8"

	"ticktap/decode/minecraft/framing"
)

const (
	// maxEarlyBytes and maxEarlySegments bound what a flow may send before it is
	// recognised. A handshake with a proxy's forwarding data takes a few KB.
	maxEarlyBytes    = 32 << 10
	maxEarlySegments = 512
	// maxMisses is how many segments may overtake the handshake of a flow whose
	// SYN wasn't captured. A client sends only two before it waits for an answer.
	maxMisses = 8
)

// The intents of a handshake that lead into the game.
const (
	intentLogin    = 2
	intentTransfer = 3
)

// verdict is what a flow turned out to be.
type verdict uint8

const (
	undecided verdict = iota
	game
	statusPing
	webSocket
	// polling is Socket.IO over plain HTTP.
	polling
	encrypted
	other
)

// candidate is a TCP flow that isn't known to be a game connection.
type candidate struct {
	verdict verdict
	early   []segment // copies, kept until the verdict
	size    int
	misses  int
	sawSYN  bool
	// client is known once the verdict is game or webSocket, and upgrade for the latter.
	client  netip.AddrPort
	upgrade upgrade
}

// add takes the flow's next segment.
func (c *candidate) add(s segment) verdict {
	c.sawSYN = c.sawSYN || s.syn
	if len(s.data) == 0 && !s.syn {
		return undecided
	}
	s.data = bytes.Clone(s.data)
	c.early = append(c.early, s)
	c.size += len(s.data)
	c.verdict = c.judge(s.from, s.to)
	if c.verdict == undecided && (c.size > maxEarlyBytes || len(c.early) > maxEarlySegments) {
		c.verdict = other
	}
	if c.verdict != undecided && c.verdict != game && c.verdict != webSocket {
		c.early = nil
	}
	return c.verdict
}

// sentBy returns what one side has sent so far.
func (c *candidate) sentBy(sender netip.AddrPort) []byte {
	var sent []byte
	collect := func(data []byte) error { sent = append(sent, data...); return nil }
	order := reorderer{next: c.start(sender)}
	for _, s := range c.early {
		if s.from == sender {
			_ = order.add(s.seq, s.data, collect) // collect can't fail
		}
	}
	return sent
}

// judge reads what sender has sent so far as the start of a connection, or the answer to one.
func (c *candidate) judge(sender, receiver netip.AddrPort) (v verdict) {
	sent, received := c.sentBy(sender), c.sentBy(receiver)
	c.client = sender
	switch {
	case len(sent) == 0:
		return undecided
	case isRequest(sent):
		v, c.upgrade = classifyHTTP(sent, received)
		return v
	case isRequest(received):
		c.client = receiver
		v, c.upgrade = classifyHTTP(received, sent)
		return v
	case isTLS(sent) && classify(sent, c.sawSYN) != game:
		return encrypted
	}
	if v := classify(sent, c.sawSYN); v != other {
		return v
	}
	if c.misses++; c.misses > maxMisses {
		return other
	}
	return undecided
}

// classify tells a flow by the first bytes that one side was seen to send.
// Unless they are known to be its very first, they may be a packet from the
// middle of a game, and many of those parse as a handshake: a small entity id
// passes for the length of the host.
func classify(sent []byte, fromStart bool) verdict {
	h, err := framing.ParseHandshake(sent)
	switch {
	case errors.Is(err, framing.ErrShort):
		return undecided
	case err != nil, !fromStart && !typical(h):
		return other
	case h.Intent == framing.IntentStatus:
		return statusPing
	case h.Intent == intentLogin, h.Intent == intentTransfer:
		return game
	}
	return other
}

// typical reports whether h names a host and has no bytes to spare.
func typical(h framing.Handshake) bool {
	host, _, _ := strings.Cut(h.Host, "\x00")
	bare := framing.Handshake{Protocol: h.Protocol, Host: h.Host, Port: h.Port, Intent: h.Intent}
	return host != "" && len(bare.Append(nil)) == h.Size &&
		!strings.ContainsFunc(host, func(r rune) bool { return r == utf8.RuneError || !unicode.IsPrint(r) })
}

// start returns the number of the first byte that sender sent: the one in its
// SYN, or else the earliest that it used or that its peer asked for.
func (c *candidate) start(sender netip.AddrPort) sequence {
	var first sequence
	found := false
	for _, s := range c.early {
		seq := s.ack
		switch {
		case s.from == sender && s.syn:
			return s.seq
		case s.from == sender:
			seq = s.seq
		case !s.acks:
			continue
		}
		if !found || seq.since(first) < 0 {
			first, found = seq, true
		}
	}
	return first
}
