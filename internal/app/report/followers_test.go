package report

import (
	"testing"
	"time"

	"ticktap/model"
)

func TestFollowerWithItsAlternatives(t *testing.T) {
	c := Connection{Followers: newFollowers([]model.Follower{{
		Entity: "40", Type: "item_display", Parts: []string{"40", "41"}, Leader: "1", LeaderName: "Walker", At: 1500 * time.Millisecond,
		Speed: 0.25, Duration: 2, LagTicks: 3, LagBlocks: 0.75,
		Alternatives: []model.FollowerOutcome{{Name: "2B − A", LagTicks: 1, LagBlocks: 0.25, Overshoot: 0.25}, {Name: "riding", LagTicks: -1e-9}},
	}})}
	var p page
	p.followers(c.Followers)
	const want = `
  follower: item_display 40 (one of 2 parts) follows Walker at 0.25 blocks a tick, with a glide of 2
            ticks. The server doesn't predict.
  technique    lag in ticks  lag in blocks  overshoot  judder
  as recorded          3.00           0.75    unknown
  2B − A               1.00           0.25       0.25    0.00
  riding               0.00           0.00       0.00    0.00
`
	if p.String() != want {
		t.Error(p.String())
	}
	const f = "connections.0.followers.0."
	expectJSON(t, &Report{Connections: []Connection{c}}, map[string]string{
		f + "at_ms": "1500", f + "entity": `"40"`, f + "lag_ticks": "3", f + "overshoot": "null", f + "alternatives.1.name": `"riding"`,
	})
}
