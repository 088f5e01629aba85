package replay

import (
	"ticktap/decode/minecraft"
	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// A version fits if at least leastEvents of a replay's first packets are events that only that
// layout gives, and no more than one in troubleShare of those is undecoded.
const leastEvents, troubleShare = 8, 50

// findVersion returns the protocol whose tables read a replay's first packets best, or 0 if none fits.
// Of equals it returns the newest.
func findVersion(o record.Opening, packets []record.Record) int {
	best, bestScore := 0, 0
	for _, o.Protocol = range protocol.Numbers() {
		events, troubles := trial(o, packets)
		fits := events >= leastEvents && troubles*troubleShare <= events
		if score := events - troubles*troubleShare; fits && (score > bestScore || score == bestScore && o.Protocol > best) {
			best, bestScore = o.Protocol, score
		}
	}
	return best
}

// trial counts the packets that have a layout which is checked to its end, and those that fail.
func trial(o record.Opening, packets []record.Record) (events, troubles int) {
	d := minecraft.New(o)
	count := func(p *event.Packet) {
		for _, e := range p.Events {
			switch e := e.(type) {
			case *event.Trouble:
				troubles++
			case *event.Metadata:
				if events++; len(e.Mismatches) > 0 {
					troubles++
				}
			case *event.Chunk: // only its first bytes are read
			default:
				events++
			}
		}
	}
	for i := range packets {
		d.Decode(&packets[i], i+1, count)
	}
	return events, troubles
}
