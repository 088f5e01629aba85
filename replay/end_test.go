package replay

import (
	"fmt"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestAStallAtTheVeryEndIsJudgedWithoutAClose(t *testing.T) {
	log := ttap.NewMemory()
	defer log.Close()
	records := []record.Record{{Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}}
	for n := range 60 {
		at := time.Duration(n) * time.Second / 30
		if n >= 58 {
			at += time.Second
		}
		records = append(records, record.Record{Time: at, Kind: record.Text, Data: fmt.Appendf(nil, `{"tick":%d,"entities":[{"id":"a","pos":[%[1]d,0,0]}]}`, n)})
	}
	for _, r := range records {
		if r.Conn = 1; log.Append(r) != nil {
			t.Fatal("can't write", r)
		}
	}
	log.Advance(3 * time.Second)
	s := NewSession(log, Options{})
	for want := range 2 {
		if err := s.PlayTo(ttap.MaxTime); err != nil || s.Connection(1).Ledger.FindingCount() != want {
			t.Fatalf("live %v: got %+v, %v", log.Live(), s.Connection(1).Ledger.Findings(), err)
		}
		if err := log.Finish(); err != nil {
			t.Fatal(err)
		}
	}
}
