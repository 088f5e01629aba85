package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/replay/record"
)

func TestSeenIsOnTheMapAndInThePlots(t *testing.T) {
	records := []record.Record{{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}}
	for i := range 40 {
		at := time.Duration(i) * 50 * time.Millisecond
		records = append(records,
			record.Record{Time: at, Conn: 1, Kind: record.Text, Data: fmt.Appendf(nil, `{"time":%d,"entities":[{"id":"a","pos":[%d,0]}]}`, 50*i, i)},
			record.Record{Time: at, Conn: 1, Kind: record.Seen, Data: fmt.Appendf(nil, `{"seen":[{"id":"a","pos":[%d,0]}],"ago":20}`, i/2)})
	}
	a := start(fileOf(t, records...), 160, 45)
	typeKeys(a, "G")
	most := 0
	for _, view := range []string{"1", "2", "3", "4"} {
		typeKeys(a, view)
		most = max(most, strings.Count(plain(a), string(seenMark)))
		if screen := plain(a); view == "2" && strings.Count(screen, string(seenMark)) <= strings.Count(screen, "○ seen") {
			t.Errorf("the map has no mark:\n%s", screen)
		}
	}
	if most < 10 {
		t.Errorf("no plot has the marks:\n%s", plain(a))
	}
}
