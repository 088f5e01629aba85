// Package judge holds the rules on a predicted player. They are detectors of
// package snapshot, and stand here because package owner offers them too.
package judge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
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

// Correction finds where the server overruled the client's prediction.
type Correction struct {
	unpaired []counted
	// group is that of the latest finding.
	group  string
	causes causes
}

// Clone returns an independent copy.
func (r Correction) Clone() Correction {
	r.unpaired = slices.Clone(r.unpaired)
	return r
}

// Reported takes a correction that the engine counted itself.
func (r *Correction) Reported(p *event.Packet, c *event.Correction, entity string, depth model.Measure, l *model.Ledger) {
	out := model.Correction{Entity: entity, Kind: c.How, Depth: depth}
	if c.HasPos {
		out.From, out.To, out.Distance = model.At(c.From), model.At(c.To), model.Number(c.To.Sub(c.From).Len())
	}
	if !r.pair(p, entity, true, l) {
		out.Segments = l.SegmentsFor(l.ClientMark())
		r.record(p, 0, out, l)
	}
}

// Diverged takes a correction that an acknowledgement shows.
func (r *Correction) Diverged(p *event.Packet, d predict.Divergence, depth model.Measure, l *model.Ledger) {
	if !r.pair(p, d.Entity, false, l) {
		r.record(p, d.Packet, model.Correction{
			Entity: d.Entity, From: model.At(d.From), To: model.At(d.To), Distance: model.Number(d.To.Sub(d.From).Len()),
			Depth: depth, Segments: l.SegmentsFor(d.Mark),
		}, l)
	}
	r.causes.add(p.At, d)
	if f := l.Amend(rule.Correction, r.group); f != nil {
		r.causes.explain(f)
	}
}

// pair reports whether a correction has been counted the other way already. If
// not, it waits for its twin. Sizes aren't compared: engines measure after the replay.
func (r *Correction) pair(p *event.Packet, entity string, reported bool, l *model.Ledger) bool {
	r.unpaired = slices.DeleteFunc(r.unpaired, func(c counted) bool { return c.until < p.At })
	twin := slices.IndexFunc(r.unpaired, func(c counted) bool {
		unnamed := c.entity == "" || entity == ""
		return c.reported != reported && (c.entity == entity || unnamed)
	})
	if twin >= 0 {
		r.unpaired = slices.Delete(r.unpaired, twin, twin+1)
		return true
	}
	r.unpaired = append(r.unpaired[max(0, len(r.unpaired)+1-maxUnpaired):], counted{entity, reported, p.At + l.AnswerTime()})
	return false
}

func (r *Correction) record(p *event.Packet, inputPacket int, c model.Correction, l *model.Ledger) {
	c.At, c.Packet, c.Ping = p.At, p.Number, l.Ping
	l.Correct(c)
	during := strings.Join(c.Segments, ", ")
	r.group = during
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
