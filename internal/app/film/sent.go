package film

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"ticktap/internal/app/pose"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// sentTurn returns the arc that the trail would follow if the client turned as far as it was told to.
// It is nil unless the fault is that, and the subject turns on the spot.
func (p *picture) sentTurn() (arc []event.Vec) {
	if !p.blamed() || p.finding.Rule != rule.SpinAliased {
		return nil
	}
	figure := slices.IndexFunc(p.finding.Numbers, func(n model.Figure) bool { return n.Name == "sent_degrees" })
	i := slices.IndexFunc(p.frames, func(f frame) bool { return f.at >= p.finding.EntityAt() })
	for i >= 0 && i+3 < len(p.path) && stride(p.path, i+1).Len() == 0 {
		i++
	}
	if figure < 0 || i < 0 || !p.turnsOnTheSpot(i) {
		return nil
	}
	// The circle through three points of the trail.
	start := p.path[i].Vec
	a, b := p.path[i+1].Sub(start), p.path[i+2].Sub(start)
	axis := a.Cross(b)
	toCentre := axis.Cross(a).Mul(b.LenSqr()).Add(b.Cross(axis).Mul(a.LenSqr())).Mul(0.5 / axis.LenSqr())
	sent := -p.finding.Numbers[figure].Value // the client took the other way round
	if !(toCentre.Len() < p.orbit.Distance) {
		return nil
	}
	const pieces = 60
	for piece := range pieces + 1 {
		turn := mgl64.QuatRotate(mgl64.DegToRad(sent)*float64(piece)/pieces, axis.Mul(1/axis.Len()))
		arc = append(arc, start.Add(toCentre).Sub(turn.Rotate(toCentre)))
	}
	return arc
}

// turnsOnTheSpot reports whether the subject's origin is still in three frames from one on.
func (p *picture) turnsOnTheSpot(from int) bool {
	if from+3 > len(p.frames) || p.frames[from].subject() == nil {
		return false
	}
	origin := p.frames[from].subject().Origin
	return !slices.ContainsFunc(p.frames[from:from+3], func(f frame) bool {
		return f.subject() == nil || f.subject().Origin.Sub(origin).Len() > 1e-6
	})
}

// drawSent draws the arc as a dashed arrow.
func (p *picture) drawSent(c canvas, frame int) {
	orbit := p.orbitAt(frame)
	for i := 1; i < len(p.sent); i++ {
		from, fromSeen := orbit.Camera().Locate(p.sent[i-1], width, stageHeight)
		to, toSeen := orbit.Camera().Locate(p.sent[i], width, stageHeight)
		if fromSeen && toSeen && i%3 != 1 {
			c.Line(from, to, pose.Selected)
		}
		if toSeen && i == len(p.sent)-1 {
			c.arrowHead(from, to, arrowHead, pose.Selected)
		}
	}
}
