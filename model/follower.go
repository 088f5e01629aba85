package model

import (
	"time"

	"ticktap/model/event"
)

// Follower is a display or an armour stand that the server moves after a
// player, or all the parts of one model that follow alike. Its strings come
// from the game and may hold anything.
type Follower struct {
	// Entity is the first of Parts, and Type and Label are its own.
	Entity string   `json:"entity"`
	Type   string   `json:"type"`
	Label  string   `json:"label,omitempty"`
	Parts  []string `json:"parts"`
	// Leader is the player's id. Local is true for the player whose connection this is.
	Leader     string `json:"leader"`
	LeaderName string `json:"leader_name,omitempty"`
	Local      bool   `json:"local"`
	// Ended is true once it has been removed or has stopped following.
	Ended bool `json:"ended,omitempty"`
	// At is when it was recognised.
	At time.Duration `json:"-"`

	// Offset is measured from the leader's feet. If it Turns with the view, it is
	// left, up and ahead as in ^ ^ ^, and starts at the height Pivot.
	Offset event.Vec `json:"offset"`
	Turns  bool      `json:"turns_with_view"`
	Pivot  float64   `json:"pivot"`
	// Assumed is true while the walk has been too steady to tell an offset along it from lag.
	Assumed bool `json:"assumed,omitempty"`

	// Speed is the leader's, in blocks a tick.
	Speed float64 `json:"speed"`
	// LagTicks and LagBlocks are how far it is drawn behind its place on the drawn
	// leader, and negative if it is ahead. LagTicks = PingTicks + GlideTicks − Lead.
	LagTicks  float64 `json:"lag_ticks"`
	LagBlocks float64 `json:"lag_blocks"`
	// PingTicks is the age of the position that the server worked from.
	PingTicks float64 `json:"ping_ticks"`
	// GlideTicks is what the client adds, less the glide of a leader that isn't local.
	GlideTicks float64 `json:"glide_ticks"`
	// Duration is the length of its glide in ticks: a display's teleport_duration.
	Duration int `json:"duration"`
	// Predicts is true if the server sends it to B + Lead × (B − A), where A and B
	// are the leader's last two positions.
	Predicts bool    `json:"predicts"`
	Lead     float64 `json:"lead"`
	// Overshoot is the furthest that it ran past a stop, in blocks. It is unknown until one of Stops.
	Overshoot Measure `json:"overshoot"`
	Stops     int     `json:"stops"`

	// Alternatives are Walk under other techniques.
	Alternatives []FollowerOutcome `json:"alternatives"`
	Walk         Walk              `json:"-"`
}

// FollowerOutcome is what one way of following would have looked like. Distances are in blocks.
type FollowerOutcome struct {
	Name string `json:"name"`
	// Duration is the teleport_duration, and Lead the ticks of prediction. Neither applies if it Rides.
	Duration  int     `json:"duration"`
	Lead      float64 `json:"lead"`
	Rides     bool    `json:"rides,omitempty"`
	LagTicks  float64 `json:"lag_ticks"`
	LagBlocks float64 `json:"lag_blocks"`
	Overshoot float64 `json:"overshoot"`
	// Judder is how far it shakes against the leader within a tick of walking. At 0 it is smooth.
	Judder float64 `json:"judder"`
}

// Walk is a few seconds of a leader's motion, from which a follower can be recomputed.
type Walk struct {
	// Known is where the server had the leader in each tick, and Drawn where the
	// client had it. They are equally long, and must not be changed.
	Known, Drawn []event.Vec
	// Delay is the ticks until a move that is based on Known reaches the client.
	Delay float64
	// Snap is how long after the start of its tick of arrival a move without a glide shows, from 0 to 1.
	Snap float64
	// Glides is false for a client from before teleport_duration.
	Glides bool
	// LeaderGlide is the ticks over which the client plays the leader's moves: 0 for the local player.
	LeaderGlide int
}

// FollowersOf returns the followers seen in w so far, or none if its game has no such thing.
func FollowersOf(w World) []Follower {
	if f, ok := w.(interface{ Followers() []Follower }); ok {
		return f.Followers()
	}
	return nil
}
