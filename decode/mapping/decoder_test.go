package mapping

import (
	"encoding/base64"
	"fmt"
	"math"
	"strings"
	"testing"

	"ticktap/decode/message"
	"ticktap/model/event"
	"ticktap/replay/record"
)

func decoderFor(tb testing.TB, source string) *Decoder {
	tb.Helper()
	m, err := Parse(source)
	if err != nil {
		tb.Fatal(err)
	}
	return NewDecoder(m, message.NewPlain(""))
}

// tell decodes a message, which is the client's if it starts with ">", and sums up its events.
func tell(d *Decoder, text string) string {
	r := record.Record{Kind: record.Text, Data: []byte(strings.TrimPrefix(text, ">"))}
	if strings.HasPrefix(text, ">") {
		r.Dir = record.ToServer
	}
	if text == "" {
		r.Kind = record.Close
	}
	var words []string
	d.Decode(&r, 1, func(p *event.Packet) {
		for _, e := range p.Events {
			words = append(words, sumUp(e)...)
		}
	})
	return strings.Join(words, " ")
}

func sumUp(e event.Event) (words []string) {
	switch e := e.(type) {
	case *event.Hello:
		if e.Self != "" {
			return []string{"self=" + e.Self}
		}
	case *event.Input:
		return []string{fmt.Sprint("input=", e.Number, e.Pos)}
	case *event.Mark:
		return []string{"mark=" + e.Segment}
	case *event.Trouble:
		return []string{e.Detail}
	case *event.Snapshot:
		if e.Own {
			words = append(words, "own")
		}
		if e.Unit != event.Unstamped {
			words = append(words, fmt.Sprint(e.Stamp, e.Unit))
		}
		for _, id := range e.Removed {
			words = append(words, "-"+id)
		}
		for _, u := range e.Entities {
			for i := range u.Rot {
				u.Rot[i] = math.Round(u.Rot[i]*100)/100 + 0
			}
			text, _ := u.MarshalJSON()
			words = append(words, strings.ReplaceAll(string(text), `"`, ""))
		}
	}
	return words
}

