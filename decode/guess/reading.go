package guess

import (
	"cmp"
	"slices"
	"time"
)

// reading is a guess before it is written. It keeps none of the messages.
type reading struct {
	habits
	rules []rule
	// parts says how each part of the messages is read, as far as that changes what is shown.
	parts map[string]string
	// borrowed holds the parts that were empty, and are read like a sibling.
	borrowed map[string]bool
	// kinds holds the choosers of all kinds of message, read or not.
	kinds map[string]bool
}

// habits are what holds for the whole stream.
type habits struct {
	batch                     string
	events, idle, plane, grid bool
	ticks                     rise
	stride, speed             float64
	interval                  time.Duration
}

func (h habits) snapDistance() float64 { return roundUp(10 * h.stride) }

// read returns nil if nothing seems to move.
func read(samples []*sample) *reading {
	w := &world{stream: sortKinds(samples)}
	if w.sites = findMovers(w.kinds); len(w.sites) == 0 {
		return nil
	}
	w.infer()
	pos := w.sites[0].pos
	g := &reading{parts: map[string]string{}, borrowed: map[string]bool{}, kinds: map[string]bool{}, habits: habits{
		events: w.events, plane: len(pos) == 2, grid: pos[0].whole() && pos[1].whole(), stride: w.stride, speed: w.speed, interval: w.interval,
		idle: !slices.ContainsFunc(w.sites, func(s *site) bool { repeats, _, _ := s.absences(); return repeats > 0 || w.full(s) != "" }),
	}}
	if w.batched {
		g.batch = cmp.Or(join("", w.batch), "$")
	}
	g.rules, g.ticks = w.rules()
	for _, k := range w.kinds {
		g.kinds[k.choose().chooser()] = true
	}
	for _, s := range w.sites {
		part, r := s.kind.choose().chooser()+s.place(), w.describe(s)
		g.parts[part], g.borrowed[part] = r.only("group", "columns", "id", "prefix", "pos", "parent", "full"), s.like != nil
		if r.has("teleport") {
			g.parts[part+"\nshifts"] = ""
		}
	}
	for _, r := range g.rules {
		if says := r.only("self", "input", "remove"); says != "" && g.kinds[r.chooser()] {
			g.parts[r.chooser()+says] = ""
		}
	}
	return g
}

// only is the bare text of the lines with some keys.
func (r rule) only(keys ...string) string {
	return slices.DeleteFunc(slices.Clone(r), func(l line) bool { return !slices.Contains(keys, l.key) }).bare()
}

// chooser names the kind of message that a rule is for.
func (r rule) chooser() string { return r.only("event", "namespace", "when", "unwrap") }
