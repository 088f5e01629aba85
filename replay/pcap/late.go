package pcap

import (
	"fmt"
	"io"
	"net/netip"
	"slices"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/prose"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// maxSample and maxStarts bound the search for a frame in one direction. A
	// sender flushes whole frames, so even a burst of chunks soon starts a segment with one.
	maxSample, maxStarts = 1 << 20, 1024
	// maxSurvey bounds the samples of all flows, in a capture full of other traffic.
	maxSurvey = 128 << 20
	// trialPackets in a row must decode from a place for it to count as a frame's start.
	trialPackets = 64
	// minEvidence is how many of the server's must have a layout that we check.
	// Packets that are only named would fit any bytes.
	minEvidence = 8
)

// Decoder reads one connection's records as the game's packets.
type Decoder interface {
	Decode(r *record.Record, number int, emit func(*event.Packet))
}

// Assumption is the user's word on connections whose handshake wasn't captured.
type Assumption struct {
	Protocol int
	// NewDecoder makes the decoders with which ways to read a flow are tried.
	NewDecoder func(record.Opening) Decoder
}

// resumption is how to read a connection that the capture joined late.
type resumption struct {
	protocol   int
	client     netip.AddrPort
	compressed bool
	first      [2]reading // by direction
}

func (r resumption) warning(conn int) string {
	text := fmt.Sprintf("connection %d began before the capture, so its player and the types of earlier entities are unknown", conn)
	if skipped := r.first[record.ToClient].skipped + r.first[record.ToServer].skipped; skipped > 0 {
		text += fmt.Sprintf("; skipped %s to reach a whole packet", prose.Count(skipped, "byte"))
	}
	return text
}

// sample is the first bytes that one side of a flow was seen to send.
type sample struct {
	reorderer
	first sequence
	data  []byte
	// starts are the offsets at which segments began.
	starts []int
}

func (p *sample) add(s segment) {
	if p.data == nil {
		p.first, p.next = s.seq, s.seq
	}
	if len(p.data)+p.heldBytes < maxSample && len(p.starts)+len(p.held) < maxStarts {
		_ = p.reorderer.add(s.seq, s.data, func(data []byte) error { // this can't fail
			p.starts, p.data = append(p.starts, len(p.data)), append(p.data, data...)
			return nil
		})
	}
}

func (p *sample) size() int { return len(p.data) + p.heldBytes }

// lateFlow is a flow's samples: that of its pair's low end, then the high end's.
type lateFlow struct {
	sides [2]sample
	// fresh is set by a SYN or a handshake: what follows needs no guess.
	fresh bool
}

// survey finds the connections that were under way when the capture began. It
// is a pass of its own, so that no record has to wait for a verdict and lose
// its time. What is wrong with the file is left for the import to say.
func (a Assumption) survey(r io.Reader) map[pair]resumption {
	found := map[pair]resumption{}
	next, err := openFrames(r)
	if err != nil {
		return found
	}
	var d dissector
	flows, total := map[pair]*lateFlow{}, 0
	for f, err := next(); err == nil && total < maxSurvey; f, err = next() {
		packet, _ := d.network(f)
		s, ok := d.segment(packet, f.snapped)
		if !ok || len(s.data) == 0 && !s.syn {
			continue
		}
		key := pairOf(s)
		if flows[key] == nil && len(flows) < maxCandidates {
			flows[key] = &lateFlow{}
		}
		flow := flows[key]
		if flow == nil {
			continue
		}
		if flow.fresh = flow.fresh || s.syn || classify(s.data, false) == game; flow.fresh {
			continue
		}
		side := &flow.sides[0]
		if s.from == key.high {
			side = &flow.sides[1]
		}
		total -= side.size()
		side.add(s)
		total += side.size()
	}
	for key, flow := range flows {
		if best, ok := a.bestFit(key, flow); ok {
			found[key] = best
		}
	}
	return found
}

// bestFit tries each end as the server, with and without compression.
func (a Assumption) bestFit(key pair, flow *lateFlow) (best resumption, ok bool) {
	most := 0
	for i, client := range []netip.AddrPort{key.low, key.high} {
		for _, compressed := range []bool{false, true} {
			down := a.search(&flow.sides[1-i], record.ToClient, compressed, minEvidence)
			if down.evidence == 0 {
				continue
			}
			up := a.search(&flow.sides[i], record.ToServer, compressed, 1)
			if evidence := down.evidence + up.evidence; evidence > most {
				most = evidence
				best = resumption{a.Protocol, client, compressed, [2]reading{record.ToClient: down, record.ToServer: up}}
			}
		}
	}
	return best, most > 0
}

// reading is where one direction's first frame starts.
type reading struct {
	// seen is false if that side sent nothing.
	seen bool
	seq  sequence
	// skipped counts the captured bytes before it.
	skipped  int
	evidence int
}

// search returns the first segment from which p decodes. If there is none, it
// returns p's start with no evidence, so that the import shows what is wrong there.
func (a Assumption) search(p *sample, dir record.Dir, compressed bool, needed int) reading {
	for _, start := range p.starts {
		if evidence := a.try(p.data[start:], dir, compressed); evidence >= needed {
			return reading{true, p.first + sequence(start), start, evidence}
		}
	}
	return reading{seen: len(p.data) > 0, seq: p.first}
}

// try returns how many of data's first packets fit a layout, or 0 if any is malformed.
func (a Assumption) try(data []byte, dir record.Dir, compressed bool) int {
	t := &trial{decoder: a.NewDecoder(record.Opening{Game: record.Minecraft, Protocol: a.Protocol, MidConnection: true})}
	stream := framing.ResumeStream(1, t, a.Protocol, compressed)
	const step = 512 // small, since most trials fail at once
	for part := range slices.Chunk(data, step) {
		if stream.Write(0, dir, part) != nil || t.over() {
			break
		}
	}
	t.decoder.Decode(&record.Record{Kind: record.Close}, 0, t.judge) // releases an open bundle
	if t.failed {
		return 0
	}
	return t.evidence
}

// trial is a sink that decodes the first packets that it is given.
type trial struct {
	decoder           Decoder
	packets, evidence int
	failed            bool
}

func (t *trial) over() bool { return t.failed || t.packets == trialPackets }

// Append implements [record.Sink].
func (t *trial) Append(r record.Record) error {
	if !t.over() {
		t.packets++
		t.decoder.Decode(&r, t.packets, t.judge)
	}
	return nil
}

func (t *trial) judge(p *event.Packet) {
	for _, e := range p.Events {
		switch e.(type) {
		case *event.Trouble:
			t.failed = true
		case *event.Handshake: // assumed, not read
		default:
			t.evidence++
		}
	}
}
