package replay

import (
	"testing"
	"time"

	"ticktap/internal/dev/testlog"
	"ticktap/model/rule"
	"ticktap/replay/record"
)

func playedConnection(t *testing.T, records ...record.Record) *Connection {
	t.Helper()
	log := testlog.Of(t, records)
	s := NewSession(log, Options{})
	if err := s.PlayTo(log.Horizon()); err != nil {
		t.Fatal(err)
	}
	return s.Connections()[0]
}

var webSocketOpens = record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}

func TestTheLedgerLearnsOfChangesToTheLink(t *testing.T) {
	const ms = time.Millisecond
	start := record.NewSetting(0, "lag", "400ms")
	if l := playedConnection(t, start, webSocketOpens, record.NewSetting(time.Second, "seed", "7")).Ledger.Link; l.Delay != 200*ms || l.ChangedAt != 0 {
		t.Errorf("with no change: %+v", l)
	}
	l := playedConnection(t, start, webSocketOpens, record.NewSetting(time.Second, "lag", "100ms")).Ledger.Link
	if l.Delay != 50*ms || l.ChangedAt != time.Second || l.SettledAt != 1200*ms {
		t.Errorf("after a change: %+v", l)
	}
}

func TestANativeStreamThatPlacesNothingIsUnmapped(t *testing.T) {
	snapshot := record.Record{Time: time.Second, Conn: 1, Kind: record.Text, Dir: record.ToClient, Data: []byte(`{"ticktap":1,"entities":[{"id":1,"where":[1,2]}]}`)}
	found := playedConnection(t, webSocketOpens, snapshot).Ledger.Findings()
	if want := `no entity has a usable "id" and "pos": their keys are "id", "where"`; len(found) != 1 || found[0].Rule != rule.Unmapped || found[0].Message != want {
		t.Errorf("%+v", found)
	}
}
