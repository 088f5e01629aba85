package vanilla

import (
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func TestUnconfirmedTeleport(t *testing.T) {
	for name, c := range map[string]struct {
		ping    float64
		respawn bool
		after   time.Duration
		wrongID int32
		want    int
	}{
		"confirmed in time":          {after: 990 * time.Millisecond},
		"confirmed late":             {after: 1010 * time.Millisecond, want: 1},
		"in time for a slow link":    {ping: 300, after: 1290 * time.Millisecond},
		"late for a slow link":       {ping: 300, after: 1310 * time.Millisecond, want: 1},
		"confirmed with another id":  {wrongID: 7, want: 1},
		"loading a world":            {respawn: true, after: 10_990 * ms},
		"stuck on loading the world": {respawn: true, after: 11_010 * ms, want: 1},
	} {
		t.Run(name, func(t *testing.T) {
			for _, protocol := range []int{767, 768, 777} {
				s := newPilot(t, protocol)
				s.ledger.Ping = model.Number(c.ping)
				if c.respawn {
					s.server(&event.Respawn{Dimension: "the_nether"})
				}
				id := s.offer(event.PlayerTeleport{Pos: vec{90}})
				s.wait(c.after)
				s.answer(id + c.wrongID)
				s.stand(100)
				if got := s.raised(rule.AckStalled); len(got) != c.want || c.want == 1 && got[0].Count != 1 {
					t.Errorf("%d: got %+v", protocol, got)
				}
			}
		})
	}
}
