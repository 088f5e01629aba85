package pcap

import (
	"bytes"
	"slices"
	"sort"
)

// sequence is a TCP sequence number. It wraps, so only differences mean anything.
type sequence uint32

// since returns how far s lies after t; it is negative when s comes first.
func (s sequence) since(t sequence) int { return int(int32(s - t)) }

const (
	// maxWindow is the largest window TCP can offer. A number further ahead
	// belongs to some other connection.
	maxWindow = 1 << 30
	// maxHeldBytes bounds the data that waits behind a hole. It is more than a
	// sender has in flight with Linux's largest default buffers.
	maxHeldBytes = 8 << 20
	// maxHeldPieces bounds the cost of keeping very small segments in order.
	maxHeldPieces = 16 << 10
)

type piece struct {
	seq  sequence
	data []byte
}

// reorderer puts one direction's bytes in order, each once. Where segments
// overlap, bytes already delivered stand.
type reorderer struct {
	next      sequence
	held      []piece // ahead of next, in order
	heldBytes int
}

// add passes on whatever the segment makes contiguous.
func (r *reorderer) add(seq sequence, data []byte, deliver func([]byte) error) error {
	ahead := seq.since(r.next)
	if len(data) == 0 || ahead > maxWindow {
		return nil
	}
	if ahead > 0 {
		i := sort.Search(len(r.held), func(i int) bool { return r.held[i].seq.since(seq) > 0 })
		if i == 0 || r.held[i-1].seq != seq || len(r.held[i-1].data) < len(data) {
			r.held = slices.Insert(r.held, i, piece{seq, bytes.Clone(data)})
			r.heldBytes += len(data)
		}
		return nil
	}
	if err := r.pass(piece{seq, data}, deliver); err != nil {
		return err
	}
	return r.drain(deliver)
}

// pass delivers the new part of a piece that starts no later than next.
func (r *reorderer) pass(p piece, deliver func([]byte) error) error {
	seen := uint32(r.next - p.seq)
	if seen >= uint32(len(p.data)) {
		return nil
	}
	r.next = p.seq + sequence(len(p.data))
	return deliver(p.data[seen:])
}

func (r *reorderer) drain(deliver func([]byte) error) error {
	for len(r.held) > 0 && r.held[0].seq.since(r.next) <= 0 {
		p := r.held[0]
		r.held[0] = piece{}
		r.held = r.held[1:]
		r.heldBytes -= len(p.data)
		if err := r.pass(p, deliver); err != nil {
			return err
		}
	}
	return nil
}

// hole returns how many bytes are missing at next, of those before limit.
func (r *reorderer) hole(limit sequence) int {
	missing := max(limit.since(r.next), 0)
	if len(r.held) > 0 {
		return min(missing, r.held[0].seq.since(r.next))
	}
	return missing
}

// skip gives up on n bytes and passes on what waited behind them.
func (r *reorderer) skip(n int, deliver func([]byte) error) error {
	r.next += sequence(n)
	return r.drain(deliver)
}

func (r *reorderer) full() bool { return r.heldBytes > maxHeldBytes || len(r.held) > maxHeldPieces }
