package debugger

import (
	"cmp"
	"context"
	"slices"
	"time"

	"ticktap/internal/app/digest"
	"ticktap/internal/app/rig"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
)

const (
	// leastGroupReach and mostGroupReach are how many packets are grouped on either side of the position.
	leastGroupReach, mostGroupReach = 2_500, 40_000
	// rigsLast is how long the rigs are taken to stay as they are while nothing is spawned or seated.
	rigsLast = time.Second
)

// Group is the packets of one tick about one rig, about the entities that are in no rig, or about none.
type Group struct {
	At         time.Duration
	FromClient bool
	// Rig is the id of the rig's head. Entities counts those that its packets are about.
	Rig      string
	Entities int
	// Numbers are its packets, in order.
	Numbers []int
	Bytes   int
	// Counts are its events by what they do, the most frequent first.
	Counts []Count
}

// Count is a number of things, with their name in the singular. That may come from the game.
type Count struct {
	Noun string
	N    int
}

// Grouping is the groups among the packets from First to Last, in the order of their first packets.
type Grouping struct {
	Groups      []Group
	First, Last int
	// Short is true if it gave up before it had as many as were asked for.
	Short bool
}

// Groups groups the packets that the search takes, for count groups on either side of a packet number.
// A search for the head of a rig takes the whole rig.
func (r Reader) Groups(ctx context.Context, around, count int) (Grouping, error) {
	m, entity, total := new(*r.matcher), r.matcher.Entity, r.total
	m.Entity = ""
	// A large snapshot is a group of its own, and one at each end may be left out.
	for reach := max(r.Few(leastGroupReach), count+2); ; reach *= 4 {
		g := grouper{matcher: m, entity: entity, heads: map[string]string{}, stale: true}
		all := Grouping{First: max(1, around-reach), Last: min(around+reach, total)}
		if err := r.scan(ctx, all.First, all.Last, func() bool { return false }, nil, g.take); err != nil {
			return Grouping{}, err
		}
		g.endTick()
		// The ticks at the ends may be cut in two, and would give wrong counts.
		if n := len(g.ticks); all.Last < total && n > 1 && g.ticks[n-1].packet > around {
			g.groups, all.Last = g.groups[:g.ticks[n-1].group], g.ticks[n-1].packet-1
		}
		if all.First > 1 && len(g.ticks) > 1 && g.ticks[1].packet <= around {
			g.groups, all.First = g.groups[g.ticks[1].group:], g.ticks[1].packet
		}
		all.Groups = g.groups
		slices.SortStableFunc(all.Groups, func(a, b Group) int { return a.Numbers[0] - b.Numbers[0] })
		before, _ := slices.BinarySearchFunc(all.Groups, around, func(g Group, n int) int { return g.Numbers[0] - n })
		fewBefore, fewAfter := before < count && all.First > 1, len(all.Groups)-before < count && all.Last < total
		if all.Short = fewBefore || fewAfter; !all.Short || reach >= mostGroupReach {
			return all, nil
		}
	}
}

// grouper sorts the packets of a scan into groups.
type grouper struct {
	*matcher
	entity string

	groups []Group
	ticks  []tickStart
	// pending are the events of the tick under way. The server's first came at began, and its last at latest.
	pending       []pendingEvent
	began, latest time.Duration
	length        time.Duration
	conn          *replay.Connection

	// heads has the head of each entity that has been seen in a rig, as of rigsAt.
	heads    map[string]string
	rigsAt   time.Duration
	stale    bool
	rigs     rig.Set
	entities []model.Entity
}

// A tickStart is a tick's first packet and first group.
type tickStart struct{ packet, group int }

type pendingEvent struct {
	number, bytes int
	at            time.Duration
	fromClient    bool
	noun          string
	subjects      []string
}

// startsTick goes by bursts, because a fixed grid would cut the server's ticks in two.
func (g *grouper) startsTick(p *event.Packet) bool {
	if p.FromClient {
		return p.At-g.began >= g.length
	}
	return p.At-g.latest >= g.length/2 || p.At-g.began >= g.length
}

