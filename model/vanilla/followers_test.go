package vanilla

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestPlainFollowerTrailsByATickOfTravel(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		s := k.play(t)
		f := s.onlyFollower()
		s.expect("offset", model.At(f.Offset), vec{0.5, 1, 0.25})
		got := [...]float64{f.LagBlocks, f.LagTicks, f.PingTicks, f.GlideTicks, f.Lead}
		if got != [...]float64{0.25, 1, 0, 1, 0} || f.Overshoot != model.Number(0) || !f.Local || f.Predicts || f.Turns {
			t.Errorf("lag, ticks, ping, glide and lead are %v, overshoot %v", got, f.Overshoot)
		}
		found := s.expectFollowerFindings(lagWarning)[0]
		if found.At > 2500*time.Millisecond || len(found.Packets) == 0 || !strings.Contains(found.Fix, "2B − A") {
			t.Errorf("the walk began at 1.1 s, and the finding is %+v", found)
		}
	})
}

func TestPredictedFollowerKeepsUpAndOvershoots(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.lead = 1
		s := k.play(t)
		f := s.onlyFollower()
		s.about("lag", f.LagBlocks, 0, 0)
		s.about("lead", f.Lead, 1, 0)
		s.about("overshoot", f.Overshoot.Value, 0.25, 0)
		s.expectFollowerFindings(overshootInfo)
	})
}

func TestPingAddsToAFollowersLag(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.ping = 100 * time.Millisecond
		for lead, want := range [][]string{{lagWarning}, {lagWarning, overshootInfo}, 3: {overshootInfo}, 6: {"follower-overshoot warning"}} {
			if want == nil {
				continue
			}
			k.lead = float64(lead)
			s := k.play(t)
			f := s.onlyFollower()
			s.about("lag", f.LagTicks, 3-k.lead, 0.01)
			s.about("ping", f.PingTicks, 2, 0.3)
			s.about("lead", f.Lead, k.lead, 0.3)
			s.expectFollowerFindings(want...)
		}
	})
}

func TestLeadThatMatchesAnyPingRaisesNoWarning(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		for _, ping := range []time.Duration{20, 70, 130, 240} {
			k.ping, k.lead = ping*time.Millisecond, 1+float64(ping)/50
			s := k.play(t)
			s.about("lag", s.onlyFollower().LagTicks, 0, 1)
			for _, f := range s.ledger.Findings() {
				if f.Severity > rule.Info {
					t.Errorf("at %v: %s", k.ping, f.Message)
				}
			}
		}
	})
}

func TestFollowerOverAnUnevenLink(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.ping, k.jitter, k.seed = 80*time.Millisecond, 20*time.Millisecond, uint64(k.phase)
		s := k.play(t)
		s.about("lag", s.onlyFollower().LagTicks, 3, 0.75)
		s.about("lead", s.onlyFollower().Lead, 0, 0)
		s.expectFollowerFindings(lagWarning)

		k.lead = 3
		s = k.play(t)
		s.about("lead", s.onlyFollower().Lead, 3, 1)
		if k.phase == 49*time.Millisecond { // the worst phase leaves 0.8 ticks of lag
			s.expectFollowerFindings("follower-lag info", overshootInfo)
		} else {
			s.expectFollowerFindings(overshootInfo)
		}
	})
}

func TestAlternativesShowTheTrade(t *testing.T) {
	s := stroll{duration: 1, ping: 100 * time.Millisecond}.play(t)
	want := []model.FollowerOutcome{
		{Name: "teleport duration 0", LagTicks: 2.5, LagBlocks: 0.625, Judder: 0.25},
		{Name: "teleport duration 1", Duration: 1, LagTicks: 3, LagBlocks: 0.75},
		{Name: "2B − A", Duration: 1, Lead: 1, LagTicks: 2, LagBlocks: 0.5, Overshoot: 0.25},
		{Name: "lead matched to ping", Duration: 1, Lead: 3, Overshoot: 0.75},
		{Name: "riding", Rides: true},
	}
	if got := s.onlyFollower().Alternatives; !slices.Equal(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFollowerWithoutGlideIsDrawnAsRecomputed(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.duration = 0
		s := k.play(t)
		f, want := s.onlyFollower(), 0.5
		if k.protocol >= 770 {
			want = float64(k.phase)/float64(normalTick) - 0.5
		}
		s.about("lag", f.LagTicks, want, 0.01)
		s.about("recomputed lag", f.Alternatives[0].LagTicks, want, 0.01)
	})
}

func TestArmourStandTrailsByItsGlide(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.kind = "armor_stand"
		for _, k.every = range []int{1, 3} {
			s := k.play(t)
			want := 3.0
			if k.protocol == 777 && k.every == 1 {
				want = 3.67 // steps of 3 ticks that come every tick pile up in the queue
			}
			s.about("lag", s.onlyFollower().LagTicks, want, 0.3)
			s.expectFollowerFindings(lagWarning)
		}
	})
}

