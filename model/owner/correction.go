package owner

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// maxUnpaired bounds the corrections that wait for their twin: two seconds of one a frame.
const maxUnpaired = 128

// counted is a correction that may yet be seen a second way: derived if it was reported, or the reverse.
type counted struct {
	entity   string
	reported bool
	until    time.Duration
}

// Reported takes a correction that the engine counted itself.
func (t *Tracker) Reported(p *event.Packet, c *event.Correction, entity string, l *model.Ledger) {
	t.reports = true
	out := model.Correction{Entity: entity, Kind: c.How}
	if c.HasPos {
		out.From, out.To, out.Distance = model.At(c.From), model.At(c.To), model.Number(c.To.Sub(c.From).Len())
	}
	if entity == t.entity {
		out.Depth = t.depth()
	}
	if !t.pair(p, entity, true, l) {
		out.Segments = l.SegmentsFor(l.ClientMark())
		record(p, 0, out, l)
	}
}

func (t *Tracker) derived(p *event.Packet, from, to event.Vec, l *model.Ledger) {
	t.correcting, t.correctedAt = true, p.At
	if !t.pair(p, t.entity, false, l) {
		record(p, t.acked.packet, model.Correction{
			Entity: t.entity, From: model.At(from), To: model.At(to), Distance: model.Number(to.Sub(from).Len()),
			Depth: t.depth(), Segments: l.SegmentsFor(t.acked.mark),
		}, l)
	}
}

// pair reports whether a correction has been counted the other way already. If
// not, it waits for its twin. Sizes aren't compared: engines measure after the replay.
func (t *Tracker) pair(p *event.Packet, entity string, reported bool, l *model.Ledger) bool {
	t.unpaired = slices.DeleteFunc(t.unpaired, func(c counted) bool { return c.until < p.At })
	twin := slices.IndexFunc(t.unpaired, func(c counted) bool {
		return c.reported != reported && (c.entity == entity || c.entity == "" || entity == "")
	})
	if twin >= 0 {
		t.unpaired = slices.Delete(t.unpaired, twin, twin+1)
		return true
	}
	t.unpaired = append(t.unpaired[max(0, len(t.unpaired)+1-maxUnpaired):], counted{entity, reported, p.At + l.AnswerTime()})
	return false
}

func record(p *event.Packet, inputPacket int, c model.Correction, l *model.Ledger) {
	c.At, c.Packet, c.Ping = p.At, p.Number, l.Ping
	l.Correct(c)
	during := strings.Join(c.Segments, ", ")
	f := l.Raise(model.Sighting{
		Rule: rule.Correction, Group: during, Entity: c.Entity, At: p.At,
		Size: c.Distance.Value, Packets: [3]int{inputPacket, p.Number},
	})
	if f == nil {
		return
	}
	f.Message, f.Numbers = cmp.Or(c.Entity, "the player")+" was corrected", nil
	say := func(name, format string, m model.Measure) {
		if m.Known {
			f.Message += fmt.Sprintf(format, m.Value)
			f.Numbers = append(f.Numbers, model.Figure{Name: name, Value: m.Value})
		}
	}
	if c.Kind != "" {
		f.Message += " (" + c.Kind + ")"
	}
	if say("distance", " by %.4g", c.Distance); !c.Distance.Known {
		f.Message += " by an unknown distance"
	}
	if during != "" {
		f.Message += " during " + during
	}
	if c.From.Known && c.To.Known {
		f.Message += fmt.Sprintf(", from %.6g to %.6g", c.From.Vec, c.To.Vec)
	}
	say("replay_depth", ", replay depth %.0f", c.Depth)
	say("ping_ms", ", ping %.0f ms", c.Ping)
}
