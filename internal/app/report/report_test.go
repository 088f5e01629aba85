package report

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/internal/dev/testenv"
	"ticktap/internal/dev/testlog"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func reportOf(t *testing.T, log *ttap.Log) *Report {
	t.Helper()
	play := func(s *replay.Session) error { return s.PlayTo(log.Horizon()) }
	r, err := New("test", replay.NewSession(log, replay.Options{}), play)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func sample(t *testing.T, name string) *Report {
	t.Helper()
	rec, err := replay.Open("sample:" + name)
	if err != nil {
		t.Fatal(err)
	}
	defer rec.Log.Close()
	return reportOf(t, rec.Log)
}

func textOf(t *testing.T, r *Report) string {
	t.Helper()
	var text strings.Builder
	if err := writeText(&text, r); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// expectJSON checks the JSON at each dotted path, as a script that reads the report would see it.
func expectJSON(t *testing.T, r *Report, want map[string]string) {
	t.Helper()
	var whole bytes.Buffer
	if err := writeJSON(&whole, r); err != nil {
		t.Fatal(err)
	}
	for path, value := range want {
		at := json.RawMessage(whole.Bytes())
		for step := range strings.SplitSeq(path, ".") {
			var object map[string]json.RawMessage
			var array []json.RawMessage
			if i, err := strconv.Atoi(step); err == nil && json.Unmarshal(at, &array) == nil && i < len(array) {
				at = array[i]
			} else if json.Unmarshal(at, &object) == nil {
				at = object[step]
			} else {
				at = nil
			}
		}
		var got bytes.Buffer
		if err := json.Compact(&got, at); err != nil || got.String() != value {
			t.Errorf("%s is %q, want %s", path, &got, value)
		}
	}
}

// vault is 2 s of a WebSocket game in which the server sets the player back by 0.5.
func vault(conn int, start time.Duration) []record.Record {
	at := func(ms time.Duration, kind record.Kind, dir record.Dir, data []byte) record.Record {
		return record.Record{Time: start + ms*time.Millisecond, Conn: conn, Kind: kind, Dir: dir, Data: data}
	}
	const s2c, c2s = record.ToClient, record.ToServer
	return []record.Record{
		at(0, record.Open, s2c, record.Marshal(record.Opening{Game: record.WebSocket, URL: "ws://localhost/play"})),
		at(0, record.Setting, s2c, record.Marshal(record.KeyValue{Key: "lag", Value: "80ms"})),
		at(0, record.RoundTrip, s2c, record.Marshal(record.Ping{Micros: 80_000})),
		at(0, record.Text, s2c, []byte(`{"ticktap":1,"tick_rate":10,"self":"me"}`)),
		at(100, record.Text, s2c, []byte(`{"tick":1,"entities":[{"id":"me","type":"hero","pos":[0,0,0],"ack":0}]}`)),
		at(110, record.Text, c2s, []byte(`{"mark":"vault"}`)),
		at(120, record.Text, c2s, []byte(`{"input":1,"pos":[2,0,0]}`)),
		at(150, record.Text, c2s, []byte(`{"input":2,"pos":[3,0,0]}`)),
		at(200, record.Text, s2c, []byte(`{"tick":2,"entities":[{"id":"me","pos":[1.5,0,0],"ack":1}]}`)),
		at(300, record.Text, s2c, []byte(`{"tick":3,"entities":[{"id":"me","pos":[2.5,0,0],"ack":2}]}`)),
		at(2000, record.Text, c2s, []byte(`{"input":3,"pos":[3.5,0,0]}`)),
		at(2000, record.Close, s2c, nil),
	}
}

func TestWebSocketFields(t *testing.T) {
	const c = "connections.0."
	expectJSON(t, reportOf(t, testlog.Of(t, vault(1, 0))), map[string]string{
		"schema": "1", "duration_ms": "2000",
		c + "id": "1", c + "kind": `"websocket"`, c + "url": `"ws://localhost/play"`, c + "client": `"vixen"`,
		c + "link.lag": `"80ms"`, c + "ping_ms": "80", c + "replay_depth": "1", c + "entities": "1",
		c + "counters.packets": "8", c + "counters.corrections": "1", c + "unknown": `["ghosts"]`, c + "teleports": "[]",
		c + "segments": `[{"name":"vault","runs":1,"corrections":1,"largest":0.5}]`,
		c + "corrections": `[{"at_ms":200,"entity":"me","from":[2,0,0],"to":[1.5,0,0],"distance":0.5,` +
			`"replay_depth":1,"ping_ms":80,"packet":6,"segments":["vault"]}]`,
		c + "findings.0.rule": `"correction"`, c + "findings.0.severity": `"warning"`, c + "findings.0.entity": `"me"`,
		c + "findings.0.at_ms": "200", c + "findings.0.count": "1", c + "findings.0.packets": "[4,6]",
		c + "findings.0.numbers":  `{"distance":0.5,"ping_ms":80,"replay_depth":1}`,
		c + "cost.c2s":            `{"packets":4,"bytes":93,"packets_per_s":2,"bytes_per_s":46.5}`,
		c + "cost.packet_types.0": `{"name":"snapshot","dir":"s2c","packets":3,"bytes":189,"packets_per_s":1.5,"bytes_per_s":94.5}`,
		c + "cost.entities.0.id":  `"me"`, c + "cost.entity_groups.0.type": `"hero"`,
	})
}

func TestMinecraftFields(t *testing.T) {
	const c = "connections.0."
	r := sample(t, "village")
	expectJSON(t, r, map[string]string{
		c + "kind": `"minecraft"`, c + "protocol": "769", c + "version": `"1.21.4"`, c + "player": `"Walker"`,
		c + "replay_depth": "null", c + "cost.packet_types.0.dir": `"s2c"`,
	})
	conn := r.Connections[0]
	if !conn.TPS.Known || conn.TPS.Value < 19.9 || conn.TPS.Value > 20.1 {
		t.Errorf("TPS %v, want 20", conn.TPS)
	}
	if sum := conn.Cost.FromServer.Packets + conn.Cost.FromClient.Packets; sum != conn.Counters.Packets {
		t.Errorf("the cost covers %d of %d packets", sum, conn.Counters.Packets)
	}
}

func TestConnectionsShareNumbersButNotTime(t *testing.T) {
	r := reportOf(t, testlog.Of(t, append(vault(1, 0), vault(2, time.Minute)...)))
	expectJSON(t, r, map[string]string{
		"connections.0.findings.0.number": "1", "connections.1.findings.0.number": "2",
		"connections.0.cost.over_ms": "2000", "connections.1.cost.over_ms": "2000",
	})
	if text := textOf(t, r); !strings.Contains(text, "  2. warning correction at 1:00.200") {
		t.Error(text)
	}
}

func TestHealthyTextFitsOneScreen(t *testing.T) {
	rec, err := replay.Open(testenv.Shared(t, "captures/vanilla-1.21.pcapng"))
	if err != nil {
		t.Fatal(err)
	}
	defer rec.Log.Close()
	if text := textOf(t, reportOf(t, rec.Log)); strings.Count(text, "\n") > 24 || !strings.Contains(text, "TPS 20.0") {
		t.Error(text)
	}
}

// witness is a world that saw long blends.
type witness struct {
	model.World
	played, joined []model.LongBlend
}

func (w witness) LongBlends() (played, joined []model.LongBlend) { return w.played, w.joined }

func TestLateJoinIsAWarningOnceAnotherViewerShowsIt(t *testing.T) {
	for joinAt, severity := range map[time.Duration]string{3 * time.Second: `"warning"`, 9 * time.Second: `"info"`} {
		log := testlog.Of(t, append(vault(1, 0), vault(2, 2*time.Second)...))
		r, err := New("test", replay.NewSession(log, replay.Options{}), func(s *replay.Session) error {
			err := s.PlayTo(log.Horizon())
			early, late := s.Connections()[0], s.Connections()[1]
			early.World = witness{World: early.World, played: []model.LongBlend{{Entity: "40", At: time.Second, Until: 6 * time.Second}}}
			late.World = witness{World: late.World, joined: []model.LongBlend{{Entity: "40", At: joinAt}}}
			late.Ledger.Raise(model.Sighting{Rule: rule.LateJoinBlend, Entity: "40", At: joinAt})
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		expectJSON(t, r, map[string]string{"connections.1.findings.1.rule": `"late-join-blend"`, "connections.1.findings.1.severity": severity})
	}
}

func TestTheDebuggerAndChecksSeeTheReportsFindings(t *testing.T) {
	const joinAt = 3 * time.Second
	timeline := replay.NewTimeline(testlog.Of(t, append(vault(1, 0), vault(2, 2*time.Second)...)), replay.Options{})
	d := debugger.New(timeline, debugger.Options{Paused: true})
	if _, err := d.RunScript("conn 2", io.Discard); err != nil {
		t.Fatal(err)
	}
	s := timeline.Head()
	early, late := s.Connections()[0], s.Connections()[1]
	early.World = witness{World: early.World, played: []model.LongBlend{{Entity: "40", At: time.Second, Until: 6 * time.Second}}}
	late.World = witness{World: late.World, joined: []model.LongBlend{{Entity: "40", At: joinAt}}}
	r, err := New("test", s, func(*replay.Session) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	reported, shown := r.Connections[1].Findings, d.Findings()
	i := slices.IndexFunc(reported, func(f Finding) bool { return f.Rule == rule.LateJoinBlend })
	if i < 0 || len(shown) != len(reported) {
		t.Fatalf("the report has %+v, and the screen %+v", reported, shown)
	}
	if shown[i].Message != reported[i].Message || d.FirstFinding()+i != reported[i].Number {
		t.Errorf("the screen has %+v as number %d, and the report %+v", shown[i], d.FirstFinding()+i, reported[i])
	}
	if said, err := d.Exec(`expect found("late-join-blend") == 1 && ghosts == 1`); err != nil || !strings.HasPrefix(said, "ok") {
		t.Errorf("%s, %v", said, err)
	}
	if _, err := d.Exec("seek finding " + strconv.Itoa(reported[i].Number)); err != nil || d.Selected() != "40" {
		t.Errorf("it selects %q: %v", d.Selected(), err)
	}
}