func TestFollowerOfAnotherPlayer(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.remote, k.ping = true, 100*time.Millisecond
		matching := int32(3)
		if k.protocol == 777 {
			matching = 2
		}
		for duration, want := range map[int32][]string{matching: nil, 6: {lagWarning}} {
			k.duration = duration
			s := k.play(t)
			if f := s.onlyFollower(); f.Leader != "7" || f.Local || f.Predicts || f.PingTicks > 0.5 {
				t.Errorf("leader %s, lead %v, ping %v", f.Leader, f.Lead, f.PingTicks)
			}
			s.expectFollowerFindings(want...)
		}
	})
	s := stroll{remote: true, duration: 1}.play(t)
	s.about("lag", s.onlyFollower().LagTicks, -2, 0.3)
	s.expectFollowerFindings("follower-lag info")
}

func TestOffsetThatTurnsWithTheView(t *testing.T) {
	for _, speed := range []float64{0, 0.2} {
		onEveryClient(t, func(t *testing.T, k stroll) {
			k.path = func(n int) pose {
				x := float64(min(max(n-20, 0), 70))
				return pose{vec{speed * x, 0, 0}, event.Look{Yaw: 4 * x, Pitch: 30 * math.Sin(x/10)}}
			}
			k.place = func(_ int, _, b pose) vec { // anchored eyes, ^-0.4 ^ ^1
				sin, cos := math.Sincos(b.Pitch * math.Pi / 180)
				return b.pos.Add(turnByYaw(vec{-0.4, 1.62 - sin, cos}, b.Yaw))
			}
			s := k.play(t)
			f := s.onlyFollower()
			s.expect("offset", model.At(f.Offset), vec{-0.4, 0, 1})
			s.about("pivot", f.Pivot, 1.62, 0)
			if fix := s.expectFollowerFindings(lagWarning)[0].Fix; !f.Turns || !strings.Contains(fix, `"center"`) || !strings.Contains(fix, "[0.40f, 0.00f, -1.00f]") {
				t.Errorf("turns is %v, and the fix %q", f.Turns, fix)
			}
		})
	}
}

func TestOffsetTurnsAboutACrouchingPlayersEyes(t *testing.T) {
	s := stroll{
		duration: 1,
		path: func(n int) pose {
			return pose{Look: event.Look{Yaw: 4 * float64(n), Pitch: 30 * math.Sin(float64(n)/10)}}
		},
		place: func(_ int, _, b pose) vec {
			sin, cos := math.Sincos(b.Pitch * math.Pi / 180)
			return turnByYaw(vec{0, 1.27 - sin, cos}, b.Yaw)
		},
		between: func(s *scene) { s.server(&event.Metadata{ID: me, Set: event.FieldPose, Pose: 5}) },
	}.play(t)
	s.about("pivot", s.onlyFollower().Pivot, 1.27, 0)
}

func TestFollowerOfAPlayerWhoSwervesJumpsAndSlides(t *testing.T) {
	poses, velocity := make([]pose, 402), vec{}
	for n := 21; n < len(poses); n++ {
		look := event.Look{Yaw: 90 * math.Sin(float64(n)/15)}
		if velocity = velocity.Mul(0.546); n%100 < 70 {
			velocity = velocity.Add(turnByYaw(vec{0, 0, 0.127}, look.Yaw))
		}
		poses[n] = pose{poses[n-1].pos.Add(velocity), look}
		poses[n].pos[1] = max(0, 1.25-math.Pow(float64(n%100-40)/5, 2))
	}
	for _, remote := range []bool{false, true} {
		for _, jitter := range []time.Duration{0, 20 * time.Millisecond} {
			s := stroll{duration: 1, ticks: 400, remote: remote, ping: 100 * time.Millisecond, jitter: jitter, path: func(n int) pose { return poses[max(n, 0)] }}.play(t)
			if f := s.onlyFollower(); f.Turns || f.Predicts || f.Ended || f.Stops < 3 || f.Overshoot.Value > 0.03 {
				t.Errorf("remote %v, jitter %v: turns %v, lead %v, ended %v, %d stops, overshoot %v", remote, jitter, f.Turns, f.Lead, f.Ended, f.Stops, f.Overshoot)
			}
		}
	}
}

func TestFollowerThatAppearsMidWalk(t *testing.T) {
	s := stroll{duration: 1, spawnAt: 30, ticks: 80, place: func(_ int, _, b pose) vec { return b.pos.Add(vec{0, 2, 0}) }}.play(t)
	if f := s.onlyFollower(); !f.Assumed || f.LagBlocks != 0.25 || f.Overshoot.Known {
		t.Errorf("assumed %v, lag %v, overshoot %v", f.Assumed, f.LagBlocks, f.Overshoot)
	}
}

