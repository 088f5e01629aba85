package vixen

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	world "ticktap/model/snapshot"
	"ticktap/replay/record"
)

func TestDeltasBuildOnOlderValuesAcrossTheWrap(t *testing.T) {
	s := &scene{TB: t, Decoder: New(Setup{})}
	s.send(record.ToClient, welcome(1, math.MaxUint32-1))
	s.expect(at(math.MaxUint32-1).place(1, 10), "tick 4294967294, 1@10")
	s.expect(at(math.MaxUint32).step(1, 1, 5), "tick 4294967295, 1@15")
	s.expect(at(0).step(1, 2, -3), "tick 4294967296, 1@7")
	s.expect(at(0).place(1, 99), "")
	s.expect(at(math.MaxUint32).place(1, 99), "")
	s.expect(at(1).step(1, 1, 1), "tick 4294967297, 1@8")
}

func TestSixteenValuesAreKept(t *testing.T) {
	s := newScene(t, 0, nil)
	for tick := range uint32(20) {
		s.send(record.ToClient, at(tick).place(1, tick).end())
	}
	s.expect(at(20).step(1, 16, 100), "tick 20, 1@104")
}

func TestRemovalsDropTheBases(t *testing.T) {
	s := newScene(t, 0, nil)
	s.expect(at(1).place(1, 1).place(2, 2), "tick 1, 1@1, 2@2")
	s.expect(at(2, 1, 9), "tick 2, -1")
	s.expect(at(3, 1).step(1, 2, 1), "tick 3, 1, undecoded")
	s.expect(at(4).place(1, 5), "tick 4, 1@5")
}

func TestAGapDropsTheBases(t *testing.T) {
	s := newScene(t, 0, nil)
	s.expect(at(1).place(1, 1), "tick 1, 1@1")
	s.Decode(&record.Record{Kind: record.Gap}, 0, nil)
	s.expect(at(5).step(1, 4, 1).place(2, 3), "tick 5, 1, 2@3, undecoded")
}

func TestTheOwnerNamesThePlayer(t *testing.T) {
	s, lanes := newScene(t, 0, nil), named(spawnName).lanes
	s.expect(at(1).whole(1, 1, lanes, 1<<30, 0, 3).whole(2, 1, lanes, 1<<30, 0, 7), "self 2, tick 1, 1player 3, 2player 7")
	s.expect(at(2, 2).whole(3, 1, lanes, 1<<30, 0, 7), "self 3, tick 2, -2, 3player 7")
}

func TestOnlyTheAnswerToTheClientsPingIsARoundTrip(t *testing.T) {
	s := newScene(t, 0, nil)
	s.send(record.ToServer, timed(sessionPing, 2, 50))
	got := []string{
		s.send(record.ToClient, timed(sessionPing, 2, 40)), s.send(record.ToServer, timed(sessionPong, 2, 51)),
		s.send(record.ToClient, timed(sessionPong, 1, 41)), s.send(record.ToClient, timed(sessionPong, 2, 42)), s.send(record.ToClient, timed(sessionPong, 2, 43)),
	}
	if want := []string{"", "", "", "40 ms to tick 42", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAGamesOwnTypeIsNeverMisread(t *testing.T) {
	word := []lane{{32, false}}
	for name, w := range map[string]*writer{
		"of another size":           at(2).whole(1, 1, []lane{{9, true}}, 5).place(1, 2),
		"a float before the poses":  at(2).whole(1, 1, word, math.Float32bits(100)).place(1, 2),
		"a number after the poses":  at(2).place(1, 2).whole(1, 1, word, 5),
		"past the engine's indexes": at(2).place(1, 2).whole(1, 4, word, 5),
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, 0, nil)
			s.expect(at(1).place(1, 1), "tick 1, 1@1")
			s.expect(w, "unmapped")
			s.expect(at(3).place(1, 3), "")
		})
	}
	newScene(t, 0, nil).expect(at(1).whole(1, 1, word, sceneBit+maxPlausibleID-1).place(1, 1), "tick 1, 1@1")
	newScene(t, 0, nil).expect(at(1).whole(1, 1, word, maxPlausibleID).place(1, 1), "unmapped")
}

