package debugger

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/replay"
	"ticktap/replay/ttap"
)

type bench struct {
	*testing.T
	*Debugger
}

func open(t *testing.T, sample string) bench {
	rec, err := replay.Open("sample:" + sample)
	if err != nil {
		t.Fatal(err)
	}
	b := bench{t, New(replay.NewTimeline(rec.Log, replay.Options{}), Options{Paused: true})}
	b.do("pause")
	return b
}

// do runs commands as a script would, and returns the last one's output with any notices.
func (b bench) do(lines ...string) (out string) {
	b.Helper()
	for _, line := range lines {
		var err error
		if out, err = b.Exec(line); err == nil {
			err = b.Settle()
		}
		if err != nil {
			b.Fatalf("%s: %v", line, err)
		}
	}
	return out + strings.Join(b.Notices(), "\n")
}

func (b bench) expect(expression, want string) {
	b.Helper()
	if got := b.do("print " + expression); got != want {
		b.Errorf("%s is %s, want %s", expression, got, want)
	}
}

func TestSteppingBackUndoesSteppingForward(t *testing.T) {
	b := open(t, "village")
	b.do("seek packet 500")
	var seen []string
	for range 30 {
		seen = append(seen, fmt.Sprint(b.Session().Now(), b.Entities(nil)[0].Wire, b.Conn().Ledger.Counters))
		b.do("step packet")
	}
	b.expect("packet", "530")
	for _, want := range slices.Backward(seen) {
		if b.do("back packet"); fmt.Sprint(b.Session().Now(), b.Entities(nil)[0].Wire, b.Conn().Ledger.Counters) != want {
			t.Fatalf("going back doesn't give %s", want)
		}
	}
	b.do("seek 2s", "step 4", "back tick", "seek +1s", "seek -100ms")
	b.expect("at_ms", "3050")
}

func TestFindingsAreSteppedThrough(t *testing.T) {
	b := open(t, "course")
	findings := b.Findings()
	b.do("step 2 findings")
	if b.Session().Now() != findings[1].At || b.Selected() != "me" {
		t.Errorf("at %v with %q selected", b.Session().Now(), b.Selected())
	}
	if b.do("back finding"); b.Session().Now() != findings[0].At {
		t.Errorf("at %v", b.Session().Now())
	}
}

func TestBreakpointOnFindingsHitsEachOnce(t *testing.T) {
	b := open(t, "course")
	b.do(`break rule == "correction"`)
	for i, c := range b.Timeline().Head().Connections()[0].Ledger.Corrections() {
		if out := b.do("continue"); b.Session().Now() != c.At || !strings.Contains(out, "by me: correction") {
			t.Fatalf("correction %d is at %v; stopped at %v with %q", i, c.At, b.Session().Now(), out)
		}
	}
	if out := b.do("continue"); b.Breakpoints()[0].Hits < 5 || !strings.Contains(out, "no breakpoint was hit") {
		t.Errorf("%d hits, then %q", b.Breakpoints()[0].Hits, out)
	}
}

func TestBreakpointsOnEntitiesEventsAndCounters(t *testing.T) {
	for condition, check := range map[string]string{
		`error > 5 && type == "crate"`: `id == "red" && at_ms == 5000`,
		`state == "snapped"`:           `id == "red" && at_ms == 5000`,
		`packet == 100`:                `packet == 100`,
		`hard_snaps > 0`:               `hard_snaps == 1 && at_ms <= 5050`,
	} {
		b := open(t, "crates")
		b.do("break "+condition, "continue")
		b.expect(check, "true")
	}
}

func TestPlayingPausesAtABreakpointAndGoesOn(t *testing.T) {
	b := open(t, "crates")
	b.do("break hard_snaps > 0", "play")
	for range 100 {
		b.Advance(70 * time.Millisecond)
	}
	if p := b.Player(); !p.Paused() || p.At() > 5050*time.Millisecond {
		t.Fatalf("at %v", p.At())
	}
	b.do("play")
	b.Advance(time.Second)
	if p := b.Player(); p.Paused() {
		t.Errorf("hit again at %v", p.At())
	}
}

func TestSettingsRecompute(t *testing.T) {
	b := open(t, "jitter")
	b.do("seek 12s")
	b.expect("starved", "8")
	b.do("client geckos", "set delay = 1s")
	if b.expect("at_ms", "12000"); len(b.Findings()) != 0 || b.Conn().World.Status().Client != "geckos" {
		t.Errorf("%+v", b.Findings())
	}
}

func TestSelectAndFilter(t *testing.T) {
	b := open(t, "village")
	b.do("seek 3s", "select Runner")
	b.expect("type", "player")
	b.do(`select type == "horse"`, `filter parent != ""`)
	if b.expect("type", "horse"); len(b.Entities(nil)) != 4 {
		t.Errorf("%+v", b.Entities(nil))
	}
}

