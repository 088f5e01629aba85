package damage

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

var (
	seeds     = flag.Uint64("seeds", 12, "how many scenes of each kind get each kind of damage")
	firstSeed = flag.Uint64("first-seed", 0, "the seed to start from")
)

const (
	// jitter is the most by which the link delays a message more than another.
	jitter = 15 * time.Millisecond
	// Damage is visible if it puts the drawn pose off by this many ticks of its motion.
	visibleTicks = 3
	leastCaught  = 0.95
)

// A damage changes the victim's updates from the first of those given.
var damages = map[string]func(s *scene, updates []*message){
	"drop": func(s *scene, updates []*message) {
		end := updates[0].at + time.Duration(s.between(1, 16))*tick
		for _, m := range updates {
			if m.at < end {
				m.event = s.withVictim(m.event, nil)
			}
		}
	},
	"delay": func(s *scene, updates []*message) {
		end := updates[0].at + time.Duration(s.between(2, 20))*tick
		for _, m := range updates {
			m.at = max(m.at, end)
		}
	},
	"repeat": func(s *scene, updates []*message) {
		again := updates[1+s.IntN(6)]
		if s.snapshots {
			again.event = s.withVictim(again.event, updates[0].event)
		} else {
			s.messages = append(s.messages, message{at: again.at + time.Millisecond, event: updates[0].event})
		}
	},
	"reorder": func(s *scene, updates []*message) {
		a, b := updates[0], updates[1+s.IntN(6)]
		a.event, b.event = s.withVictim(a.event, b.event), s.withVictim(b.event, a.event)
	},
	"corrupt": func(s *scene, updates []*message) {
		// The error is from a third of an update's step to 300 of them.
		steps, axis := pick(s, 1.0, -1)*math.Pow(10, s.between(-0.5, 2.5)), s.IntN(3)
		switch e := updates[0].event.(type) {
		case *event.Move:
			step := math.Hypot(float64(e.Delta[0]), float64(e.Delta[2]))
			e.Delta[axis] = int32(max(math.MinInt16, min(math.MaxInt16, float64(e.Delta[axis])+steps*step)))
		case *event.Sync:
			e.Pos[axis] += steps * 0.3
		case *event.Metadata:
			*pick(s, &e.Translation[axis], &e.LeftRotation[axis]) += steps * 0.1
		case *event.Snapshot:
			next := updates[1].event.(*event.Snapshot)
			e.Entities[2].Pos[axis] += steps * e.Entities[2].Pos.Sub(next.Entities[2].Pos).Len()
		}
	},
}

// withVictim returns what is sent in place of an event, if the victim's part of it is taken from another or from none.
func (s *scene) withVictim(e, from event.Event) event.Event {
	if !s.snapshots {
		return from
	}
	changed := *e.(*event.Snapshot)
	changed.Entities = slices.Clone(changed.Entities[:2])
	if from != nil {
		changed.Entities = append(changed.Entities, from.(*event.Snapshot).Entities[2])
	}
	return &changed
}

func newScene(kind string, seed uint64) *scene {
	s := &scene{Rand: rand.New(rand.NewPCG(seed, uint64(len(kind))))}
	scenes[kind](s)
	return s
}

func (s *scene) damage(how string) {
	from := time.Duration(s.between(50, 130)) * tick
	var updates []*message
	for i := range s.messages {
		if m := &s.messages[i]; m.update && m.at >= from {
			updates = append(updates, m)
		}
	}
	damages[how](s, updates)
}

// pose is how the victim is drawn, by what state prints.
type pose struct {
	pos  event.Vec
	rot  event.Quat
	size float64
}

// play sends the scene over a link with jitter, and returns the victim's pose in each tick and the findings.
func (s *scene) play(seed uint64) (drawn []pose, findings []model.Finding) {
	link := rand.New(rand.NewPCG(seed, 0))
	lags := make([]time.Duration, sceneTicks+40)
	phase := time.Duration(link.Int64N(int64(tick)))
	for i := range lags {
		lags[i] = phase + time.Duration(link.Int64N(int64(jitter)))
	}
	slices.SortStableFunc(s.messages, func(a, b message) int { return cmp.Compare(a.at, b.at) })
	ledger := model.NewLedger()
	world, next := s.world(ledger), 0
	for now := tick; now < sceneTicks*tick; now += tick {
		for ; next < len(s.messages); next++ {
			m := s.messages[next]
			at := m.at + lags[m.at/tick]
			if at > now {
				break
			}
			if m.event != nil {
				world.Apply(&event.Packet{Number: next + 1, At: at, Name: m.event.Kind(), Events: []event.Event{m.event}})
			}
		}
		world.Advance(now)
		e, _ := world.Entity(strconv.Itoa(victim))
		p := pose{e.Drawn.Vec, event.NoRotation, 1}
		if d := e.Display; d != nil {
			p.pos, p.rot, p.size = d.Origin.Vec, d.Now.LeftRotation, 0
			for _, v := range p.rot {
				p.size += v * v
			}
		}
		drawn = append(drawn, p)
	}
	world.End()
	return drawn, ledger.Findings()
}

// visible compares two plays of a scene, with no help from the rules.
func visible(healthy, damaged []pose) bool {
	const from, until = 40, 200
	var speed, spin, off, turned, grown float64
	for n := from; n < until; n++ {
		h, d := healthy[n], damaged[n]
		speed += h.pos.Sub(healthy[n-1].pos).Len() / (until - from)
		spin += model.Arc(h.rot, healthy[n-1].rot).Len() / (until - from)
		off, turned, grown = max(off, h.pos.Sub(d.pos).Len()), max(turned, model.Arc(h.rot, d.rot).Len()), max(grown, math.Abs(d.size-h.size))
	}
	return off > max(visibleTicks*speed, 1e-3) || turned > max(visibleTicks*spin, 1e-3) || grown > 0.25
}

func TestHealthyScenesStaySilentUnderJitter(t *testing.T) {
	for kind := range scenes {
		for seed := *firstSeed; seed < *firstSeed+3**seeds; seed++ {
			_, findings := newScene(kind, seed).play(seed)
			for _, f := range findings {
				t.Errorf("%s, seed %d: %s: %s", kind, seed, f.Rule.Name, f.Message)
			}
		}
	}
}

func TestVisibleDamageIsFoundOnItsEntity(t *testing.T) {
	var shown, caught int
	for _, kind := range slices.Sorted(maps.Keys(scenes)) {
		line := fmt.Sprintf("%-20s", kind)
		for _, how := range slices.Sorted(maps.Keys(damages)) {
			var missed []uint64
			tried := 0
			for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
				healthy, _ := newScene(kind, seed).play(seed)
				s := newScene(kind, seed)
				s.damage(how)
				damaged, findings := s.play(seed)
				if !visible(healthy, damaged) {
					continue
				}
				tried++
				if !slices.ContainsFunc(findings, func(f model.Finding) bool { return slices.Contains(f.Entities(), strconv.Itoa(victim)) }) {
					missed = append(missed, seed)
				}
			}
			shown, caught = shown+tried, caught+tried-len(missed)
			line += fmt.Sprintf(" %s %d/%d %v", how, tried-len(missed), tried, missed[:min(len(missed), 3)])
		}
		t.Log(line)
	}
	rate := float64(caught) / float64(shown)
	if t.Logf("caught %d of %d: %.1f%%", caught, shown, 100*rate); !(rate >= leastCaught) {
		t.Errorf("want %.0f%% or more", 100*leastCaught)
	}
}
