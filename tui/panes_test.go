package tui

import (
	"fmt"
	"slices"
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
	expect(t, a, "┏ Pose", "▲ open-bundle left�[2J open") // the entity is a display
	typeKeys(a, "1")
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

func TestEnterAndSortingGoToTheCulprit(t *testing.T) {
	records := []record.Record{{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}}
	send := func(tick int, text string) {
		records = append(records, record.Record{Time: time.Duration(tick) * 50 * time.Millisecond, Conn: 1, Kind: record.Text, Dir: record.ToClient, Data: []byte(text)})
	}
	send(0, `{"ticktap":1,"tick_rate":20}`)
	for tick := range 79 { // a jumps after 2 s, and b further after 3 s
		x := float64(tick) / 10
		send(tick, fmt.Sprintf(`{"tick":%d,"entities":[{"id":"a","pos":[%g,0]},{"id":"b","pos":[%g,9]}]}`, tick, x+float64(tick/40*30), x+float64(tick/60*90)))
	}
	a := start(fileOf(t, records...), 120, 36)
	typeKeys(a, strings.Repeat("s", slices.IndexFunc(orderings, func(o ordering) bool { return o.name == "largest_jump" })))
	expect(t, a, "largest_jump · 2", "JUMP")
	if first := a.scene.entities[a.scene.rows[0]].ID; first != "b" {
		t.Errorf("the first row is %s", first)
	}
	typeKeys(a, "5")
	expect(t, a, "hard-snap (jump) on b")
	typeKeys(a, "\r")
	if id, at := a.debug.Selected(), a.debug.Player().At(); id != "b" || at < 3*time.Second {
		t.Errorf("at %s, %v", id, at)
	}
}
