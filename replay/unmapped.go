package replay

import (
	"strings"
	"time"

	"ticktap/model"
	"ticktap/model/rule"
)

// shownShapes is how many kinds of message a finding lists. 'ticktap map' has them all.
const shownShapes = 4

func describeShapes(shapes []string) string {
	if len(shapes) == 0 {
		return "no message is JSON or MessagePack"
	}
	return "nothing looks like movement in " + strings.Join(shapes[:min(len(shapes), shownShapes)], "; ")
}

// unmapped raises its finding once, for a connection that has had messages but never an entity.
func (c *Connection) unmapped(at time.Duration, shapes string) {
	if shapes == "" || c.Ledger.Counters.Packets == 0 || c.hadEntities() || c.Ledger.Amend(rule.Unmapped, "") != nil {
		return
	}
	if f := c.Ledger.Raise(model.Sighting{Rule: rule.Unmapped, At: at}); f != nil {
		f.Message = shapes
	}
}

func (c *Connection) hadEntities() bool {
	return c.World.Status().Entities > 0 || len(c.Ledger.EntityCosts(nil)) > 0
}