func TestMistakesChangeNothing(t *testing.T) {
	b := open(t, "crates")
	b.do("seek 3s", "select red", `filter id != "x"`)
	state := func() string {
		return fmt.Sprint(*b.Player(), b.Selected(), b.Filter(), b.Breakpoints(), b.ConnID(), b.Revision())
	}
	before := state()
	for _, line := range []string{
		"sek 1s", "s 1", "seek", "seek soon", "seek packet 0", "seek finding 99", "step far", "speed 99", "play now", "break eror > 1", "break 1 +",
		"break error", "delete 7", `break rule == "corection"`, "select nobody", "filter rule == 1", "filter kind == ''", "print nope", `break kind == "spwan"`, "conn 2", "client unreal", "set delay=x", "lag 1s",
	} {
		if _, err := b.Exec(line); err == nil || state() != before {
			t.Errorf("%s: error %v, state %s", line, err, state())
		}
	}
}

func TestCompletion(t *testing.T) {
	b := open(t, "crates")
	b.do("seek 1s")
	for line, want := range map[string]string{"se": "seek|select|set", "break hard": "break hard_snaps", `b rule == "orph`: "", `br rule == "orph`: `br rule == "orphan"`,
		`select "`: "", "select r": "select red|select rot", `break kind == "spa`: `break kind == "spawn"`, `expect found("orph`: `expect found("orphan"`} {
		if got := strings.Join(b.Complete(line), "|"); got != want {
			t.Errorf("%s completes to %s", line, got)
		}
	}
}

type fakeTap struct{ calls []string }

func (f *fakeTap) Mark(name string) { f.calls = append(f.calls, "mark "+name) }

func (f *fakeTap) SetLink(key, value string) error {
	f.calls = append(f.calls, key+" "+value)
	return nil
}

func TestLiveViewPausesWhileTheRecordingGrows(t *testing.T) {
	source, tap, log := open(t, "crates").Timeline().Fork(0), &fakeTap{}, ttap.NewMemory()
	b := bench{t, New(replay.NewTimeline(log, replay.Options{}), Options{Tap: tap})}
	b.do(`break rule == "hard-snap"`, "lag 150ms", "mark vault")
	for at := time.Duration(0); at <= 8*time.Second; at += 40 * time.Millisecond {
		for r, _ := source.Step(at); r != nil; r, _ = source.Step(at) {
			if err := log.Append(*r); err != nil {
				t.Fatal(err)
			}
		}
		log.Advance(at)
		b.Advance(40 * time.Millisecond)
	}
	if notices := b.Notices(); len(notices) != 1 {
		t.Errorf("notices: %v", notices)
	}
	b.expect("at_ms", "5000")
	b.do("now")
	if b.expect("at_ms", "8000"); strings.Join(tap.calls, ", ") != "lag 150ms, mark vault" {
		t.Errorf("the tap got %v", tap.calls)
	}
}

func TestHistoryIsTheSameAfterSeekingAsAfterPlaying(t *testing.T) {
	played, sought := open(t, "crates"), open(t, "crates")
	played.do("play")
	for range 360 {
		played.Advance(momentEvery)
		played.History("red")
	}
	sought.do("seek 11s")
	sought.History("red")
	sought.do("seek 9s", "back 80", "seek 9s")
	a, span := played.History("red")
	b, _ := sought.History("red")
	if a = a[len(a)-min(len(a), len(b)):]; fmt.Sprint(a) != fmt.Sprint(b) || b[len(b)-1].At-b[0].At < span/2 || b[0].Of("red") == nil {
		t.Errorf("%d moments against %d, from %v and %v", len(a), len(b), a[0].At, b[0].At)
	}
}

func TestPacketsAreFoundOnEitherSide(t *testing.T) {
	b := open(t, "faults")
	for search, want := range map[PacketSearch]string{
		{}:                                   "",
		{Entity: "3", Text: "METADATA"}:      `"id":3`,
		{Dir: "c2s", Text: "pos"}:            `"has_pos"`,
		{Text: `type == "horse" && bytes>0`}: `"id":7`,
	} {
		reader, err := b.Reader(search)
		if err != nil {
			t.Fatal(err)
		}
		rows, complete, err := reader.Packets(t.Context(), 2000, 3)
		if err != nil || !complete || len(rows) != 6 || rows[2].Number > 2000 || rows[3].Number <= 2000 {
			t.Fatalf("%+v: %+v, %v", search, rows, err)
		}
		for _, row := range rows {
			if row.Name == "" || len(row.Data) != row.Size || !strings.Contains(row.Events[0].Fields(), want) {
				t.Errorf("%+v found %+v", search, row)
			}
		}
	}
}
