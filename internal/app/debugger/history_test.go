package debugger

import (
	"fmt"
	"testing"
	"time"

	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestASlowLiveFrameIsPlayedAgainOnlyInASmallWorld(t *testing.T) {
	for entities, again := range map[int]bool{smallWorld: true, smallWorld + 1: false} {
		log := ttap.NewMemory()
		records := []record.Record{{Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}}
		for id := range entities {
			records = append(records, record.Record{Kind: record.Text, Data: fmt.Appendf(nil, `{"tick":0,"entities":[{"id":%d,"pos":[0,0,0]}]}`, id)})
		}
		for _, r := range records {
			if r.Conn = 1; log.Append(r) != nil {
				t.Fatal("can't write", r)
			}
		}
		log.Advance(0)
		d := New(replay.NewTimeline(log, replay.Options{}), Options{})
		var counts []int
		for frame := range time.Duration(2) {
			log.Advance((frame + 1) * 2 * longestFrame)
			d.Advance(2 * longestFrame)
			moments, _ := d.History("1")
			counts = append(counts, len(moments))
		}
		if added := counts[1] - counts[0]; added < 1 || added > 1 != again {
			t.Errorf("%d entities: %v moments", entities, counts)
		}
	}
}
