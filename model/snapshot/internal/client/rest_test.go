package client

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/body"
	"ticktap/model/event"
	"ticktap/model/internal/predict"
	"ticktap/model/internal/slot"
)

// totals is what the rules make of a client's calls.
type totals struct {
	sampled, starved, unresolved, omits, moving, frozen int
	elapsed                                             float64
}

type counting struct {
	Observer
	totals
	moving, frozen map[slot.Key]int
}

func (*counting) Arriving(*Arrival)                           {}
func (*counting) Clocked(*Arrival)                            {}
func (*counting) Removing(*Entity)                            {}
func (*counting) Snapped(*Entity, Snap)                       {}
func (*counting) BodyUpdated(*Arrival, *Entity, body.Outcome) {}
func (*counting) Sampling(*Arrival, *Entity)                  {}
func (*counting) Restarting()                                 {}

func (o *counting) Applied(a *Arrival) {
	if a.Omits {
		o.omits++
	}
}

func (o *counting) Moved(_ *Arrival, m *Move) {
	if key := m.Entity.key; m.Kind == Stepped {
		o.totals.moving += o.moving[key] + m.Frozen
		o.totals.frozen += o.frozen[key] + m.Frozen
		o.elapsed, o.moving[key], o.frozen[key] = o.elapsed+m.Elapsed+m.SpeedBefore, 0, 0
	}
}

func (o *counting) Ticked(t *Tick) bool {
	o.sampled, o.starved, o.unresolved = o.sampled+t.Times*t.Sampled, o.starved+t.Times*t.Starved, o.unresolved+t.Times*t.Unresolved
	for _, m := range t.Moving {
		if o.moving[m.Key] += t.Times; m.Frozen {
			o.frozen[m.Key] += t.Times
		}
	}
	return false
}

func newCounted(t *testing.T, preset string, hello event.Hello) (*Client, *counting) {
	choice, err := Choice{}.With(preset, []string{"capacity=12", "slow:delay=900ms"})
	if err != nil {
		t.Fatal(err)
	}
	o := &counting{moving: map[slot.Key]int{}, frozen: map[slot.Key]int{}}
	c := New(choice, o, predict.New(0))
	c.Hello(&hello)
	return c, o
}

func randomUpdate(random *rand.Rand, id func() string) event.Update {
	u := event.Update{ID: id(), Set: event.PartPos, Pos: event.Vec{random.Float64() * 6}}
	switch random.IntN(12) {
	case 0, 1, 2:
		u.Set, u.Parent = u.Set|event.PartParent, id()
	case 3:
		u.Set, u.Type = u.Set|event.PartType, "slow"
	case 4:
		u.Set, u.Body = u.Set|event.PartBody, random.IntN(2) == 0
	case 5:
		u.Set, u.Teleport = u.Set|event.PartTeleport, random.Int64()
	}
	return u
}

// drawn leaves out what an ease has yet to cover once it is within the tolerance.
func drawn(c *Client, e *Entity) model.Entity {
	v := c.Describe(e)
	if v.State == model.Unresolved && c.set.eases() {
		v.Drawn.Vec = event.Vec{}
	}
	return v
}

func TestSleepChangesNothing(t *testing.T) {
	hellos := []event.Hello{{TickRate: 30}, {TickRate: 30, Quiet: true}, {TickRate: 30, Sparse: true}, {TickRate: 30, Vixen: true}}
	for seed := range 4 * len(Presets()) {
		random, preset, hello := rand.New(rand.NewPCG(uint64(seed), 0)), Presets()[seed/4], hellos[seed%4]
		sleeping, got := newCounted(t, preset, hello)
		wakeful, want := newCounted(t, preset, hello)
		id := func() string { return strconv.Itoa(random.IntN(24)) }
		p, slept := event.Packet{}, 0
		for tick := 0; tick < 2000; tick++ {
			if random.IntN(150) == 0 {
				tick += random.IntN(90) // a stall
			}
			p.Number, p.At = p.Number+1, max(p.At, time.Duration(tick)*time.Second/30+time.Duration(random.IntN(50))*time.Millisecond)
			s := event.Snapshot{Stamp: float64(tick - 2*(random.IntN(40)/39)), Unit: event.Ticks}
			if random.IntN(8) == 0 {
				s.Entities = append(s.Entities, randomUpdate(random, id))
			}
			if random.IntN(60) == 0 {
				s.Removed = append(s.Removed, id())
			}
			if tick%100 == 0 {
				sleeping = sleeping.Clone(got, sleeping.player)
			}
			for _, c := range []*Client{sleeping, wakeful} {
				c.Advance(p.At)
				c.Snapshot(&p, &s)
				c.Redraw()
			}
			wakeful.wakeAll()
			if slept += len(sleeping.byID) - len(sleeping.Awake()); got.totals != want.totals {
				t.Fatalf("%s, %+v, tick %d: counted %+v, want %+v", preset, hello, tick, got.totals, want.totals)
			}
			if e := sleeping.byID[id()]; e != nil {
				if a, b := drawn(sleeping, e), drawn(wakeful, wakeful.byID[e.id]); !reflect.DeepEqual(a, b) {
					t.Fatalf("%s, %+v, tick %d:\ndrew %+v\nwant %+v", preset, hello, tick, a, b)
				}
			}
		}
		if slept == 0 {
			t.Errorf("%s, %+v: nothing slept", preset, hello)
		}
	}
}

func TestOnlyRecentEntitiesAreAwake(t *testing.T) {
	for _, hello := range []event.Hello{{TickRate: 30}, {TickRate: 30, Sparse: true}} {
		for _, preset := range Presets() {
			c, _ := newCounted(t, preset, hello)
			for tick := range 600 {
				p := event.Packet{Number: tick + 1, At: time.Duration(tick) * time.Second / 30}
				u := event.Update{ID: strconv.Itoa(tick), Set: event.PartPos | event.PartParent, Parent: []string{"", "0", "missing"}[tick%3]}
				c.Advance(p.At)
				c.Snapshot(&p, &event.Snapshot{Stamp: float64(tick), Unit: event.Ticks, Entities: []event.Update{u}})
			}
			if n := len(c.Awake()); n < restTicks || n > 3*restTicks {
				t.Errorf("%s, %+v: %d of 600 are awake", preset, hello, n)
			}
		}
	}
}
