package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"ticktap/model/event"
)

const (
	// maxKinds bounds the names of packets that are told apart. Minecraft has about 250.
	maxKinds = 512
	// maxRetired is how many of the entities that have left keep their cost.
	maxRetired = 50
)

// Traffic is an amount of packets.
type Traffic struct {
	Packets int `json:"packets"`
	Bytes   int `json:"bytes"`
}

// Add counts one packet.
func (t *Traffic) Add(bytes int) { t.Packets, t.Bytes = t.Packets+1, t.Bytes+bytes }

// Cost is the traffic of one entity or kind of packet over a time.
type Cost struct {
	// Name is an entity's id or a packet's name.
	Name string
	// Type and Label are an entity's.
	Type, Label string
	FromClient  bool
	Traffic
	Over time.Duration
}

// PerSecond returns the packets and bytes a second. Anything under a second
// counts as one, so that a spawn doesn't look like a flood.
func (c Cost) PerSecond() (packets, bytes float64) {
	seconds := max(1, c.Over.Seconds())
	return float64(c.Packets) / seconds, float64(c.Bytes) / seconds
}

func byBytes(a, b Cost) int { return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), CompareIDs(a.Name, b.Name)) }

// costs is the part of a ledger that counts traffic.
type costs struct {
	began time.Duration
	kinds []Cost
	// hints has the index in kinds at which a packet with that hint was last found.
	hints   [256]uint16
	retired []Cost
	// earlier is the traffic that present entities had before the counting began, by id.
	earlier map[string]Traffic
}

func (c costs) clone() costs {
	return costs{c.began, slices.Clone(c.kinds), c.hints, slices.Clone(c.retired), maps.Clone(c.earlier)}
}

// since leaves out an entity's traffic from before the counting began.
func (c *costs) since(e Cost) Cost {
	before := c.earlier[e.Name]
	e.Packets, e.Bytes = max(0, e.Packets-before.Packets), max(0, e.Bytes-before.Bytes)
	return e
}

// ExcludeTraffic follows [Ledger.Restart], so that the entities' costs cover the same time as the packets'.
func (l *Ledger) ExcludeTraffic(present []Entity) {
	l.costs.earlier = make(map[string]Traffic, len(present))
	for _, e := range present {
		l.costs.earlier[e.ID] = e.Traffic
	}
}

// Carry counts p under its name, and among what was examined.
func (l *Ledger) Carry(p *event.Packet) {
	c := &l.costs
	if !p.FromClient {
		l.Examined.count(p)
	}
	if p.Number == 0 || p.Derived {
		return
	}
	hint := &c.hints[hintOf(p)]
	is := func(i int) bool { return c.kinds[i].Name == p.Name && c.kinds[i].FromClient == p.FromClient }
	if int(*hint) < len(c.kinds) && is(int(*hint)) {
		c.kinds[*hint].Add(p.Bytes)
		return
	}
	for i := range c.kinds {
		if is(i) {
			*hint = uint16(i)
			c.kinds[i].Add(p.Bytes)
			return
		}
	}
	if len(c.kinds) == 0 {
		c.began = p.At
	}
	if len(c.kinds) < maxKinds {
		c.kinds = append(c.kinds, Cost{Name: p.Name, FromClient: p.FromClient, Traffic: Traffic{1, p.Bytes}})
	}
}

// Retire keeps the cost of an entity that has left, if it is among the largest.
func (l *Ledger) Retire(c Cost) {
	c, retired := l.costs.since(c), l.costs.retired
	delete(l.costs.earlier, c.Name)
	if i, _ := slices.BinarySearchFunc(retired, c, byBytes); i < maxRetired {
		l.costs.retired = slices.Insert(retired[:min(len(retired), maxRetired-1)], i, c)
	}
}

// PacketCosts returns the traffic up to now by kind of packet, largest first.
func (l *Ledger) PacketCosts(now time.Duration) []Cost {
	all := slices.Clone(l.costs.kinds)
	for i := range all {
		all[i].Over = now - l.costs.began
	}
	slices.SortStableFunc(all, byBytes)
	return all
}

// EntityCosts returns the traffic of the given entities and of those that have left, largest first.
func (l *Ledger) EntityCosts(present []Entity) []Cost {
	all := slices.Clone(l.costs.retired)
	for _, e := range present {
		all = append(all, l.costs.since(Cost{Name: e.ID, Type: e.Type, Label: e.Label, Traffic: e.Traffic, Over: e.Age}))
	}
	slices.SortStableFunc(all, byBytes)
	return all
}

// hintOf is a hash of a packet's name that is quicker than a map's.
func hintOf(p *event.Packet) uint8 {
	n := len(p.Name)
	if n == 0 {
		return 0
	}
	return uint8(n)*31 + p.Name[n-1]*7 + p.Name[n/2]
}
