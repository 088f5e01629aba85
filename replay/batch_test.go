package replay

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestConnectionsPlayTogetherAsInOrder(t *testing.T) {
	together := ttap.NewMemory()
	defer together.Close()
	count := 0
	err := streams(t, 12, 200, func(text []byte, conn, tick int) []byte {
		if tick == 10*conn {
			text = fmt.Appendf(text, `{"id":"child","parent":"missing%d","pos":[0,0,0]},`, conn)
		}
		return circling(conn)(text, conn, tick)
	}).Each(func(r *record.Record) error {
		switch count++; count {
		case 500:
			return together.Append(record.Record{Time: r.Time, Conn: 3, Kind: record.Close})
		case 900:
			return together.Append(record.Record{Time: r.Time, Kind: record.Mark, Data: []byte("half")})
		}
		return together.Append(*r)
	})
	if err := errors.Join(err, together.Finish()); err != nil {
		t.Fatal(err)
	}
	got, want := NewSession(together, Options{}), NewSession(together, Options{})
	for r := new(record.Record); r != nil && err == nil; {
		r, err = want.Step(ttap.MaxTime)
	}
	if err := errors.Join(err, want.PlayTo(ttap.MaxTime), got.PlayTo(ttap.MaxTime)); err != nil {
		t.Fatal(err)
	}
	if a, b := got.Findings(), want.Findings(); len(b) < 12 || !reflect.DeepEqual(a, b) {
		t.Errorf("found %+v, want %+v", a, b)
	}
	for i, c := range got.Connections() {
		other := want.Connections()[i]
		if !reflect.DeepEqual(c.Ledger, other.Ledger) || !reflect.DeepEqual(c.World.Entities(nil), other.World.Entities(nil)) {
			t.Errorf("connection %d differs", c.ID)
		}
	}
}

func TestTheEarliestBadRecordIsNamed(t *testing.T) {
	log := ttap.NewMemory()
	defer log.Close()
	opening := record.Marshal(record.Opening{Game: record.WebSocket})
	err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: opening}),
		log.Append(record.Record{Conn: 2, Kind: record.Open, Data: opening}),
		log.Append(record.Record{Conn: 1, Kind: record.Text, Data: []byte("{}")}),
		log.Append(record.Record{Time: time.Second, Conn: 2, Kind: record.RoundTrip, Data: []byte("?")}),
		log.Append(record.Record{Time: 2 * time.Second, Conn: 1, Kind: record.RoundTrip, Data: []byte("?")}),
		log.Append(record.Record{Time: 3 * time.Second, Conn: 3, Kind: record.Open, Data: []byte("{}")}),
		log.Finish())
	if err != nil {
		t.Fatal(err)
	}
	if err := NewSession(log, Options{}).PlayTo(ttap.MaxTime); err == nil || !strings.HasPrefix(err.Error(), "the record at 0:01") {
		t.Errorf("got %v", err)
	}
}
