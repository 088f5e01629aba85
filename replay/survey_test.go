package replay

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/decode/mapping"
	"ticktap/model/rule"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func logOf(t *testing.T, records ...record.Record) *ttap.Log {
	t.Helper()
	log := ttap.NewMemory()
	t.Cleanup(func() { _ = log.Close() })
	for i, r := range records {
		r.Time = time.Duration(i) * time.Second
		if err := log.Append(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := log.Finish(); err != nil {
		t.Fatal(err)
	}
	return log
}

func opens(conn int, external bool) record.Record {
	return record.Record{Conn: conn, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket, External: external})}
}

func says(conn int, kind record.Kind, text string) record.Record {
	return record.Record{Conn: conn, Kind: kind, Data: []byte(text)}
}

func TestALaterGuessReplacesOnlyAStoredGuess(t *testing.T) {
	source := func(list string, guessed bool) string {
		return fmt.Sprintf("guessed: %v\nrules: [{entities: %s, pos: [x, y]}]", guessed, list)
	}
	stores := func(source string) record.Record {
		return record.Record{Kind: record.Setting, Data: record.Marshal(record.KeyValue{Key: record.MappingKey, Value: source})}
	}
	given, err := mapping.Parse(source("a", true))
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		guessed bool
		given   *mapping.Mapping
		want    string
	}{{true, nil, "b"}, {false, nil, "a"}, {true, given, "a"}} {
		log := logOf(t, opens(1, false), says(1, record.Text, `{"a":[{"id":"a","x":1,"y":2}],"b":[{"id":"b","x":1,"y":2}]}`),
			stores(source("a", c.guessed)), says(1, record.Text, `{"late":1}`), stores(source("b", true)))
		growing := Options{Mapping: c.given}
		finished, err := growing.For(log)
		if err != nil {
			t.Fatal(err)
		}
		for _, o := range []Options{growing, finished} {
			timeline := NewTimeline(log, o)
			for caughtUp := false; !caughtUp; {
				if caughtUp, err = timeline.Load(1000); err != nil {
					t.Fatal(err)
				}
			}
			s, err := timeline.Seek(time.Second)
			if got := s.Connection(1).World.Entities(nil); err != nil || len(got) != 1 || got[0].ID != c.want {
				t.Errorf("%+v: got %+v, %v", c, got, err)
			}
		}
		if found, err := Survey(log); err != nil || !strings.Contains(strings.Join(found.Shapes, ""), "×2") {
			t.Errorf("shapes %q, %v", found.Shapes, err)
		}
	}
}

func TestADecoderThatPlacesNothing(t *testing.T) {
	for answer, want := range map[string]string{
		``:                                    "has written nothing",
		`{"id":1,"x":2,"y":3}`:                "no line from the decoder",
		`{"entities":[{"id":1,"x":2,"y":3}]}`: "no line from the decoder",
		`{"entities":[{"id":1,"pos":[2,3]}]}`: "",
	} {
		// The second connection carries only chat.
		records := []record.Record{opens(1, true), opens(2, true), says(1, record.Binary, "\x01"), says(2, record.Text, "hello")}
		if answer != "" {
			records = append(records, says(1, record.Derived, answer))
		}
		log := logOf(t, append(records, says(1, record.Close, ""), says(2, record.Close, ""))...)
		o, err := Options{}.For(log)
		s := NewSession(log, o)
		if err != nil || s.PlayTo(time.Hour) != nil {
			t.Fatal(err)
		}
		for _, c := range s.Connections() {
			if f := c.Ledger.Amend(rule.Unmapped, ""); (f == nil) != (want == "") || f != nil && !strings.Contains(f.Message, want) {
				t.Errorf("%s: connection %d has %+v", answer, c.ID, f)
			}
		}
	}
}
