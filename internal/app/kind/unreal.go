package kind

import (
	"strings"

	"ticktap/decode"
	"ticktap/internal/helper/uelog"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/owner"
	"ticktap/replay/record"
)

var unrealKind = Kind{
	Game:  record.Unreal,
	Games: "Unreal's logs",
	Start: func(s Setup) (decode.Any, model.World) { return decode.Wrap(uelog.Decoder{}), owner.Logged(s.Ledger) },
	Title: func(_ record.Opening, s model.Status) string { return unrealLabel(s) },
	Label: unrealLabel,

	ZUp:     true,
	Logged:  true,
	Packets: Packets{Names: unrealPackets},

	Redaction: AsLoggedEvents,
}

func unrealLabel(s model.Status) string { return strings.TrimSpace("Unreal Engine " + s.Version) }

func unrealPackets() []string {
	names := []string{"end", "malformed"}
	for _, what := range event.LoggedKinds() {
		names = append(names, string(what))
	}
	return names
}