func (g *grouper) take(c *replay.Connection, p *event.Packet) {
	if g.conn = c; len(g.ticks) == 0 || g.startsTick(p) {
		g.endTick()
		g.ticks = append(g.ticks, tickStart{p.Number, len(g.groups)})
		g.began, g.length = p.At, max(c.World.Status().Tick, time.Millisecond)
	}
	if !p.FromClient {
		g.latest = p.At
	}
	for _, e := range p.Events {
		switch e.(type) {
		case *event.Spawn, *event.Passengers:
			g.stale = true
		}
	}
	unasked := g.PacketSearch == PacketSearch{} && slices.ContainsFunc(p.Events, isTickEnd)
	if unasked || !g.matches(c, p) {
		return
	}
	next := pendingEvent{number: p.Number, bytes: p.Bytes, at: p.At, fromClient: p.FromClient, noun: "other packet"}
	if len(p.Events) > 0 {
		next.noun = digest.Noun(p.Events[0])
	}
	for _, e := range p.Events {
		next.subjects = append(next.subjects, event.Subjects(e, c.World.Status().Self)...)
	}
	// An external decoder's reading follows the packet itself.
	if n := len(g.pending); n > 0 && g.pending[n-1].number == p.Number {
		next.bytes, g.pending = g.pending[n-1].bytes, g.pending[:n-1]
	}
	g.pending = append(g.pending, next)
}

// isTickEnd is true of what a client sends in every tick, which would take every second row.
func isTickEnd(e event.Event) bool {
	_, is := e.(*event.TickEnd)
	return is
}

func (g *grouper) findRigs() {
	if !g.stale && g.began-g.rigsAt < rigsLast {
		return
	}
	g.entities, g.rigsAt, g.stale = g.conn.World.Entities(g.entities[:0]), g.began, false
	g.rigs.Find(g.entities)
	for i := range g.entities {
		if id := g.entities[i].ID; g.rigs.Size(i) > 1 {
			g.heads[id] = g.entities[g.rigs.Head(i)].ID
		} else {
			delete(g.heads, id)
		}
	}
}

// rigOf returns the rig that has all the entities, or "".
func (g *grouper) rigOf(ids []string) string {
	if len(ids) == 0 || slices.ContainsFunc(ids[1:], func(id string) bool { return g.heads[id] != g.heads[ids[0]] }) {
		return ""
	}
	return g.heads[ids[0]]
}

func (g *grouper) endTick() {
	if len(g.pending) == 0 {
		return
	}
	g.findRigs()
	type key struct {
		rig                  string
		fromClient, entities bool
	}
	type member struct {
		group int
		id    string
	}
	first, places, seen := len(g.groups), map[key]int{}, map[member]bool{}
	for _, e := range g.pending {
		k := key{g.rigOf(e.subjects), e.fromClient, len(e.subjects) > 0}
		if g.entity != "" && k.rig != g.entity && !slices.Contains(e.subjects, g.entity) {
			continue
		}
		if e.fromClient {
			k, e.subjects = key{fromClient: true}, nil
		}
		i, known := places[k]
		if !known {
			i, places[k] = len(g.groups), len(g.groups)
			g.groups = append(g.groups, Group{At: e.at, FromClient: e.fromClient, Rig: k.rig})
		}
		group := &g.groups[i]
		group.add(e)
		for _, id := range e.subjects {
			if m := (member{i, id}); !seen[m] {
				seen[m] = true
				group.Entities++
			}
		}
	}
	for _, group := range g.groups[first:] {
		slices.SortStableFunc(group.Counts, func(a, b Count) int { return cmp.Compare(b.N, a.N) })
	}
	g.pending = g.pending[:0]
}

func (g *Group) add(e pendingEvent) {
	g.Numbers, g.Bytes = append(g.Numbers, e.number), g.Bytes+e.bytes
	i := slices.IndexFunc(g.Counts, func(c Count) bool { return c.Noun == e.noun })
	if i < 0 {
		i, g.Counts = len(g.Counts), append(g.Counts, Count{Noun: e.noun})
	}
	g.Counts[i].N++
}
