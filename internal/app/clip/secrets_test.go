package clip_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/clip"
	"ticktap/internal/helper/mcencode"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const secret = "hunter2"

// planted is a recording with secrets in it, a record every 100 ms.
type planted struct {
	t   *testing.T
	log *ttap.Log
	now time.Duration
}

func withSecrets(t *testing.T, game record.Game) *planted {
	p := &planted{t: t, log: ttap.NewMemory()}
	p.add(record.Open, record.ToClient, record.Marshal(record.Opening{
		Game: game, Source: record.Proxy, Server: secret, Client: secret, URL: "ws://" + secret, Subprotocol: secret,
		Headers: []record.Header{{Name: secret, Value: secret}},
	}))
	p.add(record.Setting, record.ToClient, record.Marshal(record.KeyValue{Key: secret, Value: secret}))
	p.add(record.Setting, record.ToClient, record.Marshal(record.KeyValue{Key: record.ShapesKey, Value: secret}))
	p.add(record.Gap, record.ToClient, record.Marshal(record.Loss{Reason: secret}))
	p.add(record.Mark, record.ToClient, []byte(secret+"@example.com"))
	p.add(record.RoundTrip, record.ToClient, []byte(`{"us":1,"x":"`+secret+`"}`))
	p.add(record.Kind(99), record.ToClient, []byte(secret))
	return p
}

func (p *planted) add(kind record.Kind, dir record.Dir, data []byte) {
	p.now += 100 * time.Millisecond
	must(p.t, p.log.Append(record.Record{Time: p.now, Conn: 1, Kind: kind, Dir: dir, Data: data}))
}

// check clips with the secrets in the window, and with them long before it. It returns the first clip's connection.
func (p *planted) check(secrets ...string) *replay.Connection {
	p.now += time.Minute
	p.add(record.Close, record.ToClient, []byte(secret))
	must(p.t, p.log.Finish())
	var out *ttap.Log
	for _, from := range []time.Duration{p.now, 0} {
		for _, how := range []clip.Redaction{clip.KeepAll, clip.Redact} {
			var summary clip.Summary
			out, summary = cut(p.t, p.log, replay.Options{}, clip.Window{From: from, To: p.now}, how)
			var all []byte
			must(p.t, out.Each(func(r *record.Record) error { all = append(all, r.Data...); return nil }))
			for _, s := range append(secrets, secret) {
				if at := bytes.Index(all, []byte(s)); at >= 0 != (how == clip.KeepAll) {
					p.t.Errorf("from %v, redaction %v: %q is at %d", from, how, s, at)
				}
			}
			if len(summary.Differences) > 0 {
				p.t.Errorf("from %v: the clip differs in %v", from, summary.Differences)
			}
		}
	}
	return played(p.t, out, replay.Options{}, p.now).Connection(1)
}

func TestMinecraftSecretsStayOut(t *testing.T) {
	id := uuid.MustParse("6f1c2a9e-53d4-4b7a-9c11-0e8d7f6a5b4c")
	for _, number := range mcencode.Numbers() {
		t.Run(fmt.Sprint(number), func(t *testing.T) {
			v, _ := protocol.Lookup(number)
			p, enc := withSecrets(t, record.Minecraft), mcencode.New(v)
			prelude, err := enc.Prelude(mcencode.Greeting{Login: event.Login{UUID: id, Name: secret}, Host: secret})
			must(t, err)
			for _, packet := range prelude {
				p.add(record.Binary, packet.Dir, packet.Data)
			}
			send := func(dir record.Dir, events ...event.Event) {
				for _, e := range events {
					data, err := enc.Encode(dir, e)
					must(t, err)
					p.add(record.Binary, dir, data)
				}
			}
			text := func(id int32, s string) event.Event {
				return &event.Metadata{ID: id, Set: event.FieldContent, Content: s}
			}
			display := &event.EntityType{Name: "text_display"}
			send(record.ToClient,
				&event.Join{ID: 1, Dimension: "a:" + secret}, &event.Respawn{Dimension: "b:" + secret},
				&event.PlayerList{Players: []event.Profile{{UUID: id, Name: secret}}},
				&event.Spawn{ID: 2, UUID: id, Type: &event.EntityType{Name: "player"}},
				&event.Metadata{ID: 2, Set: event.FieldName, Name: secret},
				&event.Spawn{ID: 3, UUID: id, Type: display}, text(3, secret+"a"), text(3, secret+"b"), text(3, secret+"c"),
				&event.Spawn{ID: 4, Type: display}, text(4, strings.Repeat(secret, 4600)),
				&event.Spawn{ID: 5, Type: &event.EntityType{Name: "item_display"}},
				&event.Metadata{ID: 5, Set: event.FieldContent, Content: "stone", ItemLabel: secret},
				&event.Probe{KeepAlive: true, Token: 0x68756e7465723200},
				&event.PlayerList{Players: []event.Profile{{UUID: id}}, Remove: true}, &event.Disconnect{Reason: secret})
			send(record.ToServer, &event.Command{Name: secret}, &event.Command{Name: "tp " + secret})
			if data, err := enc.Encode(record.ToClient, &event.Transfer{Host: secret}); err == nil { // older versions have none
				p.add(record.Binary, record.ToClient, data)
			}
			for dir, name := range map[record.Dir]string{record.ToClient: "system_chat", record.ToServer: "chat_message"} {
				chat, _ := v.PacketID(protocol.Play, dir, name)
				p.add(record.Binary, dir, append(binary.AppendUvarint(nil, uint64(chat)), secret...))
			}
			p.add(record.Binary, record.ToClient, []byte("\xff\x7f"+secret))
			p.add(record.Opaque, record.ToClient, []byte(secret))

			c := p.check(string(id[:8]), string(id[8:]))
			if e, _ := c.World.Entity("3"); len(e.Label) != len(secret)+1 {
				t.Errorf("the filler is %q", e.Label)
			}
			if e, _ := c.World.Entity("5"); len(e.Label) != len(secret) || e.Item != "stone" {
				t.Errorf("the bone is %q, a %q", e.Label, e.Item)
			}
			if !slices.ContainsFunc(c.Ledger.Findings(), func(f model.Finding) bool { return f.Rule == rule.TextTooLong }) {
				t.Error("the long text is no longer too long")
			}
		})
	}
}

