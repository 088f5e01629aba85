package stream

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

// hello is the server's first message.
type hello struct {
	Version  int    `json:"ticktap"`
	TickRate int    `json:"tick_rate"`
	Self     string `json:"self,omitempty"`
}

type snapshot struct {
	Tick     int      `json:"tick"`
	Entities []entity `json:"entities"`
}

type entity struct {
	ID       string     `json:"id"`
	Type     string     `json:"type,omitempty"`
	Parent   string     `json:"parent,omitempty"`
	Pos      vec        `json:"pos"`
	Rot      [4]float64 `json:"rot,omitzero"`
	Vel      vec        `json:"vel,omitzero"`
	AngVel   vec        `json:"angvel,omitzero"`
	Body     bool       `json:"body,omitempty"`
	Teleport int        `json:"teleport,omitempty"`
	Ack      int        `json:"ack,omitempty"`
	Mode     string     `json:"mode,omitempty"`
}

// input is one tick of the player's will. Move and Action are the game's own
// fields, which ticktap passes over.
type input struct {
	Number int    `json:"input"`
	Pos    vec    `json:"pos"`
	Move   vec    `json:"move"`
	Action string `json:"action"`
}

// rounded keeps messages short, and the same on processors that round differently.
func rounded(x float64) float64 { return math.Round(x*1e4)/1e4 + 0 }

func roundedVec(v vec) vec { return vec{rounded(v[0]), rounded(v[1]), rounded(v[2])} }

// yaw is a turn about the vertical.
func yaw(radians float64) [4]float64 {
	sin, cos := math.Sincos(radians / 2)
	return [4]float64{0, rounded(sin), 0, rounded(cos)}
}
