package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"ticktap/model"
)

const (
	// shownCosts is the rows of each kind in text: enough to tell whether one stands out.
	shownCosts = 3
	// listedEntities bounds the single entities in JSON. The groups cover the rest.
	listedEntities = 100
	// rigParts is how many riders make a model. A name tag or two count with their type.
	rigParts = 4
)

// Cost is where a connection's bytes went. Each list has the most bytes first.
type Cost struct {
	// Over is the time that the rates are averaged over, except those of single entities.
	Over       Millis       `json:"over_ms"`
	FromServer Rate         `json:"s2c"`
	FromClient Rate         `json:"c2s"`
	Packets    []PacketCost `json:"packet_types"`
	Groups     []GroupCost  `json:"entity_groups"`
	Entities   []EntityCost `json:"entities"`
}

// Rate is an amount of traffic, in all and per second.
type Rate struct {
	model.Traffic
	PacketRate float64 `json:"packets_per_s"`
	ByteRate   float64 `json:"bytes_per_s"`
}

// plus returns r with more traffic, averaged over a time.
func (r Rate) plus(t model.Traffic, over time.Duration) Rate {
	sum := model.Traffic{Packets: r.Packets + t.Packets, Bytes: r.Bytes + t.Bytes}
	packets, bytes := model.Cost{Traffic: sum, Over: over}.PerSecond()
	return Rate{sum, math.Round(packets*100) / 100, math.Round(bytes*100) / 100}
}

// PacketCost is the traffic of one type of packet.
type PacketCost struct {
	Name string `json:"name"`
	Dir  string `json:"dir"`
	Rate
}

// EntityCost is the traffic of one entity over its life.
type EntityCost struct {
	ID    string `json:"id"`
	Type  string `json:"type"`
	Label string `json:"label,omitempty"`
	Rate
}

// GroupCost is the traffic of the riders of one vehicle, or else of the entities of one type.
type GroupCost struct {
	// Type is empty if the riders differ.
	Type    string `json:"type,omitempty"`
	Vehicle string `json:"vehicle,omitempty"`
	Count   int    `json:"count"`
	// Costliest is the id of the member with the most bytes.
	Costliest string `json:"costliest"`
	Rate
}

// newCost sums up a ledger whose last packet came at end.
func newCost(l *model.Ledger, present []model.Entity, end time.Duration) Cost {
	c := Cost{Packets: []PacketCost{}, Entities: []EntityCost{}}
	for _, k := range l.PacketCosts(end) {
		dir, total := "s2c", &c.FromServer
		if k.FromClient {
			dir, total = "c2s", &c.FromClient
		}
		c.Over, *total = Millis(k.Over), total.plus(k.Traffic, k.Over)
		c.Packets = append(c.Packets, PacketCost{k.Name, dir, Rate{}.plus(k.Traffic, k.Over)})
	}
	all := slices.DeleteFunc(l.EntityCosts(present), func(e model.Cost) bool { return e.Packets == 0 })
	for _, e := range all[:min(len(all), listedEntities)] {
		c.Entities = append(c.Entities, EntityCost{e.Name, e.Type, e.Label, Rate{}.plus(e.Traffic, e.Over)})
	}
	c.Groups = groupCosts(all, present, time.Duration(c.Over))
	return c
}

// groupCosts sums alike entities, so that a model of many cheap parts stands out. costs has the largest first.
func groupCosts(costs []model.Cost, present []model.Entity, over time.Duration) []GroupCost {
	parents, riders := map[string]string{}, map[string]int{}
	for _, e := range present {
		if e.Parent != "" {
			parents[e.ID] = e.Parent
			riders[e.Parent]++
		}
	}
	type key struct{ kind, vehicle string }
	groups, index := []GroupCost{}, map[key]int{}
	for _, e := range costs {
		k := key{kind: e.Type}
		if vehicle := parents[e.Name]; riders[vehicle] >= rigParts {
			k = key{vehicle: vehicle}
		}
		i, seen := index[k]
		if !seen {
			i, index[k] = len(groups), len(groups)
			groups = append(groups, GroupCost{Type: e.Type, Vehicle: k.vehicle, Costliest: e.Name})
		}
		g := &groups[i]
		g.Count, g.Rate = g.Count+1, g.plus(e.Traffic, over)
		if g.Type != e.Type {
			g.Type = ""
		}
	}
	slices.SortStableFunc(groups, func(a, b GroupCost) int { return cmp.Compare(b.Bytes, a.Bytes) })
	return groups
}

func (g GroupCost) title() string {
	kind := cmp.Or(g.Type, "entity")
	switch {
	case g.Vehicle != "":
		return fmt.Sprintf("%d × %s riding %s", g.Count, kind, g.Vehicle)
	case g.Count > 1:
		return fmt.Sprintf("%d × %s, such as %s", g.Count, kind, g.Costliest)
	}
	return kind + " " + g.Costliest
}

// cost writes the traffic from the server, with its largest shares.
func (p *page) cost(c Cost) {
	if c.FromServer.Bytes == 0 {
		return
	}
	rows := [][]string{{"cost", "", "packets/s", "bytes/s", "share"}}
	row := func(heading, name string, r Rate) {
		share := math.Round(100 * float64(r.Bytes) / float64(c.FromServer.Bytes))
		rows = append(rows, []string{heading, name, fmt.Sprintf("%.1f", r.PacketRate), fmt.Sprintf("%.0f", r.ByteRate), strconv.Itoa(int(share)) + "%"})
	}
	row("in all", "from the server", c.FromServer)
	// A lone type would repeat the total.
	if types := slices.DeleteFunc(slices.Clone(c.Packets), func(k PacketCost) bool { return k.Dir != "s2c" }); len(types) > 1 {
		heading := "by packet"
		for _, k := range types[:min(len(types), shownCosts)] {
			row(heading, k.Name, k.Rate)
			heading = ""
		}
	}
	heading := "by entity"
	for _, g := range c.Groups[:min(len(c.Groups), shownCosts)] {
		row(heading, g.title(), g.Rate)
		heading = ""
	}
	p.gap()
	p.table("llrrr", rows)
}
