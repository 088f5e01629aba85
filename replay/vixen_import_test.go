package replay

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"ticktap/internal/dev/testlog"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	vixenJoin    = "\x00\x00\x01\x01hashhash\x06secret\x06secret"
	vixenWelcome = "\x00\x00\x02\x01tick\x06secret\x06secret"
)

func TestImportsMaskVixensHandshake(t *testing.T) {
	join, welcome := base64.StdEncoding.EncodeToString([]byte(vixenJoin)), base64.StdEncoding.EncodeToString([]byte(vixenWelcome))
	for name, format := range map[string]string{
		"game.jsonl": `{"t":0,"dir":"c2s","base64":%q}` + "\n" + `{"t":1,"dir":"s2c","base64":%q}`,
		"game.har": `{"log":{"entries":[{"startedDateTime":"2026-01-01T00:00:00Z","request":{"url":"ws://localhost/"},"_webSocketMessages":[` +
			`{"type":"send","time":1767225601,"opcode":2,"data":%q},{"type":"receive","time":1767225602,"opcode":2,"data":%q}]}]}}`,
	} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, fmt.Appendf(nil, format, join, welcome), 0o600); err != nil {
			t.Fatal(err)
		}
		rec, err := Open(path)
		if err != nil {
			t.Fatal(err)
		}
		masked := 0
		err = rec.Log.Each(func(r *record.Record) error {
			masked += bytes.Count(r.Data, []byte("\x06MASKED"))
			return nil
		})
		if rec.Log.Close(); err != nil || masked != 4 {
			t.Errorf("%s: %d of 4 secrets are masked, with the error %v", name, masked, err)
		}
	}
}

func TestALiveSessionTakesVixensStoredSettings(t *testing.T) {
	log := testlog.Of(t, []record.Record{
		record.NewSetting(0, record.ComponentsKey, `{"components":[{"name":"Vixen.Net.Motion.NetworkTransform"}]}`),
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Binary, Data: []byte(vixenWelcome)},
		record.NewSetting(time.Second, record.TickRatesKey, "1=40"),
		record.NewSetting(2*time.Second, record.TickRatesKey, "1=50 2=10"),
	})
	s := startOf(log, Options{}) // as for a live log, with no look ahead
	if err := s.PlayTo(ttap.MaxTime); err != nil {
		t.Fatal(err)
	}
	c := s.Connections()[0]
	if got := c.World.Status(); got.Tick != 20*time.Millisecond || got.Decoding != "Vixen" || len(c.Settings) > 0 {
		t.Errorf("got %+v with the settings %v", got, c.Settings)
	}
}
