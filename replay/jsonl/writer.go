package jsonl

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strconv"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

// Writer is a [record.Sink] that writes JSON lines, with one write for each.
//
// Messages keep their exact bytes. Request headers and sizes on the wire are
// left out, and text that isn't UTF-8 becomes a binary message.
type Writer struct {
	w    io.Writer
	line []byte
}

// NewWriter returns a Writer that writes to w.
func NewWriter(w io.Writer) *Writer { return &Writer{w: w} }

// Append implements [record.Sink]. It fails for a connection that isn't a WebSocket.
func (w *Writer) Append(r record.Record) error {
	b := appendMillis(append(w.line[:0], `{"t":`...), r.Time.Microseconds())
	if r.Conn != 1 {
		b = fmt.Appendf(b, `,"conn":%d`, r.Conn)
	}
	b, err := appendContent(b, &r)
	if b == nil || err != nil {
		return err
	}
	b = append(b, "}\n"...)
	w.line = b
	_, err = w.w.Write(b)
	return err
}

// appendContent returns nil for a kind of record that has no line.
func appendContent(b []byte, r *record.Record) ([]byte, error) {
	switch r.Kind {
	case record.Open:
		return appendOpening(b, r.Data)
	case record.Text, record.Binary, record.Opaque:
		return appendMessage(fmt.Appendf(b, `,"dir":"%v"`, r.Dir), r), nil
	case record.Derived:
		if b = fmt.Appendf(b, `,"dir":"%v"`, r.Dir); fitsInLine(r.Data) {
			return append(append(b, `,"derived":`...), r.Data...), nil
		}
		return appendString(b, "derived", r.Data), nil
	case record.Seen:
		return appendFrame(b, r.Data), nil
	case record.Close:
		return appendString(b, "close", r.Data), nil
	case record.Mark:
		if len(r.Data) == 0 {
			return append(b, `,"mark":null`...), nil
		}
		return appendString(b, "mark", r.Data), nil
	case record.RoundTrip:
		ping, err := record.Unmarshal[record.Ping](r.Data)
		return appendMillis(append(b, `,"ping":`...), ping.Micros), err
	case record.Gap:
		loss, err := record.Unmarshal[record.Loss](r.Data)
		return fmt.Appendf(b, `,"gap":%s`, record.Marshal(loss)), err
	case record.Setting:
		setting, err := record.Unmarshal[record.KeyValue](r.Data)
		return fmt.Appendf(b, `,"setting":%s`, record.Marshal(setting)), err
	}
	return nil, nil
}

func appendOpening(b, data []byte) ([]byte, error) {
	o, err := record.Unmarshal[record.Opening](data)
	if err != nil {
		return nil, err
	}
	if o.Game != record.WebSocket {
		return nil, hint.With(errors.New("only WebSocket connections can be written as JSON lines"), "write a .ttap file instead")
	}
	if b = appendString(b, "url", []byte(o.URL)); o.Subprotocol != "" {
		b = appendString(b, "subprotocol", []byte(o.Subprotocol))
	}
	if o.External {
		b = append(b, `,"external":true`...)
	}
	return b, nil
}

func appendMessage(b []byte, r *record.Record) []byte {
	switch {
	case r.Kind != record.Text || !utf8.Valid(r.Data):
		return append(base64.StdEncoding.AppendEncode(append(b, `,"base64":"`...), r.Data), '"')
	case fitsInLine(r.Data):
		return append(append(b, `,"data":`...), r.Data...)
	}
	return appendString(b, "text", r.Data)
}

// fitsInLine reports whether a message is an object or array that reads back byte for byte as "data".
func fitsInLine(message []byte) bool {
	if len(message) == 0 || message[0] != '{' && message[0] != '[' {
		return false
	}
	if len(bytes.TrimSpace(message)) != len(message) || bytes.ContainsAny(message, "\r\n") {
		return false
	}
	// The line adds a level, which counts towards the reader's limit on nesting.
	return jsontext.Value(fmt.Appendf(nil, `{"":%s}`, message)).IsValid() && jsontext.Value(message).IsValid()
}

func appendString(b []byte, key string, text []byte) []byte {
	b, _ = jsontext.AppendQuote(fmt.Appendf(b, ",%q:", key), bytes.ToValidUTF8(text, []byte("\ufffd"))) // it fails only for bad UTF-8
	return b
}

func appendMillis(b []byte, micros int64) []byte {
	return strconv.AppendFloat(b, float64(micros)/1000, 'f', -1, 64)
}
