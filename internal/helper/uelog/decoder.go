package uelog

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json"

	"ticktap/model/event"
	"ticktap/replay/record"
)

// Decoder reads the records of one client. Each holds a message of the log, or what [Encode] made of one.
type Decoder struct{}

// Clone implements decode.Decoder.
func (d Decoder) Clone() Decoder { return d }

// Decode implements decode.Decoder.
func (Decoder) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if r.Kind == record.Close {
		// Rates run up to the last packet, and a healthy session has no line near its end.
		emit(&event.Packet{At: r.Time, Name: "end"})
	}
	if !r.IsMessage() {
		return
	}
	e, ok := read(r.Data)
	p := event.Packet{Number: number, At: r.Time, Bytes: len(r.Data), Name: cmp.Or(string(e.What), "malformed"), Events: []event.Event{&e}}
	if !ok {
		p.Events[0] = &event.Trouble{What: event.Undecoded, Detail: "a " + p.Name + " line of the log has a form that ticktap doesn't know"}
	}
	emit(&p)
}

func read(data []byte) (e event.Logged, ok bool) {
	if !bytes.HasPrefix(data, []byte("{")) {
		return Parse(string(data))
	}
	if json.Unmarshal(data, &e) != nil || !slices.Contains(event.LoggedKinds(), e.What) {
		return event.Logged{}, false
	}
	return e, true
}

// Encode returns a record's data that holds e and nothing else of its line.
func Encode(e *event.Logged) ([]byte, error) { return json.Marshal(e) }
