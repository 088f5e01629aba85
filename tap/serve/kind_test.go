package serve

import (
	"strings"
	"testing"

	"ticktap/replay/record"
)

func TestAnUnknownKindIsNotServedAsAnother(t *testing.T) {
	for game, served := range map[record.Game]bool{record.WebSocket: true, "quake": false} {
		show := &Show{Opening: record.Opening{Game: game}}
		show.take(&record.Record{Kind: record.Text, Dir: record.ToClient, Data: []byte("{}")})
		if err := show.Playable(); served != (err == nil) || !served && !strings.Contains(err.Error(), `kind "quake"`) {
			t.Errorf("%s: %v", game, err)
		}
	}
}