func TestWalkThatBeginsAtTheSpawn(t *testing.T) {
	for _, lead := range []float64{0, 1} {
		s := stroll{duration: 1, lead: lead, ticks: 40, path: func(n int) pose { return walkTo15(n + 20) }}.play(t)
		s.about("lag", s.onlyFollower().LagBlocks, 0.25-0.25*lead, 0)
		s.about("lead", s.onlyFollower().Lead, lead, 0)
	}
}

func TestFollowersPingIsFoundWithoutBeingTold(t *testing.T) {
	for _, lead := range []float64{0, 1, 5} {
		s := stroll{duration: 1, lead: lead, ping: 200 * time.Millisecond, between: func(s *scene) { s.ledger.Ping = model.Measure{} }}.play(t)
		s.about("ping", s.onlyFollower().PingTicks, 4, 0)
		s.about("lead", s.onlyFollower().Lead, lead, 0)
	}
}

func TestFollowerThatIsTeleportedEvenAtRest(t *testing.T) {
	onEveryClient(t, func(t *testing.T, k stroll) {
		k.repeats, k.lead, k.ticks = true, 1, 500
		k.path = func(n int) pose { // a long rest, then the walk again
			return pose{pos: walkTo15(n).pos.Add(walkTo15(n - 300).pos)}
		}
		s := k.play(t)
		f := s.onlyFollower()
		if f.LagBlocks != 0 || f.Lead != 1 || f.Stops != 2 || f.Overshoot != model.Number(0.25) {
			t.Errorf("lag %v, lead %v, %d stops, overshoot %v", f.LagBlocks, f.Lead, f.Stops, f.Overshoot)
		}
		s.expectFollowerFindings(overshootInfo, overshootInfo)
	})
}

func TestFollowerThatIsMovedRarely(t *testing.T) {
	for _, every := range []int{2, 5, 10} {
		s := stroll{duration: int32(every), every: every}.play(t)
		s.about("lag", s.onlyFollower().LagTicks, float64(every), 0.1)
		s.expectFollowerFindings(lagWarning)
	}
}

func TestLookAlikesAreNotFollowers(t *testing.T) {
	pet := func(ease float64) stroll {
		var at vec
		return stroll{place: func(_ int, _, b pose) vec {
			at = at.Add(b.pos.Sub(at).Mul(ease))
			return at.Add(vec{0, 1, 1})
		}}
	}
	for name, k := range map[string]func() stroll{
		"rider": func() stroll { return stroll{rides: true} }, "lazy pet": func() stroll { return pet(0.1) },
		"pet": func() stroll { return pet(0.2) }, "eager pet": func() stroll { return pet(0.35) },
		"orbit": func() stroll {
			return stroll{place: func(n int, _, b pose) vec { return b.pos.Add(turnByYaw(vec{0, 1, 1}, 9*float64(n))) }}
		},
		"crossing": func() stroll {
			return stroll{place: func(n int, _, _ pose) vec { return vec{7, 0, 0.25 * float64(n-48)} }}
		},
		"beside for a moment": func() stroll {
			return stroll{place: func(n int, _, _ pose) vec {
				return vec{0.25 * float64(n-20), 0, 1 + 0.2*float64(max(35-n, 0, n-60))}
			}}
		},
	} {
		for _, remote := range []bool{false, true} {
			t.Run(fmt.Sprint(name, ", remote ", remote), func(t *testing.T) {
				walk := k()
				walk.duration, walk.remote, walk.ticks = 1, remote, 200
				s := walk.play(t)
				if all := s.world.Followers(); len(all) > 0 {
					t.Errorf("it follows with lag %v and offset %v", all[0].LagTicks, all[0].Offset)
				}
				s.expectFollowerFindings()
			})
		}
	}
}

func TestPartsOfAModelAreOneFollower(t *testing.T) {
	s := stroll{duration: 1, parts: 300}.play(t)
	if parts, named := s.onlyFollower().Parts, s.expectFollowerFindings(lagWarning)[0].Entities(); len(parts) != 300 || len(named) != 300 {
		t.Errorf("%d parts, %d in the finding", len(parts), len(named))
	}
}

func TestFollowerOutlivesRestGapsAndItsWorld(t *testing.T) {
	for _, ticks := range []int{100, 400} {
		s := stroll{duration: 1, ticks: ticks}.play(t)
		before := s.onlyFollower()
		if ticks > 100 {
			s.world.Forget()
		}
		s.server(&event.Respawn{Dimension: "the_nether"})
		s.ticks(30)
		if after := s.onlyFollower(); before.Ended || !after.Ended || len(after.Alternatives) != 5 || after.LagBlocks != 0.25 {
			t.Errorf("before %+v\nafter %+v", before, after)
		}
	}
}

