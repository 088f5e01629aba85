package jsonl

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// frame returns the data of a "seen" line's record. The decoder judges the entities.
func (l *line) frame() ([]byte, error) {
	if l.content.Kind() != '[' {
		return nil, wrong(l.what, "an array", l.content)
	}
	data := fmt.Appendf(nil, `{"seen":%s`, []byte(l.content))
	if l.resumed != nil {
		data = fmt.Appendf(data, `,"resumed":%s`, []byte(l.resumed))
	}
	if l.ago == nil {
		return append(data, '}'), nil
	}
	_, err := millis("ago", l.ago)
	return fmt.Appendf(data, `,"ago":%s}`, []byte(l.ago)), err
}

// appendFrame returns nil for a record that holds no frame.
func appendFrame(b, data []byte) []byte {
	var frame struct {
		Seen    jsontext.Value `json:"seen"`
		Ago     float64        `json:"ago"`
		Resumed bool           `json:"resumed"`
	}
	if json.Unmarshal(data, &frame, lenient) != nil || frame.Seen.Kind() != '[' || frame.Seen.Compact(lenient) != nil {
		return nil
	}
	if b = append(append(b, `,"seen":`...), frame.Seen...); frame.Ago != 0 {
		b = fmt.Appendf(b, `,"ago":%v`, frame.Ago)
	}
	if frame.Resumed {
		b = append(b, `,"resumed":true`...)
	}
	return b
}
