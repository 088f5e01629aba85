package tune

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/record"
)

const (
	// tolerable is the share of motion, in per cent, that may be frozen.
	tolerable = 0.1
	// batchWork is about how many entity updates each world takes in one go, so that it stays in the cache.
	batchWork = 20_000
)

// variant is the world under one changed setting.
type variant struct {
	value  float64
	label  string
	world  *snapshot.World
	ledger *model.Ledger
}

// dial is a setting to vary.
type dial struct {
	key, unit string
	values    []float64
	// forBodies is false for the settings of buffers.
	forBodies bool
	judge     func(*Sweep, []variant)
	variants  []variant
}

func dials() []*dial {
	return []*dial{
		{key: "delay", unit: "ms", values: []float64{25, 50, 75, 100, 125, 150, 200, 250, 300, 400, 500, 750, 1000}, judge: judgeDelay},
		{key: "extrapolate", unit: "ms", values: []float64{0, 25, 50, 100, 150, 250, 400}, judge: judgeExtrapolation},
		{key: "position_strength", values: []float64{2, 5, 10, 20, 40}, forBodies: true, judge: judgeStrength},
		{key: "hard_snap_distance", values: []float64{0.5, 1, 2, 5, 10, 20}, forBodies: true, judge: judgeSnaps},
	}
}

func frozen(v variant) float64 {
	return percent(v.ledger.Smoothness.Frozen, v.ledger.Smoothness.Moving)
}

func bodyError(v variant) float64 {
	return v.ledger.Smoothness.BodyError / float64(max(v.ledger.Smoothness.BodyUpdates, 1))
}

func (s *Sweep) fill(variants []variant, first, second string, measure func(variant) [2]float64) {
	s.Measures = [2]string{first, second}
	for _, v := range variants {
		s.Rows = append(s.Rows, Row{v.label, measure(v)})
	}
}

func judgeDelay(s *Sweep, variants []variant) {
	s.fill(variants, "% of motion starved", "ms behind", func(v variant) [2]float64 { return [2]float64{frozen(v), v.value} })
	why := "the smallest that starves under 0.1% of the time"
	if slices.ContainsFunc(variants, alwaysExtrapolates) {
		why += ", and is a tick more than any that always extrapolates"
	}
	s.recommendFirst(why, "every one starves 0.1% of the time or more: remove the stalls", func(r Row) bool {
		tooClose := func(v variant) bool {
			return alwaysExtrapolates(v) && variants[slices.Index(s.Rows, r)].value < v.value+timecode.Millis(v.world.Status().Tick)
		}
		return r.Measures[0] < tolerable && !slices.ContainsFunc(variants, tooClose)
	})
}

func alwaysExtrapolates(v variant) bool {
	return slices.ContainsFunc(v.ledger.Findings(), func(f model.Finding) bool { return f.Rule == rule.AlwaysExtrapolates })
}

func judgeExtrapolation(s *Sweep, variants []variant) {
	s.fill(variants, "% of motion starved", "largest jump", func(v variant) [2]float64 { return [2]float64{frozen(v), v.ledger.Smoothness.Jump} })
	s.recommendFirst("the least that starves under 0.1% of the time at the present delay", "none is enough at the present delay",
		func(r Row) bool { return r.Measures[0] < tolerable })
}

func judgeStrength(s *Sweep, variants []variant) {
	// The speed at which a spring pulls goes with its strength times the error.
	s.fill(variants, "mean error", "mean pull a second", func(v variant) [2]float64 { return [2]float64{bodyError(v), v.value * bodyError(v)} })
	gentlest, stiffest := s.Rows[0].Measures[0], s.Rows[len(s.Rows)-1].Measures[0]
	s.recommendFirst("the gentlest that removes three quarters of the error that stiffness can", "",
		func(r Row) bool {
			return r.Measures[0] <= stiffest+max(0, gentlest-stiffest)/4 || r.Value == s.Rows[len(s.Rows)-1].Value
		})
}

func judgeSnaps(s *Sweep, variants []variant) {
	s.fill(variants, "hard snaps", "mean error", func(v variant) [2]float64 { return [2]float64{float64(v.ledger.Counters.HardSnaps), bodyError(v)} })
	// One step further must gain nothing: what is left then are real jumps, which are better snapped than slid.
	s.recommendFirst("the smallest beyond which the next one snaps no less", "each larger one snaps less: send updates more often", func(r Row) bool {
		i := slices.Index(s.Rows, r)
		return r.Measures[0] == 0 || i+1 < len(s.Rows) && s.Rows[i+1].Measures[0] == r.Measures[0]
	})
}

// stream turns the dials of buffers, and then those of bodies if it has met any.
func (j Job) stream(ctx context.Context, result *Result) error {
	metBodies, err := j.turn(ctx, result, false)
	if metBodies && err == nil {
		_, err = j.turn(ctx, result, true)
	}
	return err
}

