package kind

import (
	"cmp"
	"strings"

	"ticktap/decode"
	"ticktap/decode/game"
	"ticktap/model"
	"ticktap/model/snapshot"
	"ticktap/replay/record"
)

var webSocketKind = Kind{
	Game:  record.WebSocket,
	Games: "WebSocket games",
	Start: startWebSocket,
	Title: func(o record.Opening, _ model.Status) string {
		return strings.TrimSpace("WebSocket " + cmp.Or(o.URL, o.Server))
	},
	Label: func(model.Status) string { return "WebSocket" },
	Flags: []string{"client", "set", "map", "decoder", "components", "proto"},

	Mapped:        true,
	AssumedClient: true,
	ChildOffsets:  true,
	MayBeFlat:     true,
	Packets: Packets{Open: true, Names: func() []string {
		return append(strings.Fields("hello correction mark round_trip"), game.VixenNames()...)
	}},

	Tuning:    TuneSnapshotClient,
	Redaction: AsNativeStream,
	Serving:   &Serving{Name: "a WebSocket game", Scheme: "ws://", Address: "127.0.0.1:8081"},
}

// startWebSocket lets the connection resume the session of an earlier one.
func startWebSocket(s Setup) (decode.Any, model.World) {
	s.Ledger.SetLimit(model.NoMapping, s.Mapping == nil || s.Mapping.Guessed)
	d := game.New(s.Opening, s.Mapping)
	d.SetVixen(s.Vixen)
	d.SetProto(s.Proto)
	for earlier := range s.Earlier {
		if before, ok := decode.As[*game.Decoder](earlier); ok && d.Follow(before) {
			break
		}
	}
	return decode.Wrap(d), snapshot.New(s.Ledger, s.Client)
}
