package model

import (
	"maps"
	"slices"
	"time"

	"ticktap/model/rule"
)

// Counters are a connection's totals. Starved, Unresolved and Sampled count entity ticks.
type Counters struct {
	Packets     int `json:"packets"`
	Undecoded   int `json:"undecoded"`
	Corrections int `json:"corrections"`
	HardSnaps   int `json:"hard_snaps"`
	Starved     int `json:"starved"`
	Unresolved  int `json:"unresolved"`
	Ghosts      int `json:"ghosts"`
	Buffered    int `json:"buffered"`
	Sampled     int `json:"sampled"`
	Evicted     int `json:"evicted"`
	// StarvedMoving is the part of Starved that a player could see: no warm-up, and no rest.
	StarvedMoving int `json:"starved_moving"`
}

// Counter is one of the [Counters] under its name in JSON.
type Counter struct {
	Name  string
	Value int
}

// List returns all the counters.
func (c Counters) List() []Counter {
	return []Counter{
		{"packets", c.Packets}, {"undecoded", c.Undecoded}, {"corrections", c.Corrections},
		{"hard_snaps", c.HardSnaps}, {"starved", c.Starved}, {"unresolved", c.Unresolved}, {"ghosts", c.Ghosts},
		{"buffered", c.Buffered}, {"sampled", c.Sampled}, {"evicted", c.Evicted}, {"starved_moving", c.StarvedMoving},
	}
}

func (c Counters) value(name string) int {
	for _, counter := range c.List() {
		if counter.Name == name {
			return counter.Value
		}
	}
	return 0
}

// Ledger is what has been counted and found on one connection. Its size is bounded.
type Ledger struct {
	Counters Counters
	Examined Examined
	// Ping is the latest round trip, in milliseconds.
	Ping Measure
	Link Link
	// Game chooses the advice in findings. A world sets it.
	Game rule.Game

	Smoothness Smoothness
	// Sightings counts all that were raised, and Watch, if set, is told of each.
	// The finding has its message only once the world has taken the packet or tick.
	Sightings int
	Watch     func(Sighting, *Finding)

	limits   limitSet
	unknown  []string
	findings []*Finding
	// dropped are the findings from before a restart. They still claim the symptoms that they caused.
	dropped  []*Finding
	latest   map[findingKey]int
	episodes map[*rule.Rule]ruleEpisodes
	epoch    *epoch

	// listed counts the corrections that went into the list.
	listed      int
	corrections []Correction
	teleports   []Teleport
	segments    []Segment
	moves       moves
	costs       costs
}

type ruleEpisodes struct{ count, last int }

// NewLedger returns an empty ledger.
func NewLedger() *Ledger {
	return &Ledger{latest: map[findingKey]int{}, episodes: map[*rule.Rule]ruleEpisodes{}, epoch: new(epoch)}
}

// SetUnknown names counters that this source can't tell, besides those of its limits. [Ledger.SetLimit] also gives the reason.
func (l *Ledger) SetUnknown(counters ...string) { l.unknown = counters }

// Unknown returns the names of the counters that this source can't tell.
func (l *Ledger) Unknown() []string {
	names := []string{}
	for _, c := range l.Counters.List() {
		if !l.Knows(c.Name) {
			names = append(names, c.Name)
		}
	}
	return names
}

// Knows reports whether the named counter means anything for this source.
func (l *Ledger) Knows(counter string) bool { return l.CounterLimit(counter) == nil }

// Blind marks every counter that needs decoding as unknown.
func (l *Ledger) Blind() { l.SetLimit(Unreadable, true) }

// Clone returns an independent copy. The two share findings until one changes them.
func (l *Ledger) Clone() *Ledger {
	c := *l
	c.Watch = nil
	c.findings, c.latest, c.episodes = slices.Clone(l.findings), maps.Clone(l.latest), maps.Clone(l.episodes)
	c.corrections, c.segments = slices.Clip(l.corrections), slices.Clone(l.segments)
	c.dropped = slices.Clone(l.dropped)
	c.teleports, c.costs = slices.Clip(l.teleports), l.costs.clone()
	l.epoch, c.epoch = new(epoch), new(epoch)
	return &c
}

// Knowing is [Ledger.WithResultsOf].
//
// Deprecated: Use [Ledger.WithResultsOf].
func (l *Ledger) Knowing(later *Ledger) *Ledger { return l.WithResultsOf(later) }

// WithResultsOf returns l with what a later ledger has counted and found. It is only for reading.
func (l *Ledger) WithResultsOf(later *Ledger) *Ledger {
	c := *later
	c.Counters.Packets, c.Counters.Buffered = l.Counters.Packets, l.Counters.Buffered
	c.Ping, c.moves, c.costs = l.Ping, l.moves, l.costs
	return &c
}

// BodyCorrections is how many of the corrections pulled a rigid body to the server's state. Those aren't listed.
func (l *Ledger) BodyCorrections() int { return l.Counters.Corrections - l.listed }

// Restart drops what was counted and found before now. Packets goes on, for it numbers
// them, and so do the segments under way and the findings that say why nothing is decoded.
func (l *Ledger) Restart(now time.Duration) {
	old, running := l.findings, l.moves
	l.Counters = Counters{Packets: l.Counters.Packets, Buffered: l.Counters.Buffered}
	l.Examined = Examined{Placed: l.Examined.Placed, Moved: l.Examined.Moved} // the entities are still there
	l.dropped = old
	l.findings, l.latest, l.episodes = nil, map[findingKey]int{}, map[*rule.Rule]ruleEpisodes{}
	for _, f := range old {
		if f.Rule == rule.UnknownVersion || f.Rule == rule.Encrypted {
			l.findings = append(l.findings, f)
		}
	}
	l.listed, l.corrections, l.teleports, l.segments, l.costs = 0, nil, nil, nil, costs{}
	l.begin(running.clientMark, now, 1, 0)
	l.begin(running.serverMark, now, 1, 0)
	l.begin(running.mode, now, 0, 1)
}

// RoundTrip is the ping, or 0 if it is unknown.
func (l *Ledger) RoundTrip() time.Duration {
	const maxPing = 3_600_000 // ms: keeps a nonsensical ping from overflowing
	return time.Duration(min(max(l.Ping.Value, 0), maxPing) * float64(time.Millisecond))
}

// AnswerTime is how long the other side may take to answer: a second more than the ping.
func (l *Ledger) AnswerTime() time.Duration { return time.Second + l.RoundTrip() }
