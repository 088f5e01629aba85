package vanilla

import (
	"fmt"
	"math"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/internal/slot"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// riderPositions is more than a mount and a dismount bring, which is one each.
	riderPositions = 3
	// riderPositionGap is the longest time between two positions of one run.
	riderPositionGap = 10 * time.Second
	// offSeat is the least distance from its seat, in blocks, at which a rider is seen to bob.
	offSeat = 0.05
)

// riderMoved finds a rider that is also sent positions. The game's own server sends it only angles.
type riderMoved struct{ runs slot.Table[positionRun] }

// positionRun is the positions that a rider has had on one vehicle.
type positionRun struct {
	vehicle slot.Key
	last    time.Duration
	// count is all of them, and shown those that took it off its seat.
	count, shown int
}

func (r *riderMoved) clone() detector { return &riderMoved{r.runs.Clone()} }

func (r *riderMoved) onForget(*env) { r.runs.Clear() }

// onEvent ends the run of a rider that gets off.
func (r *riderMoved) onEvent(w *env, _ *event.Packet, said event.Event) {
	for _, e := range leftOut(w, said) {
		r.runs.Delete(e.Slot)
	}
}

func (r *riderMoved) onSpecialAim(w *env, p *event.Packet, e *client.Entity, aim *client.Aim) {
	if e.Vehicle == nil || aim.Kind == client.Turn || !e.Placed {
		return
	}
	run := r.runs.Of(e.Slot)
	if run.vehicle != e.Vehicle.Slot || p.At-run.last > riderPositionGap {
		*run = positionRun{vehicle: e.Vehicle.Slot}
	}
	// A glide is played in the tick, just before the seat overrules it. Any other move is drawn.
	drawn := aim.Kind == client.Jump || w.GlideLength(e) <= 0
	off := aim.To.Pos.Sub(e.Pose.Pos).Len()
	shows := drawn && off >= offSeat && onShow(e)
	if run.last, run.count = p.At, run.count+1; shows {
		run.shown++
	}
	if run.count < riderPositions {
		return
	}
	s := model.Sighting{Rule: rule.RiderMoved, Group: e.Kind.Name, Entity: e.Key, At: p.At, Packets: [3]int{e.MountPacket, p.Number}}
	if shows {
		off = min(off, math.MaxInt32)
		s.Size = math.Round(off * 100)
	}
	f := raiseAs(w, shows && run.shown >= riderPositions, s)
	if f == nil {
		return
	}
	f.Message = fmt.Sprintf("%s rides %s, and is also sent positions", e.Title(), e.Vehicle.Title())
	if !shows {
		f.Message += ", which change nothing that is drawn"
		return
	}
	f.Message += fmt.Sprintf(": they pull it up to %.2f blocks off its seat", off)
	f.Numbers = []model.Figure{{Name: "off_seat_blocks", Value: off}}
}