func TestFollowersDoNotDependOnBeingWatched(t *testing.T) {
	k := stroll{protocol: 767, duration: 1, lead: 1, parts: 3, ping: 80 * time.Millisecond, jitter: 20 * time.Millisecond}
	plain := k.play(t)
	k.between = func(s *scene) {
		s.world.Advance(s.now)
		s.world.Followers()
		old := s.world
		s.ledger = s.ledger.Clone()
		s.world = old.Clone(s.ledger).(*World)
		old.Advance(s.now + 5*time.Second) // would spoil whatever the two shared
	}
	watched := k.play(t)
	if a, b := plain.onlyFollower(), watched.onlyFollower(); !reflect.DeepEqual(a, b) {
		t.Errorf("left alone %+v\nwatched %+v", a, b)
	}
}

// BenchmarkFollowers moves 10,000 displays among 200 walking players. An operation is one packet.
func BenchmarkFollowers(b *testing.B) {
	const players, displays = 200, 10_000
	for name, orbit := range map[string]float64{"following": 0, "orbiting": 2} {
		b.Run(name, func(b *testing.B) {
			w := New(model.NewLedger(), Options{})
			p := &event.Packet{Number: 1, Name: "teleport", Events: []event.Event{&event.Handshake{Protocol: 769}}}
			w.Apply(p)
			var walk, swing vec
			place := func(i int) vec {
				at := walk.Add(vec{float64(i%players%15) * 6, 0, float64(i%players/15) * 6})
				if i >= players {
					at = at.Add(swing).Add(vec{0, float64(i) / displays, 0})
				}
				return at
			}
			for i := range players + displays {
				kind := playerType
				if i >= players {
					kind = &event.EntityType{Name: "item_display"}
				}
				p.Events[0] = &event.Spawn{ID: int32(i), Type: kind, Pos: place(i)}
				w.Apply(p)
				p.Events[0] = &event.Metadata{ID: int32(i), Set: event.FieldTeleportDuration, TeleportDuration: 1}
				w.Apply(p)
			}
			move := &event.Teleport{}
			p.Events[0] = move
			b.ReportAllocs()
			for n := 0; b.Loop(); n++ {
				i, tick := n%(players+displays), float64(n/(players+displays))
				if i == 0 {
					p.At += normalTick
					walk, swing = walk.Add(turnByYaw(vec{0, 0, 0.25}, 3*tick)), turnByYaw(vec{0, 0, orbit}, 9*tick)
				}
				move.ID, move.Pos = int32(i), place(i)
				w.Apply(p)
			}
		})
	}
}

// Traces and leaders refer to each other by index, which any order of comings and goings must keep right.
func TestFollowersSurviveChurn(t *testing.T) {
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 2))
		s := stroll{duration: 1, parts: 5, remote: seed%2 == 0, protocol: 767 + int(seed%4), between: func(s *scene) {
			if s.now < 2500*time.Millisecond {
				return
			}
			id := []int32{me, stranger, held, held + 1, held + 4}[random.IntN(5)]
			switch random.IntN(150) {
			case 0:
				s.server(&event.Remove{IDs: []int32{id}})
			case 1:
				s.spawn(id, []string{"player", "armor_stand"}[random.IntN(2)], vec{8, 0, 0})
			case 2:
				s.teleport(id, vec{math.NaN(), 1e300, math.Inf(1)})
			case 3:
				s.mount(me, id)
			case 4:
				s.server(&event.Respawn{Dimension: "overworld"})
			case 5:
				s.world.Forget()
			}
		}}.play(t)
		search := those[*followerSearch](s.world.detectors)[0]
		for i, trace := range search.traces {
			if got := search.states.Of(s.world.env.ByID(trace.id).Slot).trace; int(got) != i+1 {
				t.Errorf("seed %d: entity %d has trace %d, want %d", seed, trace.id, got, i+1)
			}
		}
		if _, err := json.Marshal(s.world.Followers()); err != nil {
			t.Errorf("seed %d: %v", seed, err)
		}
	}
}

func TestJumpsAreNotLag(t *testing.T) {
	hopping := func(tick int) pose {
		p := walkTo15(tick)
		if n := float64((tick - 20) % 12); tick > 20 && tick < 80 {
			p.pos[1] = 0.42*n - 0.035*n*n
		}
		return p
	}
	s := stroll{path: hopping, duration: 1, ping: 100 * time.Millisecond, lead: 3}.play(t)
	s.about("the glide", s.onlyFollower().GlideTicks, 1, 0.3)
	s.expectFollowerFindings(overshootInfo)

	s = stroll{path: hopping, duration: 1, ping: 100 * time.Millisecond}.play(t)
	s.about("the lag", s.onlyFollower().LagTicks, 3, 0.3)
	s.expectFollowerFindings(lagWarning)
}
