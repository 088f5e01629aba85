package demo

import (
	"bytes"
	"reflect"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"ticktap/decode/minecraft"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// tape is a recording in memory.
type tape []record.Record

func (records *tape) Append(r record.Record) error {
	r.Data = bytes.Clone(r.Data)
	*records = append(*records, r)
	return nil
}

func recorded(t *testing.T, s Scene) tape {
	t.Helper()
	var records tape
	if err := s.Record(&records); err != nil {
		t.Fatal(err)
	}
	return records
}

// decode passes on every event, and fails the test on any trouble.
func (records tape) decode(t *testing.T, each func(event.Event)) {
	t.Helper()
	decoder := minecraft.New(record.Opening{Game: record.Minecraft, Source: record.Proxy})
	for i, r := range records {
		if r.Kind != record.Binary {
			continue
		}
		decoder.Decode(&r, i, func(p *event.Packet) {
			for _, e := range p.Events {
				if trouble, ok := e.(*event.Trouble); ok {
					t.Fatalf("record %d: %+v", i, trouble)
				}
				each(e)
			}
		})
	}
}

func (records tape) countKinds(t *testing.T) map[string]int {
	t.Helper()
	kinds := map[string]int{}
	records.decode(t, func(e event.Event) { kinds[e.Kind()]++ })
	return kinds
}

func TestEveryMinecraftSceneRecords(t *testing.T) {
	for _, s := range Scenes() {
		if s.Game != record.Minecraft {
			continue
		}
		t.Run(s.Name, func(t *testing.T) {
			records := recorded(t, s)
			if !reflect.DeepEqual(records, recorded(t, s)) {
				t.Error("a second recording differs from the first")
			}
			last := records[len(records)-1]
			if records[0].Kind != record.Open || last.Kind != record.Close {
				t.Errorf("records run from kind %d to %d, want Open to Close", records[0].Kind, last.Kind)
			}
			if over := last.Time - s.Length; over < 0 || over > tickLength {
				t.Errorf("lasts %v, want %v", last.Time, s.Length)
			}
			for i, r := range records[1:] {
				if r.Time < records[i].Time {
					t.Fatalf("record %d goes back in time", i+1)
				}
			}
			kinds := records.countKinds(t)
			if kinds["confirm"] != kinds["player_teleport"] || kinds["game_time"] != int(s.Length/time.Second) {
				t.Errorf("want every teleport confirmed and the time once a second, got %v", kinds)
			}
		})
	}
}

func TestVillageHasSomeOfEverything(t *testing.T) {
	kinds := recorded(t, village()).countKinds(t)
	for kind, want := range map[string]int{"spawn": 24, "pickup": 3, "remove": 3, "tick_end": 600, "probe": 64} {
		if kinds[kind] != want {
			t.Errorf("%d of %s, want %d", kinds[kind], kind, want)
		}
	}
	for _, kind := range []string{"move", "sync", "head_turn", "passengers", "metadata", "chunk", "player_move"} {
		if kinds[kind] == 0 {
			t.Errorf("no %s", kind)
		}
	}
}

func TestStepsMovesOnlyLivingEntitiesInSteps(t *testing.T) {
	types := map[int32]string{}
	lengths := map[string]int{}
	recorded(t, steps()).decode(t, func(e event.Event) {
		switch e := e.(type) {
		case *event.Spawn:
			types[e.ID] = e.Type.Name
		case *event.Move:
			for _, step := range e.Steps {
				lengths[types[e.ID]] = max(lengths[types[e.ID]], step.Ticks)
			}
		}
	})
	if want := map[string]int{"player": 2, "zombie": 3, "pig": 3}; !reflect.DeepEqual(lengths, want) {
		t.Errorf("longest steps %v, want %v", lengths, want)
	}
}

func TestSceneRunsInEveryVersion(t *testing.T) {
	for _, number := range mcencode.Numbers() {
		s := steps()
		s.Protocol, s.Length = number, 4*time.Second
		if kinds := recorded(t, s).countKinds(t); kinds["spawn"] != 5 || kinds["sync"]+kinds["teleport"] != 2 {
			t.Errorf("protocol %d: want 5 spawns, and a position at each end of the jump; got %v", number, kinds)
		}
	}
}

func TestRelativeMovesDoNotDrift(t *testing.T) {
	// Each step is 0.4 of a unit over a whole number, which would be lost if steps were rounded.
	const step, length = -100.4 / event.DeltaScale, 300
	s := steps()
	s.Length = (length + 1) * tickLength
	s.script = func(s *stage) {
		s.spawn("item_display", func(tick int) pose { return pose{pos: spot(float64(tick)*step, 0)} })
	}
	var units int32
	recorded(t, s).decode(t, func(e event.Event) {
		if move, ok := e.(*event.Move); ok {
			units += move.Delta[0]
		}
	})
	if want := int32(-100.4 * length); units != want {
		t.Errorf("moves add up to %d, want %d", units, want)
	}
}

func TestServerFollowsTheClientThroughATeleport(t *testing.T) {
	var me *actor
	s := steps()
	s.Length = time.Second
	s.walk = func(tick int) pose { return pose{pos: spot(float64(tick), 0)} }
	s.script = func(s *stage) {
		me = s.me
		s.when(func() bool { return s.tick == 10 }, func() { s.teleport(pose{pos: spot(0, 5)}) })
	}
	recorded(t, s)
	if want := spot(10, 5); me.pos != want {
		t.Errorf("the server has the player at %v, want %v", me.pos, want)
	}
}

func TestScriptMistakeIsAnError(t *testing.T) {
	s := steps()
	s.script = func(s *stage) { s.spawn("unicorn", standing(spot(0, 0))) }
	if err := s.Record(new(tape)); err == nil || !strings.Contains(err.Error(), `no entity type "unicorn"`) {
		t.Errorf("got %v, want the unknown type named", err)
	}
}

func TestFind(t *testing.T) {
	if s, err := Find("steps"); err != nil || s.Name != "steps" {
		t.Errorf("Find(steps) = %q, %v", s.Name, err)
	}
	if _, err := Find("town"); err == nil || !strings.Contains(hint.Of(err), "village, steps") {
		t.Errorf("Find(town) = %v with hint %q, want the scenes listed", err, hint.Of(err))
	}
}