func TestDescribedTypesAreSteppedOver(t *testing.T) {
	// These names put the types at 1 and 2.
	c := describe(t, transformJSON+`,{"name":"Yard.Health","lanes":[["Points",8,false],[16,true]]},{"name":"Yard.Fuel","lanes":[]}`)
	s := newScene(t, 0, c)
	s.expect(at(1).whole(2, 1, []lane{{8, false}, {16, true}}).place(1, 1).whole(1, 2, pose), "tick 1, 2, 1@1")
}

func TestComponentsThatDoNotFit(t *testing.T) {
	c, odd := describe(t, transformJSON), []lane{{5, false}}
	newScene(t, 0, c).expect(at(1).place(1, 1).whole(1, 1, odd), "unmapped")

	s := newScene(t, 0, c)
	s.expect(at(1).place(1, 1), "tick 1, 1@1")
	s.expect(at(2).place(1, 2).whole(1, 1, odd), "undecoded")
	s.expect(at(3).step(1, 2, 2), "tick 3, 1@3")
	twin := &scene{TB: t, Decoder: s.Clone()}
	s.expect(at(4).step(1, 2, 2), "unmapped")
	twin.expect(at(4).whole(1, 1, odd), "undecoded")
	twin.expect(at(5).step(1, 2, 2), "tick 5, 1@5")
	twin.expect(at(6).whole(1, 1, odd), "unmapped")
}

func TestTheContentHashNamesATransformOfFewerAxes(t *testing.T) {
	flat := named(transformName + "[XZ]")
	s := newScene(t, newRegistry([]component{flat}).manifest, nil)
	s.expect(at(1).whole(1, 0, []lane{{16, true}, {16, true}, {8, true}}, 1<<15+4, math.MaxUint16, 9), "tick 1, 1@4")
	if u := s.snapshot.Entities[0]; u.Set != event.PartX|event.PartZ|event.PartTeleport || u.Pos[2] != 1000 || u.Teleport != 9 {
		t.Errorf("got %+v", u)
	}
}

