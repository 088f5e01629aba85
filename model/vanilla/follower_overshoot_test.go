package vanilla

import (
	"testing"

	"ticktap/model/rule"
)

func TestFollowerOvershootThresholds(t *testing.T) {
	warns := func(k stroll) bool { return k.play(t).says(rule.FollowerOvershoot, rule.Warning) }
	bothSides(t, "a lead that doesn't match the ping", 1.7, 1.8, func(lead float64) bool { return warns(stroll{duration: 1, lead: lead}) })
	// A ping that the link doesn't have excuses no lead.
	bothSides(t, "more lead than the glide needs", 1.2, 1.3, func(lead float64) bool {
		return warns(stroll{duration: 1, lead: lead, between: toldPing(100)})
	})
	bothSides(t, "more lead than 2B − A", 1, 1.1, func(lead float64) bool { return warns(stroll{lead: lead, between: toldPing(100)}) })
}
