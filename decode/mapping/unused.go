package mapping

import (
	"fmt"
	"strings"

	"ticktap/model/event"
)

// progress is how far a rule or a path has ever got.
type progress uint8

const (
	neverMatched progress = iota
	matchedInVain
	useful
)

// excuseRarePaths makes optional what a healthy game may never send: the
// keys for things that seldom happen, and alternative places for a removed id.
func (r *rule) excuseRarePaths() {
	rare := []*path{r.parent, r.teleport, r.mode, r.mark}
	if len(r.remove) > 1 {
		rare = append(rare, r.remove...)
	}
	for _, p := range rare {
		if p != nil {
			p.optional = true
		}
	}
}

func (d *Decoder) tried(p *path, found bool) {
	if found {
		d.reached[p.slot] = useful
	} else if d.reached[p.slot] == neverMatched {
		d.reached[p.slot] = matchedInVain
	}
}

// reportUnused names the rules and paths that never did anything. A guess has no author to tell.
func (d *Decoder) reportUnused(emit func(*event.Packet)) {
	if d.mapping.Guessed || d.round == 0 {
		return
	}
	for i, r := range d.mapping.rules {
		if fault := d.unused(r, d.used[i]); fault != "" {
			detail := fmt.Sprintf("the mapping's rule on line %d %s", r.line, fault)
			d.packet.Name = fmt.Sprint("rule ", i+1)
			d.packet.Events = append(d.packet.Events[:0], &event.Trouble{What: event.UnusedRule, Detail: detail})
			emit(&d.packet)
		}
	}
}

func (d *Decoder) unused(r *rule, used progress) string {
	var empty []string
	for _, p := range r.paths {
		if d.reached[p.slot] == matchedInVain && p.anchor < atKey && (!p.optional || used != useful) {
			empty = append(empty, fmt.Sprintf("%s (line %d, key %s)", p.text, p.line, p.key))
		}
	}
	switch {
	case used == neverMatched:
		return "never matched a message"
	case empty != nil:
		return "matched messages, but never found a value at " + strings.Join(empty, " or ")
	case used == matchedInVain:
		return "matched messages, but its paths never led to anything"
	}
	return ""
}
