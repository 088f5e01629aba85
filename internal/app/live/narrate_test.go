package live

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestHeadlessOutputTellsOfAKickAndOfTheCap(t *testing.T) {
	log := ttap.NewMemory()
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: 769}
	var out strings.Builder
	p := New(Options{Log: log, Say: func(format string, args ...any) { fmt.Fprintf(&out, format, args...) }})
	if err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(opening)}),
		log.Append(record.Record{Conn: 1, Kind: record.Binary, Data: framing.Disconnect("The server is full")}),
		log.Append(record.Record{Kind: record.Gap, Data: record.Marshal(record.Loss{Reason: ttap.ErrCapped.Error()})}),
		log.Append(record.Record{Conn: 1, Kind: record.Close}),
		log.Finish(), p.Narrate(),
	); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "The server is full") || !strings.Contains(out.String(), "--max-size") {
		t.Error(&out)
	}
}
