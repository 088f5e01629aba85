package model

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"ticktap/model/rule"
)

const (
	// episodeGap is the quiet time after which a fault counts as a new episode.
	episodeGap = 10 * time.Second
	// maxEpisodes bounds the findings of one rule. Later sightings join earlier findings.
	maxEpisodes = 100
	// maxEvidence bounds a finding's packets: the first few show the pattern.
	maxEvidence = 16
	// maxAffected bounds the entities that a finding remembers.
	maxAffected = 2000
)

// Finding is one episode of a fault.
type Finding struct {
	Rule     *rule.Rule
	Severity rule.Severity
	// Game picks what concerns this finding from the rule's text.
	Game rule.Game
	// Entity is the one that Message names first: that of the worst sighting. It may be empty.
	Entity string
	// At and Until are the first and last sighting, and Count their number.
	At, Until time.Duration
	Count     int
	// Message describes the worst sighting. It may quote text from the game.
	Message string
	Fix     string
	// Blame is "server", "network", "setting", "client" or "link" for the rules that assign it.
	Blame string
	// Symptom is what the fault was seen to do to the drawn motion, if anything.
	Symptom rule.Symptom
	// Basis says whether the fault was seen in the real client, or only modelled.
	Basis Basis
	// Numbers are the figures in Message. The slice is replaced, never changed.
	Numbers []Figure
	// Packets are the numbers of the first packets behind the finding.
	Packets []int
	// Sighting is the ledger's count of sightings when this was first raised, which can be long after At.
	// It is 0 for a finding that comes from comparing connections.
	Sighting int

	worst float64
	// affected has the moment of each entity's first sighting.
	affected map[string]time.Duration
	// owner may change the finding in place. Other ledgers share it and copy it first.
	owner *epoch
}

// Figure is a named number. The name ends in its unit where that isn't the world's.
type Figure struct {
	Name  string
	Value float64
}

// epoch identifies a ledger between two clones. It has a size so that pointers to it differ.
type epoch struct{ _ byte }

// Entities returns the ids of the entities affected, in order.
func (f *Finding) Entities() []string { return slices.SortedFunc(maps.Keys(f.affected), CompareIDs) }

// Affected yields the same ids in no order.
func (f *Finding) Affected() iter.Seq[string] { return maps.Keys(f.affected) }

// affects reports whether the entity has the fault.
func (f *Finding) affects(id string) bool {
	_, ok := f.affected[id]
	return ok
}

// EntityAt is when Entity first had the fault. That is after At if another entity had it before.
func (f *Finding) EntityAt() time.Duration { return max(f.At, f.affected[f.Entity]) }

func (f *Finding) affect(id string, at time.Duration) {
	if id != "" && len(f.affected) < maxAffected && !f.affects(id) {
		f.affected[id] = at
	}
}

// Sighting is one occurrence of a fault.
type Sighting struct {
	Rule *rule.Rule
	// Group tells apart faults of one rule. Sightings of one group, close in
	// time, are one finding however many entities they concern.
	Group  string
	Entity string
	// Others are further entities that this same occurrence affects.
	Others []string
	At     time.Duration
	// Size ranks sightings: the largest one describes the finding.
	Size float64
	// Packets that are 0 are left out.
	Packets [3]int
}

type findingKey struct {
	rule  *rule.Rule
	group string
}

// Raise records a sighting. It returns the finding if the sighting is its first
// or its worst, and the caller must then set Message; otherwise nil. That way
// a fault on every packet costs no formatting.
func (l *Ledger) Raise(s Sighting) *Finding {
	f := l.episode(s)
	f.Count++
	if l.Sightings++; l.Watch != nil {
		l.Watch(s, f)
	}
	f.Until = max(f.Until, s.At)
	for _, n := range s.Packets {
		if n > 0 && len(f.Packets) < maxEvidence && !slices.Contains(f.Packets, n) {
			f.Packets = append(f.Packets, n)
			slices.Sort(f.Packets)
		}
	}
	f.affect(s.Entity, s.At)
	for _, id := range s.Others {
		f.affect(id, s.At)
	}
	if f.Count > 1 && s.Size <= f.worst {
		return nil
	}
	f.worst, f.Entity = s.Size, s.Entity
	return f
}

// episode returns the finding that s belongs to, ready to be changed.
func (l *Ledger) episode(s Sighting) *Finding {
	key := findingKey{s.Rule, s.Group}
	i, seen := l.latest[key]
	if !seen || s.At-l.findings[i].Until > episodeGap {
		episodes := l.episodes[s.Rule]
		if episodes.count < maxEpisodes {
			i = len(l.findings)
			l.latest[key], l.episodes[s.Rule] = i, ruleEpisodes{episodes.count + 1, i}
			l.findings = append(l.findings, &Finding{
				Rule: s.Rule, Severity: s.Rule.Severity, Entity: s.Entity, At: s.At, Fix: l.Game.Only(s.Rule.Fix), Game: l.Game,
				Basis: l.basisOf(s.Rule), Packets: []int{}, Sighting: l.Sightings + 1, affected: map[string]time.Duration{}, owner: l.epoch,
			})
		} else if !seen {
			i = episodes.last
		}
	}
	return l.own(i)
}

// Amend returns the latest finding of a group so that its text can be brought up to date, or nil.
func (l *Ledger) Amend(r *rule.Rule, group string) *Finding {
	i, seen := l.latest[findingKey{r, group}]
	if !seen {
		return nil
	}
	return l.own(i)
}

func (l *Ledger) own(i int) *Finding {
	if shared := l.findings[i]; shared.owner != l.epoch {
		own := *shared
		own.Packets, own.affected, own.owner = slices.Clone(own.Packets), maps.Clone(own.affected), l.epoch
		l.findings[i] = &own
	}
	return l.findings[i]
}

// Findings returns the findings in order of time. They are valid until the next packet.
func (l *Ledger) Findings() []Finding {
	all := make([]Finding, len(l.findings))
	for i, f := range l.findings {
		all[i] = *f
	}
	slices.SortStableFunc(all, func(a, b Finding) int { return cmp.Compare(a.At, b.At) })
	return all
}

// FindingCount is the length of [Ledger.Findings].
func (l *Ledger) FindingCount() int { return len(l.findings) }

// CompareIDs orders entity ids so that numbers come out in numeric order.
func CompareIDs(a, b string) int { return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b)) }
