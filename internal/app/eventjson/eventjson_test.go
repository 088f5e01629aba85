package eventjson

import (
	"math"
	"strings"
	"testing"
	"time"

	"ticktap/model/event"
)

func TestLines(t *testing.T) {
	const head = `{"at_ms":1.5,"conn":1,"packet":7,"dir":"s2c","name":"x",`
	for want, e := range map[string]event.Event{
		`"kind":"tick_end"}`: &event.TickEnd{},
		`"kind":"velocity","id":2,"vel":["NaN","+Inf",0.5]}`: &event.Velocity{ID: 2, Vel: event.Vec{math.NaN(), math.Inf(1), 0.5}},
		`"kind":"metadata","id":2,"width":"NaN","content":"\u001b\u009b"}`: &event.Metadata{
			ID: 2, Set: event.FieldWidth | event.FieldContent, Width: math.NaN(), Height: 3, Content: "\x1b\u009b",
		},
	} {
		var out strings.Builder
		if err := WriteLine(&out, 1, &event.Packet{Number: 7, At: 1500 * time.Microsecond, Name: "x"}, e); err != nil || out.String() != head+want+"\n" {
			t.Errorf("got %s (%v), want %s", out.String(), err, want)
		}
	}
}
