package report_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/app/report"
	"ticktap/internal/dev/testlog"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func expectInReports(t *testing.T, records []record.Record, wanted map[string]string) {
	t.Helper()
	log := testlog.Of(t, records)
	r, err := report.New("scene", replay.NewSession(log, replay.Options{}), func(s *replay.Session) error { return s.PlayTo(ttap.MaxTime) })
	if err != nil {
		t.Fatal(err)
	}
	for format, want := range wanted {
		var out bytes.Buffer
		write, _ := report.Writer(format)
		if err := write(&out, r, report.Source{Log: log}); err != nil || !strings.Contains(strings.Join(strings.Fields(out.String()), " "), want) {
			t.Errorf("no %q (%v) in\n%s", want, err, &out)
		}
	}
}

func TestAKickAtLoginIsTold(t *testing.T) {
	expectInReports(t, []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: 769})},
		{Conn: 1, Kind: record.Binary, Data: framing.Disconnect("The server is full")},
	}, map[string]string{"text": "never got into the game: The server is full", "md": "The server is full", "json": `"never_joined": true`})
}

func TestEveryChangeOfTheLinkIsTold(t *testing.T) {
	set := record.NewSetting
	const told = "perfect; from 0:02.000 lag 100ms, seed 1; from 0:05.000 lag 300ms"
	expectInReports(t, []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		set(2*time.Second, "lag", "100ms"), set(2*time.Second+time.Microsecond, "seed", "1"), set(5*time.Second, "lag", "300ms"),
	}, map[string]string{"text": told, "md": told, "json": `"until_ms": 5000, "lag": "100ms"`})
}
