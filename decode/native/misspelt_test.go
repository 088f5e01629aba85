package native

import (
	"fmt"
	"strings"
	"testing"

	"ticktap/model/event"
	"ticktap/replay/record"
)

func nearMisses(dir record.Dir, message string) (details []string) {
	for _, e := range decode(dir, []byte(message)).Events {
		if trouble, ok := e.(*event.Trouble); ok && trouble.What == event.MisspeltKey {
			details = append(details, trouble.Detail)
		}
	}
	return details
}

func entityWith(members string) string { return `{"tick":1,"entities":[{` + members + `}]}` }

func TestNearMissesAreNamed(t *testing.T) {
	const server, client = record.ToClient, record.ToServer
	for _, c := range []struct {
		dir                     record.Dir
		message, written, meant string
	}{
		{server, entityWith(`"id":1,"position":[1,2]},{"id":2,"position":[1,2]`), "position", "pos"},
		{server, entityWith(`"id":1,"posiion":[1,2]`), "posiion", "pos"},
		{server, entityWith(`"id":1,"pso":[1,2]`), "pso", "pos"},
		{server, entityWith(`"id":1,"poss":[1,2]`), "poss", "pos"},
		{server, entityWith(`"id":1,"x":1,"y":2`), "x", "pos"},
		{server, entityWith(`"ID":1,"pos":[1,2]`), "ID", "id"},
		{server, entityWith(`"id":1,"rotation":1.5`), "rotation", "rot"},
		{server, entityWith(`"id":1,"Velocity":{"x":1}`), "Velocity", "vel"},
		{server, entityWith(`"id":1,"inWorld":true`), "inWorld", "in_world"},
		{server, entityWith(`"id":1,"parant":2`), "parant", "parent"},
		{server, entityWith(`"id":1,"typ":"a"`), "typ", "type"},
		{server, entityWith(`"id":1,"pos":{"x":1,"Y":2}`), "Y", "y"},
		{server, `{"tick":1,"Entities":[{"id":1}]}`, "Entities", "entities"},
		{server, `{"entites":[{"id":1}]}`, "entites", "entities"},
		{server, `{"timestamp":1,"entities":[]}`, "timestamp", "time"},
		{server, `{"tick":1,"remove":[1]}`, "remove", "removed"},
		{server, `{"ticktap":1,"tickRate":20}`, "tickRate", "tick_rate"},
		{server, `{"ticktap":1,"units":"pixels"}`, "units", "unit"},
		{server, `{"TickTap":1}`, "TickTap", "ticktap"},
		{server, `{"correction":{"form":[1,2],"to":[1,2]}}`, "form", "from"},
		{client, `{"corection":{}}`, "corection", "correction"},
		{client, `{"Input":1}`, "Input", "input"},
		{client, `{"input":1,"position":[1,2]}`, "position", "pos"},
		{client, `{"Mark":"vault"}`, "Mark", "mark"},
	} {
		got := nearMisses(c.dir, c.message)
		if len(got) != 1 || !strings.Contains(got[0], fmt.Sprintf("key %q", c.written)) || !strings.HasSuffix(got[0], fmt.Sprintf("%q", c.meant)) {
			t.Errorf("%s: %q, want %s for %s", c.message, got, c.meant, c.written)
		}
	}
}

func TestOtherKeysAreIgnored(t *testing.T) {
	for _, message := range []string{
		entityWith(`"id":1,"hp":3,"model":"a","code":"b","level":"c","root":[1],"val":[1],"atk":3,"name":"d","parents":[]`),
		entityWith(`"id":1,"pos":[1,2],"position":[1,2],"uuid":"a"`),
		entityWith(`"id":1,"position":"goalkeeper"`),
		`{"tick":1,"timestamp":5,"entities":[],"entries":[{}]}`,
		`{"chat":"hi","timestamp":5,"me":"a","rate":3,"mask":"b","connection":{}}`,
	} {
		if got := nearMisses(record.ToClient, message); got != nil {
			t.Errorf("%s: %q", message, got)
		}
	}
}

func TestAStreamThatPlacesNothingListsItsKeys(t *testing.T) {
	const hello = `{"ticktap":1}`
	for want, messages := range map[string][]string{
		`their keys are "id", "where"`:              {entityWith(`"id":1,"where":[1,2]`)},
		`the server's keys are "tick", "creatures"`: {hello, `{"tick":1,"creatures":[]}`},
		"": {hello, `{"chat":"hi"}`, entityWith(`"id":1`), entityWith(`"id":1,"pos":[1,2]`)},
	} {
		d := New()
		for _, m := range messages {
			d.Decode(&record.Record{Kind: record.Text, Dir: record.ToClient, Data: []byte(m)}, 1, func(*event.Packet) {})
			d = d.Clone()
		}
		if _, got, _ := strings.Cut(d.Unplaced(), ": "); got != want {
			t.Errorf("%s: %q", messages, d.Unplaced())
		}
	}
}
