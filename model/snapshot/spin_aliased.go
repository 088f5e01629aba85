package snapshot

import (
	"fmt"
	"math"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/snapshot/internal/client"
)

const (
	degree = math.Pi / 180
	// halfTurn allows for rotations that were rounded.
	halfTurn = 178 * degree
	// spinSteps in a row make a spin. Fewer are a thing that faces about, and back.
	spinSteps = 3
	// sameTurn is how far two turns may differ and be the same motion.
	sameTurn = 30 * degree
	// leastFlipped is the shortest turn at which a quaternion that keeps changing sign shows a longer one.
	// Below it, the sign more likely comes from the game's encoding.
	leastFlipped = 60 * degree
)

// spinAliased finds entities that turn by half a turn or more between two snapshots.
// Two rotations alone can't show that, so it needs more evidence: see [spin.meant].
type spinAliased struct{ spins slot.Table[spin] }

type spin struct {
	rot   event.Quat
	stamp float64
	step  event.Vec
	// turn is the last step as the server meant it, and run counts such steps of half a turn or more.
	turn event.Vec
	run  int
	// bySign is true if only the quaternion's sign tells of them.
	bySign bool
}

var _ movedHook = (*spinAliased)(nil)

func (r *spinAliased) clone() detector { return &spinAliased{r.spins.Clone()} }

func (r *spinAliased) moved(in *env, a *client.Arrival, m *client.Move) {
	e := m.Entity
	if !e.HasRotation() || !m.Rotated {
		return
	}
	s := r.spins.Of(e.Key())
	was := *s
	*s = spin{rot: e.Rot, stamp: a.Stamp, step: m.Step}
	// A body turns by its angular velocity, so that can be as fast as it likes.
	steered := e.IsBody() && e.AngVel != event.Vec{}
	hasPath := m.Kind != client.Placed && was.rot != event.Quat{}
	if steered || !hasPath || !in.client.Smooths() {
		return
	}
	s.turn, s.bySign = was.meant(e, a.Stamp-was.stamp)
	angle := s.turn.Len()
	// What goes to and fro, and faces where it goes, doesn't spin.
	if angle < halfTurn || m.Step.Dot(was.step) < 0 {
		return
	}
	if s.run = was.run + 1; s.run < spinSteps {
		return
	}
	f := in.ledger.Raise(model.Sighting{Rule: rule.SpinAliased, Group: e.Type(), Entity: e.ID(), At: a.At, Size: math.Round(angle / degree), Packets: [3]int{a.Number}})
	if f != nil {
		drawn := model.Arc(was.rot, e.Rot).Len()
		f.Message = fmt.Sprintf("%s turns %.0f° between two snapshots, and the client takes the shortest way: %s", e.ID(), angle/degree, drawnTurn(angle, drawn))
		f.Numbers = []model.Figure{{Name: "angle_degrees", Value: angle / degree}, {Name: "drawn_degrees", Value: drawn / degree}}
	}
}

// meant returns the turn that the server made from s to e's rotation, in so many seconds.
func (s *spin) meant(e *client.Entity, seconds float64) (turn event.Vec, bySign bool) {
	if stated := e.AngVel.Mul(seconds); stated != (event.Vec{}) && model.Arc(model.Spin(s.rot, stated), e.Rot).Len() <= sameTurn {
		return stated, false
	}
	dot := s.rot[0]*e.Rot[0] + s.rot[1]*e.Rot[1] + s.rot[2]*e.Rot[2] + s.rot[3]*e.Rot[3]
	// Nearly every step ends here: under a quarter turn, with the same sign, and not after a long one.
	if dot > math.Sqrt2/2 && s.run == 0 {
		return turn, false
	}
	short := model.Arc(s.rot, e.Rot)
	angle := short.Len()
	if angle == 0 {
		return short, false
	}
	long := short.Mul(1 - 2*math.Pi/angle)
	// A quaternion that follows an angle changes sign at each step of over half a turn. In a slower spin, that happens once a turn at most.
	flipped := dot < 0 && angle >= leastFlipped
	// A spin that speeds up past half a turn seems to reverse at once.
	if continues := long.Sub(s.turn).Len() <= sameTurn; continues && (flipped || !s.bySign) {
		return long, s.bySign
	}
	if flipped && s.run == 0 && long.Dot(s.turn) >= 0 {
		return long, true
	}
	return short, false
}

func drawnTurn(meant, drawn float64) string {
	switch {
	case drawn >= halfTurn:
		return "half a turn, in either direction"
	case drawn < degree:
		return "no turn at all"
	case math.Mod(meant, 2*math.Pi) > math.Pi:
		return fmt.Sprintf("%.0f° backwards", drawn/degree)
	}
	return fmt.Sprintf("only %.0f°", drawn/degree)
}
