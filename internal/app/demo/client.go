package demo

import (
	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// leastReport is the distance below which a vanilla client keeps a move to itself.
	leastReport = 0.0002
	// reminderTicks is how often it sends its position all the same.
	reminderTicks = 20
	// memoryTicks is how far back the client and the server remember the player's way.
	memoryTicks = 40
)

// client walks a scene's path and answers the server as the vanilla client does.
type client struct {
	scene   Scene
	version *protocol.Version
	send    func(event.Event)

	// progress is the tick of the path that the player has reached.
	tick, progress int
	pose
	// offset is how far teleports have taken the player from the path.
	offset event.Vec
	// reported is what the server was last told, silence ticks ago.
	reported pose
	silence  int

	placed, dismissed bool
}

func (c *client) Ticking() bool { return c.placed && c.tick < ticks(c.scene.Length) }

func (c *client) Finished() bool { return c.dismissed && !c.Ticking() }

func (c *client) runTick() error {
	c.tick++
	c.silence++
	c.progress++
	c.pose = c.scene.walk(c.progress)
	c.pos = c.pos.Add(c.offset)

	move := event.PlayerMove{
		HasPos:  c.pos.Sub(c.reported.pos).Len() > leastReport || c.silence >= reminderTicks,
		HasLook: c.Look != c.reported.Look,
		Pos:     c.pos, Look: c.Look, OnGround: !c.airborne,
	}
	if move.HasPos || move.HasLook || c.airborne != c.reported.airborne {
		c.send(&move)
	}
	if move.HasPos {
		c.reported.pos, c.silence = c.pos, 0
	}
	c.reported.Look, c.reported.airborne = c.Look, c.airborne

	if hasPacket(c.version, record.ToServer, "tick_end") {
		c.send(&event.TickEnd{})
	}
	return nil
}

func (c *client) receive(e event.Event) {
	switch e := e.(type) {
	case *event.PlayerTeleport:
		c.obey(e)
	case *event.Probe:
		c.send(&event.Probe{Token: e.Token, KeepAlive: e.KeepAlive, Answer: true})
	case *event.Disconnect:
		c.dismissed = true
	}
}

// obey snaps to a teleport and answers at once. The walk goes on from there.
func (c *client) obey(t *event.PlayerTeleport) {
	to := pose{pos: t.Pos, Look: t.Look}
	for axis := range to.pos {
		if t.Relative&(event.RelativeX<<axis) != 0 {
			to.pos[axis] += c.pos[axis]
		}
	}
	if t.Relative&event.RelativeYaw != 0 {
		to.Yaw += c.Yaw
	}
	if t.Relative&event.RelativePitch != 0 {
		to.Pitch += c.Pitch
	}
	c.pose, c.reported, c.placed = to, to, true
	c.resumeAt(to.pos)

	if c.version.Layout.ConfirmPosition {
		c.send(&event.Confirm{TeleportID: t.TeleportID, HasPos: true, Pos: c.pos, Look: c.Look})
		return
	}
	c.send(&event.Confirm{TeleportID: t.TeleportID})
	c.send(&event.PlayerMove{HasPos: true, HasLook: true, Pos: c.pos, Look: c.Look})
}

// resumeAt makes the walk go on from pos. A player who was set back walks the same stretch again.
func (c *client) resumeAt(pos event.Vec) {
	for tick := c.progress; tick >= max(0, c.progress-memoryTicks); tick-- {
		if c.scene.walk(tick).pos.Add(c.offset) == pos {
			c.progress = tick
			return
		}
	}
	c.offset = pos.Sub(c.scene.walk(c.progress).pos)
}
