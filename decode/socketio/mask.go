package socketio

import (
	"bytes"
	"encoding/json"

	"github.com/tinylib/msgp/msgp"

	"ticktap/decode/msgpack"
	"ticktap/decode/value"
	"ticktap/internal/helper/credential"
)

// Mask hides the values in a connect packet's payload, which is where a client
// authenticates. Only sid stays, so a server's reply may pass through too. Any
// other packet is returned as it is, and data is never changed.
func Mask(data []byte, text bool) []byte {
	switch {
	case text && (bytes.HasPrefix(data, []byte("40{")) || bytes.HasPrefix(data, []byte("40/"))):
		return maskText(data)
	case !text && msgp.NextType(data) == msgp.MapType && bytes.Contains(data, []byte("\xa4type\x00")):
		return maskPacked(data)
	}
	return data
}

// masked returns the payload's keys and their values, as they may be recorded.
func masked(payload value.Value) (keys, values []string) {
	if payload.Kind() != value.Object {
		return []string{"auth"}, []string{credential.Mask}
	}
	for _, member := range payload.Members() {
		key, kept := string(member.Key()), credential.Mask
		if key == "sid" {
			kept = string(member.Bytes())
		}
		keys, values = append(keys, key), append(values, kept)
	}
	return keys, values
}

func maskText(data []byte) []byte {
	p, err := parsePacket(data[1:])
	if err != nil {
		return data
	}
	out := []byte("40")
	if len(p.namespace) > 0 {
		out = append(out, credential.URL(string(p.namespace))...) // Socket.IO 2 authenticates in a query
		out = append(out, ',')
	}
	if len(p.payload) == 0 {
		return out
	}
	payload, _ := new(value.Doc).ParseJSON(p.payload) // what doesn't parse is masked whole
	keys, values := masked(payload)
	out = append(out, '{')
	for i, key := range keys {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendQuoted(append(appendQuoted(out, key), ':'), values[i])
	}
	return append(out, '}')
}

func appendQuoted(out []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // no string makes it fail
	return append(out, quoted...)
}

func maskPacked(data []byte) []byte {
	root, err := new(msgpack.Decoder).Parse(new(value.Doc), data)
	kind, namespace := root.Get("type"), root.Get("nsp")
	if err != nil || kind.Kind() != value.Number || kind.Float() != connect || namespace.Kind() != value.String || !root.Get("data").Given() {
		return data
	}
	out := msgp.AppendMapHeader(nil, 3)
	out = msgp.AppendInt(msgp.AppendString(out, "type"), connect)
	out = msgp.AppendStringFromBytes(msgp.AppendString(out, "nsp"), namespace.Bytes())
	keys, values := masked(root.Get("data"))
	out = msgp.AppendMapHeader(msgp.AppendString(out, "data"), uint32(len(keys)))
	for i, key := range keys {
		out = msgp.AppendString(msgp.AppendString(out, key), values[i])
	}
	return out
}
