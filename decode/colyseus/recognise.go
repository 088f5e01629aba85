// Package colyseus decodes the rooms of Colyseus 0.14 to 0.18, which describe
// their own state and so need no mapping.
package colyseus

import (
	"net/url"
	"strings"

	"ticktap/decode/colyseus/wire"
	"ticktap/replay/record"
)

// Recognise reports whether a connection is to a Colyseus room, even if its handshake was missed.
func Recognise(o record.Opening, first *record.Record) bool {
	if first == nil {
		return Room(o) != ""
	}
	if first.Kind != record.Binary || len(first.Data) == 0 {
		return false
	}
	if r := (wire.Reader{Rest: first.Data}); r.Skip(codeJoin) {
		if name, _ := serializer(&r); isSerializer(name) {
			return true
		}
	}
	return Room(o) != "" && codeNames[first.Data[0]&codeMask] != ""
}

// Room returns a name that the sockets of one session share, or "" if the URL isn't a room's.
func Room(o record.Opening) string {
	room, session := Address(o)
	if session == "" {
		return ""
	}
	return room + "/" + session
}

// Address reads a URL that ends in /PROCESS/ROOM?sessionId=SESSION.
func Address(o record.Opening) (room, session string) {
	u, err := url.Parse(o.URL)
	if err != nil {
		return "", ""
	}
	parts := strings.Split(strings.Trim(u.Path, "/"), "/")
	if len(parts) < 2 {
		return "", ""
	}
	return parts[len(parts)-1], u.Query().Get("sessionId")
}

// serializer reads the start of a join message. From 0.15 on, a reconnection token comes before the name.
func serializer(r *wire.Reader) (name string, hasToken bool) {
	if first := string(r.Take(int(r.Uint(1)))); isSerializer(first) {
		return first, false
	}
	return string(r.Take(int(r.Uint(1)))), true
}

func isSerializer(name string) bool {
	return name == "schema" || name == "none" || name == "fossil-delta"
}
