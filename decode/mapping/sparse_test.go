package mapping

import (
	"encoding/hex"
	"strings"
	"testing"

	"ticktap/model/event"
	"ticktap/replay/record"
)

func TestProtobufWithoutSchema(t *testing.T) {
	const x1, y2 = "15 0000803f", "1d 00000040" // fields 2 and 3 as floats
	const list = `{entities: 4.1.*, id: 1, pos: [2, 3], full: true}`
	for _, c := range []struct{ name, rule, messages, want string }{
		{"id 0", `{entities: 4, id: 1, pos: [2, 3]}`, "220a" + x1 + y2, "{id:0,pos:{x:1,y:2}}"},
		{"axis 0", `{entities: 4, id: 1, pos: [2, 3]}`, "220c 0807" + x1 + y2 + ",2207 0807" + y2, "{id:7,pos:{x:0,y:2}}"},
		{"another kind of message", `{id: 4.1, pos: [4.2, 4.3]}`, "2a02 0807", ""},
		{"kind 0", `{when: {5: 0}, id: 1, pos: [2, 3]}`, "0807" + x1 + y2, "{id:7,pos:{x:1,y:2}}"},
		{"list of one", list, "220e 0a0c 0807" + x1 + y2, "{id:7,pos:{x:1,y:2}}"},
		{"list of none", list, "220e 0a0c 0807" + x1 + y2 + ",2200", "-7"},
		{"no list", list, "220e 0a0c 0807" + x1 + y2 + ",2a00", ""},
		{"removal of 0", `{remove: 6.1}`, "3200", "-0"},
		{"no removal", `{remove: 6.1}`, "3202 1005", ""},
		{"packed removals", `{remove: 6}`, "3202 0507", "-5 -7"},
		{"zigzag", `{id: 1, pos: [2, 3], zigzag: true}`, "0807 1005 1806", "{id:7,pos:{x:-3,y:3}}"},
		{"vector", `{id: 1, pos: 2}`, "0807 120a" + x1 + y2, "{id:7,pos:[0,1,2]}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			d := decoderFor(t, "rules: ["+c.rule+"]")
			var words []string
			for text := range strings.SplitSeq(c.messages, ",") {
				data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
				if err != nil {
					t.Fatal(err)
				}
				words = nil
				d.Decode(&record.Record{Kind: record.Binary, Data: data}, 1, func(p *event.Packet) {
					for _, e := range p.Events {
						words = append(words, sumUp(e)...)
					}
				})
			}
			if got := strings.Join(words, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