func TestWebSocketSecretsStayOut(t *testing.T) {
	ids := []string{"6f1c2a9e-53d4-4b7a-9c11-0e8d7f6a5b4c", "203.0.113.9:5121", "ann@example.com", "eyJhbGciOiJIUzI1NiJ9.e30.c2ln", "k3J9dLq0Zx7Pw2Vb8Nm4", "2001:db8::7"}
	p := withSecrets(t, record.WebSocket)
	send := func(dir record.Dir, text, id string) {
		p.add(record.Text, dir, []byte(strings.NewReplacer("SECRET", secret, "ID", id).Replace(text)))
	}
	send(record.ToClient, `{"ticktap":1,"self":"ID","unit":"ID","client":"SECRET","set":"SECRET","motd":"SECRET"}`, ids[0])
	for i, id := range ids {
		send(record.ToClient, `{"tick":`+fmt.Sprint(3*i)+`,"entities":[{"id":"ID","type":"ID","mode":"ID","label":"SECRET","pos":[1,2,3],"mail":"SECRET"},`+
			`{"id":"crate_7","parent":"ID","pos":[0,1,0]}],"removed":["ID-2"]}`, id)
		send(record.ToServer, `{"input":1,"auth":"SECRET","mark":"ID","correction":{"id":"ID","kind":"ID"}}`, id)
	}
	send(record.ToClient, `{"chat":"SECRET"}`, "")
	send(record.ToServer, `SECRET`, "")

	world := p.check(ids...).World
	crate, _ := world.Entity("crate_7")
	if parent, ok := world.Entity(crate.Parent); !ok || len(parent.Label) != len(secret) || world.Status().Entities != len(ids)+1 {
		t.Errorf("got %+v", world.Entities(nil))
	}
}

func TestMappedSecretsStayOut(t *testing.T) {
	p := withSecrets(t, record.WebSocket)
	p.add(record.Setting, record.ToClient, record.Marshal(record.KeyValue{
		Key: record.MappingKey, Value: "# " + secret + "\nrules:\n  - entities: players\n    id: id\n    label: name\n    pos: [x, y]\n",
	}))
	for x := range 5 {
		text := fmt.Sprintf(`{"room":"SECRET","players":[{"id":"p1","name":"SECRET","SECRET":{"mail":"SECRET"},"x":%d,"y":2}]}`, x)
		p.add(record.Text, record.ToClient, []byte(strings.ReplaceAll(text, "SECRET", secret)))
	}
	p.add(record.Text, record.ToServer, []byte(`{"chat":"`+secret+`"}`))

	if e, ok := p.check().World.Entity("p1"); !ok || len(e.Label) != len(secret) {
		t.Errorf("got %+v", e)
	}
}

func TestNamesThatServeAsIDsStayOut(t *testing.T) {
	p := withSecrets(t, record.WebSocket)
	for _, text := range []string{
		`{"ticktap":1,"self":"Alice"}`,
		`{"tick":3,"entities":[{"id":"Alice","pos":[1,2,3]},{"id":"alice:sword","parent":"Alice","pos":[0,1,0]},{"id":"bob","pos":[0,0,0]}]}`,
		`{"tick":6,"entities":[{"id":"Alice","label":"ALICE"},{"id":"crate_1","type":"crate","label":"Crate","pos":[4,0,0]},{"id":7,"label":"7","pos":[5,0,0]}]}`,
	} {
		p.add(record.Text, record.ToClient, []byte(text))
	}
	p.check("Alice", "alice", "bob")

	for how, want := range map[clip.Redaction]string{clip.Redact: "kept the ids crate_1", clip.RedactIDs: ""} {
		out, summary := cut(t, p.log, replay.Options{}, clip.Window{To: p.now}, how)
		if got := summary.KeptIDs(); got != want || len(summary.Differences) > 0 {
			t.Errorf("redaction %v: %q, and the clip differs in %v", how, got, summary.Differences)
		}
		world := played(t, out, replay.Options{}, p.now).Connection(1).World
		for _, id := range []string{"crate_1", "7"} {
			if _, ok := world.Entity(id); ok != (how == clip.Redact) || world.Status().Entities != 5 {
				t.Errorf("redaction %v: %s among %+v", how, id, world.Entities(nil))
			}
		}
	}
}
