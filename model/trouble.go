package model

import (
	"cmp"

	"ticktap/model/event"
	"ticktap/model/rule"
)

// Trouble records a decoder's complaint about p.
func (l *Ledger) Trouble(p *event.Packet, t *event.Trouble) {
	r, group, fix := rule.Undecoded, p.Name, ""
	switch t.What {
	case event.Undecoded:
		l.Counters.Undecoded++
	case event.OpenBundle:
		r = rule.OpenBundle
	case event.UnusedRule:
		r = rule.UnusedRule
	case event.MisspeltKey:
		r, group = rule.MisspeltKey, t.Detail
	case event.UnknownVersion:
		r = rule.UnknownVersion
		l.Blind()
	case event.UnknownComponents:
		r, group, fix = rule.Unmapped, "", "Print the game's registry to a file, as docs/engines.md shows, and give that with --components FILE."
		l.SetLimit(NeedsComponents, true)
		l.Blind()
	case event.Encrypted:
		r = rule.Encrypted
		l.Blind()
	}
	if f := l.Raise(Sighting{Rule: r, Group: group, At: p.At, Packets: [3]int{p.Number}}); f != nil {
		f.Message, f.Fix = t.Detail, cmp.Or(fix, f.Fix)
	}
}
