package replay_test

import (
	"bytes"
	"strings"
	"testing"

	"ticktap/decode/game"
	"ticktap/model/event"
	"ticktap/replay/jsonl"
	"ticktap/replay/record"
)

// frameSink decodes what it is given, and notes each event.
type frameSink struct {
	decoder *game.Decoder
	frames  []event.Seen
	faults  []string
}

func (s *frameSink) Append(r record.Record) error {
	s.decoder.Decode(&r, 1, func(p *event.Packet) {
		for _, e := range p.Events {
			switch e := e.(type) {
			case *event.Seen:
				s.frames = append(s.frames, event.Seen{Entities: append([]event.SeenEntity(nil), e.Entities...), Ago: e.Ago})
			case *event.Trouble:
				s.faults = append(s.faults, e.Detail)
			}
		}
	})
	return nil
}

func TestSeenLinesReadBackAndDecode(t *testing.T) {
	const lines = `{"t":0,"url":"ws://a"}
{"t":1,"seen":[]}
{"t":40,"seen":[{"id":7,"pos":[1,2],"local":true},{"id":"lost"}],"ago":12.5}
{"t":50,"dir":"c2s","data":{"seen":[{"id":"b","pos":[3,4,5]}]}}
{"t":60,"dir":"c2s","data":{"seen":[1,2],"chat":"read"}}
{"t":70,"close":""}
`
	var again bytes.Buffer
	if _, err := jsonl.Import(strings.NewReader(lines), jsonl.NewWriter(&again)); err != nil || again.String() != lines {
		t.Fatalf("%v: wrote\n%s", err, &again)
	}
	s := frameSink{decoder: game.New(record.Opening{}, nil)}
	if _, err := jsonl.Import(&again, &s); err != nil || len(s.frames) != 3 {
		t.Fatalf("%v: got %+v", err, s.frames)
	}
	late, want := s.frames[1], event.SeenEntity{ID: "7", Pos: event.Vec{1, 2}, Local: true}
	if late.Ago != 12.5 || len(late.Entities) != 1 || late.Entities[0] != want {
		t.Errorf("the late frame is %+v", late)
	}
	if len(s.faults) != 1 || !strings.Contains(s.faults[0], `"lost"`) {
		t.Errorf("the faults are %q", s.faults)
	}
}
