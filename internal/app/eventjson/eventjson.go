// Package eventjson writes decoded events as JSON.
package eventjson

import (
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ticktap/internal/helper/safetext"
	"ticktap/internal/helper/timecode"
	"ticktap/model/event"
)

// options let through what hostile traffic holds: JSON has no NaN, so those become strings.
var options = json.JoinOptions(
	jsontext.AllowInvalidUTF8(true),
	json.WithMarshalers(json.MarshalToFunc(func(enc *jsontext.Encoder, f float64) error {
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return enc.WriteToken(jsontext.String(strconv.FormatFloat(f, 'g', -1, 64)))
		}
		return enc.WriteToken(jsontext.Float(f))
	})),
)

// Fields returns the fields of e as a JSON object that is safe for a terminal.
func Fields(e event.Event) ([]byte, error) {
	if m, ok := e.(*event.Metadata); ok {
		return marshal(m.Changes())
	}
	return marshal(e)
}

func marshal[T any](value T) ([]byte, error) {
	text, err := json.Marshal(value, options)
	return safetext.JSON(text), err
}

// WriteLine writes e, which came in packet p of a connection, as one line.
func WriteLine(w io.Writer, conn int, p *event.Packet, e event.Event) error {
	fields, err := Fields(e)
	if err != nil {
		return err
	}
	name, err := marshal(p.Name)
	if err != nil {
		return err
	}
	comma := ","
	if len(fields) == len("{}") {
		comma = ""
	}
	_, err = fmt.Fprintf(w, `{"at_ms":%s,"conn":%d,"packet":%d,"dir":%q,"name":%s,"kind":%q%s%s`+"\n",
		strconv.FormatFloat(timecode.Millis(p.At), 'f', -1, 64), conn, p.Number, p.Dir(), name, e.Kind(), comma, fields[1:])
	return err
}
