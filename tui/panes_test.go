package tui

import (
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"ticktap/internal/dev/testlog"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
)

func fileOf(t *testing.T, records ...record.Record) Options {
	t.Helper()
	log := testlog.Of(t, records)
	return Options{Timeline: replay.NewTimeline(log, replay.Options{}), Title: "test.ttap", At: time.Hour}
}

func opening(conn, protocol int, at time.Duration) record.Record {
	return record.Record{Time: at, Conn: conn, Kind: record.Open,
		Data: record.Marshal(record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: protocol})}
}

func TestUnknownVersionIsExplained(t *testing.T) {
	a := start(fileOf(t, opening(1, 110, 0), record.Record{Time: time.Second, Conn: 1, Kind: record.Binary, Data: []byte{2}}), 80, 24)
	expect(t, a, "can't be decoded", "110", wrap(rule.UnknownVersion.Fix, 72)[0], "corrections ?")
}

func TestSwitchingConnections(t *testing.T) {
	o := fileOf(t, opening(1, 767, time.Second), opening(2, 763, 5*time.Second))
	o.At = 0
	a := start(o, 80, 24)
	expect(t, a, "opens at 0:01.000")
	typeKeys(a, "l")
	expect(t, a, "conn 1 of 2")
	typeKeys(a, "c")
	expect(t, a, "conn 2 of 2", " 0:05.000 ━")
	typeKeys(a, "c")
	expect(t, a, "conn 1 of 2")
}

func TestProgressWhileLoading(t *testing.T) {
	const loadSlice = 20_000
	records := []record.Record{opening(1, 767, 0)}
	for i := range 2 * loadSlice {
		records = append(records, record.Record{Time: time.Duration(i) * time.Millisecond, Conn: 1,
			Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: 42_000})})
	}
	a := newApp(fileOf(t, records...))
	a.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	expect(t, a, "Loading test.ttap", "█░", "loading 49%")
	for a.debug.Busy() {
		a.Update(frameMsg{})
	}
	expect(t, a, "END", "ping 42 ms")
}

func TestGoingToAFinding(t *testing.T) {
	o := demoFile(t)
	a := start(o, 200, 60)
	id := a.scene.entities[2].ID
	ledger := o.Timeline.Head().Connections()[0].Ledger
	ledger.Raise(model.Sighting{Rule: rule.OpenBundle, Entity: id, At: 19 * time.Second}).Message = "left\x1b[2J open"
	typeKeys(a, "\t\t\tG\r")
	expect(t, a, " 0:19.000 ━", "open-bundle on "+id, "left�[2J open", "Fix: ")
	if a.scene.selected != id {
		t.Errorf("selected %q, want %q", a.scene.selected, id)
	}
}

func TestNoticesStayUntilDismissed(t *testing.T) {
	o := demoFile(t)
	o.Warnings = []string{"the file is cut short"}
	a := start(o, 80, 24)
	a.Update(noticeMsg("the disk is full"))
	expect(t, a, "the disk is full", "1 more")
	typeKeys(a, "\x1b")
	expect(t, a, "the file is cut short")
	typeKeys(a, "\x1b")
	if strings.Contains(plain(a), "the file is cut short") {
		t.Error("the notice is still there")
	}
}

func TestTheSmallestScreenSaysWhatWasNotJudged(t *testing.T) {
	a := start(fileOf(t, opening(1, 767, 0), record.Record{Time: time.Second, Conn: 1, Kind: record.RoundTrip, Data: record.Marshal(record.Ping{Micros: 1})}), 80, 24)
	typeKeys(a, "5")
	expect(t, a, "Nothing was judged", "0 entities placed", "Not judged: any movement")
}