// turn decodes the recording once, and hands its packets to every variant.
func (j Job) turn(ctx context.Context, result *Result, forBodies bool) (metBodies bool, err error) {
	all := slices.DeleteFunc(dials(), func(d *dial) bool { return d.forBodies != forBodies })
	var worlds []variant
	for _, d := range all {
		for _, value := range d.values {
			changes := []string{d.key + "=" + label(value, d.unit)}
			if d.key == "delay" {
				// A buffer that can't reach back so far would hide what the delay does.
				changes = append(changes, "capacity="+strconv.Itoa(32+int(value)/8))
			}
			choice, err := j.Options.Client.With("", changes)
			if err != nil {
				return false, err
			}
			v := variant{value: value, label: label(value, d.unit), ledger: model.NewLedger()}
			v.world = snapshot.New(v.ledger, choice)
			d.variants, worlds = append(d.variants, v), append(worlds, v)
		}
	}
	s := replay.NewSession(j.Log, j.Options)
	if err := j.feed(ctx, s, worlds); err != nil {
		return false, err
	}
	c := s.Connections()[0]
	if err := c.ComponentsError(); err != nil {
		return false, err
	}
	result.Client = fmt.Sprintf("%s (%s)", c.World.Status().Client, c.World.Status().Assumes)
	for _, d := range all {
		if d.forBodies || d.variants[0].ledger.Smoothness.Moving > 0 {
			s := Sweep{Setting: d.key}
			d.judge(&s, d.variants)
			if world, ok := c.World.(*snapshot.World); ok && d.key == "delay" {
				s.Why += capacityNote(world, s.Recommended)
			}
			if !d.forBodies && slices.ContainsFunc(c.Ledger.Findings(), isSlowServer) {
				s.Recommended, s.Why = "", "the server is slow, and no setting makes up for that: see slow-server in 'ticktap report'"
			}
			result.Sweeps = append(result.Sweeps, s)
		}
	}
	if world, ok := c.World.(*snapshot.World); ok && !forBodies {
		err = j.sweepEasing(ctx, world, result)
	}
	return c.Ledger.Smoothness.BodyUpdates > 0, err
}

func isSlowServer(f model.Finding) bool { return f.Rule == rule.SlowServer && f.Severity != rule.Info }

// capacityNote says so if the client's own buffer is too small for a delay.
func capacityNote(client *snapshot.World, delay string) string {
	length, err := time.ParseDuration(delay)
	if samples := client.CapacityFor(length); err == nil && samples > 0 {
		return fmt.Sprintf(", with capacity=%d", samples)
	}
	return ""
}

// batch is copies of packets, whose memory is reused.
type batch struct {
	packets []event.Packet
	updates []event.Update
}

func (b *batch) add(p *event.Packet) {
	kept := *p
	kept.Events = nil
	for _, e := range p.Events {
		switch e := e.(type) {
		case *event.Snapshot:
			s, from := *e, len(b.updates)
			b.updates = append(b.updates, e.Entities...)
			s.Entities, s.Removed = b.updates[from:], slices.Clone(e.Removed)
			kept.Events = append(kept.Events, &s)
		case *event.Hello:
			kept.Events = append(kept.Events, new(*e))
		case *event.RoundTrip:
			kept.Events = append(kept.Events, new(*e))
		case *event.Input:
			kept.Events = append(kept.Events, new(*e))
		}
	}
	b.packets = append(b.packets, kept)
}

func (j Job) feed(ctx context.Context, s *replay.Session, worlds []variant) error {
	var b batch
	flush := func(then func(variant)) error {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for _, v := range worlds {
			group.Go(func() error {
				for i := range b.packets {
					v.world.Apply(&b.packets[i])
				}
				then(v)
				return ctx.Err()
			})
		}
		err := group.Wait()
		b = batch{b.packets[:0], b.updates[:0]}
		return err
	}
	end := j.Log.Horizon()
	s.Observe(func(_ *replay.Connection, p *event.Packet) { b.add(p) })
	for began := time.Duration(0); ; {
		r, err := s.Step(end)
		switch {
		case r == nil || err != nil:
			return cmp.Or(err, flush(func(v variant) { v.world.End() }))
		case r.Kind == record.Gap && (r.Conn == 0 || r.Conn == j.Options.Conn):
			err = flush(func(v variant) { v.world.Forget() })
		case s.From() != began:
			began = s.From() // what led up to a clip's window doesn't count
			err = flush(func(v variant) { v.ledger.Smoothness, v.ledger.Counters.HardSnaps = model.Smoothness{}, 0 })
		case len(b.updates)+len(b.packets) >= batchWork:
			err = flush(func(variant) {})
			j.Progress(float64(r.Time) / float64(end+1))
		}
		if err != nil {
			return err
		}
	}
}