func TestLanguage(t *testing.T) {
	payload := base64.StdEncoding.EncodeToString([]byte(`{"x":1,"y":2}`))
	for name, c := range map[string]struct {
		mapping string
		// exchange alternates messages and what they mean.
		exchange []string
	}{
		"full lists lose what they leave out": {`rules: [{time: t, self: me.id, entities: [me, all], pos: [x, y], full: true}]`, []string{
			`{"t":5,"me":{"id":1,"x":1,"y":2},"all":[{"id":1,"x":1,"y":2},{"id":2,"x":3,"y":4},{"id":2,"x":5,"y":6}]}`,
			`self=1 5ms {id:1,type:me,pos:{x:1,y:2}} {id:2,type:all,pos:{x:3,y:4}} {id:2#2,type:all,pos:{x:5,y:6}}`,
			`{"t":6,"me":{"id":1,"y":3},"all":[]}`, `6ms -2 -2#2 {id:1,pos:{y:3}}`,
			`{"t":7,"chat":"no lists here"}`, ``,
		}},
		"maps by key, with deletes": {`rules: [{seconds: s, entities: p.*, prefix: p, type: man, pos: at, scale: 1/2, offset: [0, 10, 0]}]`, []string{
			`{"s":1.5,"p":{"a":{"at":[2,"4",6]},"b":null}}`, `1500ms -pb {id:pa,type:man,pos:[1,12,3]}`,
		}},
		"the client moves its own player": {`rules: [{self: me, prefix: p}, {dir: c2s, id: $self, pos: [0, 1]}]`, []string{
			`>[1,2]`, `own`, `{"me":7}`, `self=p7`, `>[3,4]`, `own {id:p7,pos:{x:3,y:4}}`,
		}},
		"an own player that is never named": {`rules: [{dir: c2s, id: $self, pos: [0, 1]}]`, []string{
			`>[3,4]`, `self=self own {id:self,pos:{x:3,y:4}}`,
		}},
		"one tuple or a batch": {"batch: $\nunparsed: skip\nrules: [{when: {0: [2, 4]}, id: 1, pos: [2, 3]}, {when: {0: 3}, remove: 1}]", []string{
			`[4,7,1,2]`, `{id:7,pos:{x:1,y:2}}`,
			`[[2,8,1,1],[4,7,2,2],[4,7,3,3],[3,8],[9,7,0,0]]`, `-8 {id:7,pos:{x:3,y:3}}`,
			`[3,[7,9]]`, `-7 -9`,
			`go`, ``,
		}},
		"nesting reaches outward": {`rules: [{tick: n, entities: ships.*.crew, id: [^.$key, $key], parent: ^.$key, pos: [0, 1, 2], label: $.n}]`, []string{
			`{"n":3,"ships":{"s":{"crew":[[1,2,3]]}}}`, `3tick {id:s:0,type:crew,label:3,pos:[1,2,3],parent:s}`,
		}},
		"parents and teleports": {`rules: [{pos: p, parent: on, parent_until: ":", teleport: t}]`, []string{
			`{"id":"a","on":"car:seat","t":true}`, `{id:a,parent:car,teleport:1}`,
			`{"id":"a","on":null,"t":false}`, `{id:a,parent:null}`,
			`{"id":"a","t":true}`, `{id:a,teleport:2}`,
		}},
		"long steps as teleports": {`rules: [{pos: [x, y], teleport: {past: 10}}]`, []string{
			`{"id":1,"x":6,"y":6}`, `{id:1,pos:{x:6,y:6}}`,
			`{"id":1,"x":15}`, `{id:1,pos:{x:15}}`,
			`{"id":1,"x":15,"y":17}`, `{id:1,pos:{x:15,y:17},teleport:1}`,
		}},
		"a flat array": {`rules: [{entities: e, group: 3, id: 0, pos: [1, 2], label: ^.n, full: true}]`, []string{
			`{"n":"k","e":[7,1,2,8,3,4,9]}`, `{id:7,type:e,label:k,pos:{x:1,y:2}} {id:8,type:e,label:k,pos:{x:3,y:4}}`,
			`{"e":[]}`, `-7 -8`,
		}},
		"an array for each field": {`rules: [{columns: [ids, xs, ys], id: 0, pos: [1, 2], full: true}]`, []string{
			`{"ids":["a","b"],"xs":[1,3,5],"ys":[2]}`, `{id:a,pos:{x:1,y:2}} {id:b,pos:{x:3}}`,
			`{"chat":1}`, ``,
			`{"ids":[],"xs":[],"ys":[]}`, `-a -b`,
		}},
		"rotations": {`rules: [{pos: p, rot: {degrees: a}}, {pos: p, rot: {euler_degrees: e}}, {pos: p, rot: q}]`, []string{
			`{"id":1,"p":[0,0],"a":180}`, `{id:1,pos:{x:0,y:0},rot:[0,0,1,0]}`,
			`{"id":1,"p":[0,0,0],"a":180}`, `{id:1,pos:[0,0,0],rot:[0,1,0,0]}`,
			`{"id":1,"e":{"x":90,"y":90,"z":0}}`, `{id:1,rot:[0.5,0.5,-0.5,0.5]}`,
			`{"id":1,"q":{"x":0,"y":0,"z":0,"w":2}}`, `{id:1,rot:[0,0,0,2]}`,
		}},
		"nested payloads": {`rules: [{when: {op: 1}, unwrap: data, id: $.from, pos: [x, y], where: {x: 1}}]`, []string{
			`{"op":"1","from":"u","data":"` + payload + `"}`, `{id:u,pos:{x:1,y:2}}`,
			`{"op":1,"from":"u","data":"{\"x\":1,\"y\":3}"}`, `{id:u,pos:{x:1,y:3}}`,
			`{"op":1,"from":"u","data":"{\"x\":2,\"y\":3}"}`, ``,
		}},
		"inputs and acks": {"first_input: 0\nrules: [{self: you}, {input: $count, pos: p}, {ack: seen}, {entities: all, ack: seq}, {dir: c2s, mark: move}]", []string{
			`{"you":"me"}`, `self=me`,
			`>{"p":[1,2,3]}`, `input=0 [1 2 3]`,
			`>{"move":"vault"}`, `mark=vault input=1 [0 0 0]`,
			`{"seen":1}`, `{id:me,ack:1}`,
			`{"all":[{"id":"me","seq":4},{"id":"it","seq":9}]}`, `{id:me,ack:4} {id:it,type:all}`,
		}},
		"bad values and idle rules": {"rules:\n  - pos: [x, y]\n  - {when: {a: b}, remove: id}\n  - {entities: all, pos: at}", []string{
			`{"id":1,"x":1,"y":2}`, `{id:1,pos:{x:1,y:2}}`,
			`{"id":1,"x":1,"y":"far"}`, `{id:1} message (s2c): the rule on line 2, key pos: y holds a string that is no coordinate`,
			``, `the mapping's rule on line 3 never matched a message the mapping's rule on line 4 matched messages, but never found a value at all (line 4, key entities)`,
		}},
		"wrong paths in a rule that works": {"rules:\n  - entities: [all, mor]\n    time: ts\n    self: you\n    pos: [x, yy]\n    rot: {radians: ang}", []string{
			`{"t":1,"me":1,"all":[{"id":1,"x":1,"y":2,"a":0}],"more":[]}`, `{id:1,type:all,pos:{x:1}}`,
			``, `the mapping's rule on line 2 matched messages, but never found a value at mor (line 2, key entities) or ` +
				`ts (line 3, key time) or you (line 4, key self) or yy (line 5, key pos) or ang (line 6, key rot)`,
		}},
		"a wrong id hides the other paths": {"rules: [{entities: all, id: uid, pos: [x, y]}]", []string{
			`{"all":[{"id":1,"x":1,"y":2}]}`, ``,
			``, `the mapping's rule on line 1 matched messages, but never found a value at uid (line 1, key id)`,
		}},
		"optional paths": {`rules: [{entities: [all, more?], pos: [x, y], rot: q?, label: 'n\?', parent: on, teleport: t}, {remove: [gone, left]}]`, []string{
			`{"all":[{"id":1,"x":1,"n?":null}]}`, `{id:1,type:all,label:,pos:{x:1}}`,
			`{"all":[{"id":1,"y":2}],"gone":2}`, `-2 {id:1,pos:{y:2}}`,
			``, ``,
		}},
	} {
		t.Run(name, func(t *testing.T) {
			d := decoderFor(t, c.mapping)
			for i := 0; i < len(c.exchange); i += 2 {
				twin := d.Clone()
				if got, cloned := tell(d, c.exchange[i]), tell(twin, c.exchange[i]); got != c.exchange[i+1] || cloned != got {
					t.Errorf("%s\n  means %s\n  clone %s\n   want %s", c.exchange[i], got, cloned, c.exchange[i+1])
				}
			}
		})
	}
}

func BenchmarkMappedJSON(b *testing.B) {
	d := decoderFor(b, `rules: [{time: t, entities: others, pos: [x, y], rot: {radians: direction}, full: true}]`)
	text := []byte(`{"t":1798172313704,"others":[`)
	for i := range 100 {
		text = fmt.Appendf(text, `{"id":"player-number-%06d","x":%v,"y":%v,"direction":%v,"hp":100},`, i, math.Sqrt(float64(i+2))*99, math.Pi*float64(i), math.E)
	}
	r := record.Record{Kind: record.Text, Data: append(text[:len(text)-1], "]}"...)}
	b.SetBytes(int64(len(r.Data)))
	b.ReportAllocs()
	emit := func(*event.Packet) {}
	for b.Loop() {
		d.Decode(&r, 1, emit)
	}
}
