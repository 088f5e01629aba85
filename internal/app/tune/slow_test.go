package tune

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestNoDelayIsRecommendedForASlowServer(t *testing.T) {
	log := ttap.NewMemory()
	defer log.Close()
	err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}),
		log.Append(record.Record{Conn: 1, Kind: record.Text, Data: []byte(`{"ticktap":1,"tick_rate":20,"client":"colyseus"}`)}))
	for tick := range 140 {
		text := fmt.Appendf(nil, `{"tick":%d,"entities":[{"id":"a","pos":[%d,0]}]}`, tick, tick)
		err = errors.Join(err, log.Append(record.Record{Time: time.Duration(tick) * time.Second / 14, Conn: 1, Kind: record.Text, Data: text}))
	}
	if err := errors.Join(err, log.Finish()); err != nil {
		t.Fatal(err)
	}
	if s := run(t, log)["delay"]; s.Recommended != "" || !strings.Contains(s.Why, "slow-server") {
		t.Errorf("%+v", s)
	}
}