func TestBadComponentsFilesNameTheCause(t *testing.T) {
	with := func(other string) string { return `{"components":[` + transformJSON + `,` + other + `]}` }
	for text, want := range map[string]string{
		`rules: []`:                               "not a components file",
		`{}`:                                      "doesn't list",
		`{"tick_rate":-1}`:                        "tick_rate",
		with(transformJSON):                       "twice",
		with(`{"name":"A"}`):                      `no "lanes"`,
		with(`{"lanes":[]}`):                      `no "name"`,
		with(`{"name":"A","lanes":[[33,true]]}`):  "lane 1",
		with(`{"name":"A","lanes":[[0,true]]}`):   "lane 1",
		with(`{"name":"A","lanes":[],"hash":1}`):  "its hash",
		with(`{"name":"A","lanes":[],"index":2}`): "a type is missing",
		with(`{"name":"` + parentName + `","lanes":[[8,true]]}`): "another version",
		`{"manifest":1,"components":[` + transformJSON + `]}`:    "a type is missing",
	} {
		if _, err := ParseComponents(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestTheRateIsFittedThroughJitterStallsAndASlowSpell(t *testing.T) {
	for _, rate := range []int{10, 20, 30, 45, 60, 64, 128} {
		for seed := range uint64(10) {
			random, tick := rand.New(rand.NewPCG(seed, 1)), time.Second/time.Duration(rate)
			var fit Fit
			var sent, arrives time.Duration
			for i := uint32(0); sent < 20*time.Second; i++ {
				if sent += tick; sent > 5*time.Second && sent < 8*time.Second {
					sent += tick
				}
				delay := time.Duration(random.IntN(30)) * time.Millisecond
				if random.IntN(rate) == 0 {
					delay += 300 * time.Millisecond
				}
				arrives = max(arrives, sent+delay)
				fit.Take(&record.Record{Time: arrives, Kind: record.Binary, Data: at(i - 100).end()})
			}
			if got := fit.Rate(time.Second); got != float64(rate) {
				t.Errorf("seed %d: fitted %g, want %d", seed, got, rate)
			}
		}
	}
}

func TestAStatedRateHoldsUnlessTheServerIsFaster(t *testing.T) {
	c := describe(t, transformJSON)
	c.tickRate = 50
	for fitted, want := range map[float64]float64{0: 50, 40: 50, 51: 50, 52: 52} {
		New(Setup{c, fitted}).Decode(&record.Record{Kind: record.Binary, Data: welcome(1, 0)}, 1, func(p *event.Packet) {
			if hello, _ := p.Events[0].(*event.Hello); hello.TickRate != want {
				t.Errorf("with %g fitted, the rate is %g, want %g", fitted, hello.TickRate, want)
			}
		})
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(at(1).place(1, 1).end(), at(2, 5).step(1, 1, 3).end(), false)
	f.Add(at(1).whole(1, 1, named(rigidBodyName).lanes).place(1, 1).end(), timed(sessionPong, 1, 9), true)
	c := describe(f, transformJSON+`,{"name":"`+rigidBodyName+`"},{"name":"`+spawnName+`"}`)
	f.Fuzz(func(t *testing.T, first, second []byte, described bool) {
		var setup Setup
		if described {
			setup.Components = c
		}
		var fit Fit
		d, w, packets := New(setup), world.New(model.NewLedger(), world.Choice{}), 0
		messages := [][]byte{join(0), timed(sessionPing, 1, 0), first, second, first}
		for i, data := range messages {
			r := record.Record{Time: time.Duration(i) * time.Second, Kind: record.Binary, Data: data}
			if i < 2 {
				r.Dir = record.ToServer
			}
			fit.Take(&r)
			d.Decode(&r, i+1, func(p *event.Packet) { packets++; w.Apply(p) })
			d = d.Clone()
		}
		w.End()
		for _, e := range w.Entities(nil) {
			if math.IsNaN(e.Drawn.Len()) {
				t.Errorf("%s is drawn at %v", e.ID, e.Drawn)
			}
		}
		if rate := fit.Rate(0); packets != len(messages) || rate > maxRate {
			t.Errorf("%d packets, and a rate of %g", packets, rate)
		}
	})
}

func FuzzParseComponents(f *testing.F) {
	f.Add(`{"tick_rate":30,"components":[` + transformJSON + `,{"name":"A","priority":30,"lanes":[["x",9,true]]}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		if c, err := ParseComponents(text); err == nil && newScene(t, 0, c).send(record.ToClient, at(1).place(1, 1).end()) == "" {
			t.Error("a snapshot is neither read nor complained of")
		}
	})
}

// BenchmarkThousandEntities decodes and judges 10 s in which all of them move at 60 Hz.
func BenchmarkThousandEntities(b *testing.B) {
	const entities, rate, seconds = 1000, 60, 10
	records := []record.Record{{Kind: record.Binary, Dir: record.ToServer, Data: join(0)}, {Kind: record.Binary, Data: welcome(1, 0)}}
	for tick := range uint32(rate * seconds) {
		w := at(tick)
		for id := range uint32(entities) {
			if tick == 0 {
				w.place(id+1, id)
			} else {
				w.step(id+1, 1, 3)
			}
		}
		records = append(records, record.Record{Time: time.Duration(tick) * time.Second / rate, Kind: record.Binary, Data: w.end()})
	}
	for b.Loop() {
		ledger := model.NewLedger()
		d, w := New(Setup{TickRate: rate}), world.New(ledger, world.Choice{})
		for i := range records {
			d.Decode(&records[i], i+1, w.Apply)
		}
		if ledger.Examined.Updates != entities*rate*seconds {
			b.Fatal(ledger.Examined)
		}
	}
	b.ReportMetric(float64(b.N)*seconds/b.Elapsed().Seconds(), "x-real-time")
}
