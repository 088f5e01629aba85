package replay

import (
	"archive/zip"
	"bytes"
	"strings"
	"testing"

	"ticktap/internal/helper/hint"
	"ticktap/replay/mcpr"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestTooManyConnectionsAreRefusedUnlessOneIsChosen(t *testing.T) {
	log := ttap.NewMemory()
	defer log.Close()
	opening := record.Marshal(record.Opening{Game: record.WebSocket})
	for conn := range maxConnections + 1 {
		if err := log.Append(record.Record{Conn: conn + 1, Kind: record.Open, Data: opening}); err != nil {
			t.Fatal(err)
		}
	}
	if err := log.Finish(); err != nil {
		t.Fatal(err)
	}
	if err := NewSession(log, Options{}).PlayTo(0); err == nil || !strings.Contains(hint.Of(err), "--conn") {
		t.Errorf("all of them: %v", err)
	}
	s := NewSession(log, Options{Conn: maxConnections + 1})
	if err := s.PlayTo(0); err != nil || len(s.Connections()) != 1 {
		t.Errorf("the last alone: %v", err)
	}
}

func TestAReplayOfEndlessTinyPacketsIsCutOff(t *testing.T) {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	w, err := z.Create("recording.tmcpr")
	if err == nil {
		_, err = w.Write(bytes.Repeat([]byte{0, 0, 0, 1, 0, 0, 0, 1, 0x7f}, 1_200_000))
	}
	if err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	log := ttap.NewMemory()
	defer log.Close()
	warnings, err := mcpr.Import(bytes.NewReader(file.Bytes()), int64(file.Len()), log)
	if err != nil || !strings.Contains(strings.Join(warnings, "\n"), "more packets than the limit") {
		t.Errorf("got %q, %v", warnings, err)
	}
}
