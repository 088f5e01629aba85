package tui

import (
	"cmp"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/model"
	"ticktap/tui/internal/braille"
)

// The three positions differ in shape as well as colour.
const (
	wireMark      = '+'
	drawnMark     = '⠶'
	predictedMark = '◇'
	// seenMark is where the real client said that it drew.
	seenMark = '○'
	// modelMark is where a display's transform puts it.
	modelMark = '□'
	// A correction is a line from this mark to where the player was put.
	correctedMark = '✗'
)

// Later inks cover earlier ones.
const (
	inkGrid braille.Ink = iota + 1
	inkTrail
	inkOwnTrail
	inkTie
	inkPredicted
	inkWire
	inkSeen
	inkDrawn
	inkFault
	inkCorrection
	inkSelected
)

const (
	// trailLength is how long others' trails are. The selected entity's is the whole history.
	trailLength = 750 * time.Millisecond
	// correctionShown is how long a correction stays on the map.
	correctionShown = 3 * time.Second
)

func (t *theme) legend() string {
	return t.wire.Render(string(wireMark)+" wire") + "  " + t.drawn.Render(string(drawnMark)+" drawn") + "  " + t.predicted.Render(string(predictedMark)+" predicted")
}

// A plane is the two axes that the map shows.
type plane struct {
	across, down int
	// upright planes have their second axis pointing up.
	upright bool
}

func (p plane) of(at model.Point) (x, y float64) {
	if p.upright {
		return at.Vec[p.across], -at.Vec[p.down]
	}
	return at.Vec[p.across], at.Vec[p.down]
}

// drawing is a canvas seen through a camera, whose centre is at midX, midY.
type drawing struct {
	*braille.Canvas
	scene      *scene
	camera     *camera
	plane      plane
	midX, midY int
}

func (d *drawing) dotAt(x, y float64) (int, int) {
	dx, dy := d.camera.offset(x, y)
	return d.midX + dx, d.midY + dy
}

func (d *drawing) dot(at model.Point) (int, int) {
	return d.dotAt(d.plane.of(at))
}

func (d *drawing) mark(at model.Point, glyph rune, ink braille.Ink) {
	if at.Known {
		x, y := d.dot(at)
		d.Glyph(x, y, glyph, ink)
	}
}

// line sets every so many dots between two places.
func (d *drawing) line(from, to model.Point, every int, ink braille.Ink) {
	if from.Known && to.Known {
		x0, y0 := d.dot(from)
		x1, y1 := d.dot(to)
		d.Line(x0, y0, x1, y1, every, ink)
	}
}

// grid marks round coordinates, so that motion shows while the camera follows.
func (d *drawing) grid(spacing float64) {
	c := d.camera
	across, down := int(float64(d.midX)*c.scale/spacing)+1, int(float64(d.midY)*c.scale/spacing)+1
	for i := -across; i <= across; i++ {
		for j := -down; j <= down; j++ {
			x, y := d.dotAt((math.Round(c.x/spacing)+float64(i))*spacing, (math.Round(c.z/spacing)+float64(j))*spacing)
			d.Glyph(x, y, '·', inkGrid)
		}
	}
}

// trails shows where entities have been drawn. The dots spread out where they moved fast.
func (d *drawing) trails(moments []debugger.Moment) {
	s := d.scene
	for _, m := range moments {
		for i := range m.Samples {
			sample, ink := &m.Samples[i], inkOwnTrail
			if sample.ID != s.selected {
				ink = inkTrail
			}
			ownTrail := ink == inkOwnTrail && !s.hides(s.selected)
			recentTrail := s.now-m.At < trailLength && s.narrowing == ""
			// A display is seen where its transform puts it.
			if at := cmp.Or(sample.Model, sample.Drawn); at.Known && (ownTrail || recentTrail) {
				x, y := d.dot(at)
				d.Dot(x, y, ink)
			}
			modelDiffers := sample.Model.Known && sample.Model != sample.Drawn
			if m.At == s.now && modelDiffers && !s.hides(sample.ID) {
				d.mark(sample.Model, modelMark, inkPredicted)
			}
		}
	}
}

// recentCorrections are those that the map shows.
func (s *scene) recentCorrections() (recent []model.Correction) {
	for _, c := range s.ledger().Corrections() {
		if age := s.now - c.At; age >= 0 && age < correctionShown && !s.hides(c.Entity) {
			recent = append(recent, c)
		}
	}
	return recent
}

func (d *drawing) corrections() {
	for _, c := range d.scene.recentCorrections() {
		d.line(c.From, c.To, 1, inkFault)
		if d.scene.kind().Logged { // no entity stays there to show it
			d.mark(c.To, wireMark, inkCorrection)
		}
		d.mark(c.From, correctedMark, inkCorrection)
	}
}

func (d *drawing) entity(e *model.Entity, selected bool) {
	s := d.scene
	d.mark(e.Predicted, predictedMark, inkPredicted)
	d.mark(e.Seen, seenMark, inkSeen)
	// A rider's own position is often stale, and would litter the place where it mounted.
	if e.Parent == "" || selected || !e.Drawn.Known {
		d.mark(s.wire(e), wireMark, inkWire)
	}
	at := s.place(e)
	if !at.Known {
		return
	}
	if e.Parent != "" {
		parent, _ := s.conn.World.Entity(e.Parent)
		d.line(at, s.place(&parent), 2, inkTie)
	}
	x, y := d.dot(at)
	ink := inkDrawn
	if selected {
		ink = inkSelected
		d.bracket(x, y, s.wire(e), e.Predicted, e.Seen)
	} else if len(s.faults) > 0 && s.faults[e.ID] != nil {
		ink = inkFault
	}
	if e.Drawn.Known {
		d.Square(x, y, ink)
	}
}

// bracket encloses a dot, and the other marks that share its row, so as to hide none of them.
func (d *drawing) bracket(x, y int, others ...model.Point) {
	const near = 3 * braille.DotsWide
	for _, c := range d.scene.recentCorrections() {
		if from, _ := d.dot(c.From); max(from-x, x-from) <= near {
			others = append(others, c.From)
		}
	}
	left, right := x, x
	for _, at := range others {
		if ox, oy := d.dot(at); at.Known && oy/braille.DotsHigh == y/braille.DotsHigh {
			left, right = min(left, ox), max(right, ox)
		}
	}
	d.Glyph(left-braille.DotsWide, y, '[', inkSelected)
	d.Glyph(right+braille.DotsWide, y, ']', inkSelected)
}

// name writes beside an entity where there is room.
func (d *drawing) name(e *model.Entity, ink braille.Ink) {
	at := d.scene.place(e)
	if !at.Known {
		return
	}
	text := cut(cmp.Or(inert(e.Label), inert(e.ID)), 18)
	x, y := d.dot(at)
	for _, try := range [][2]int{{3, 0}, {-2 - cells(text), 0}, {1, -1}, {1, 1}} {
		if d.Text(x+try[0]*braille.DotsWide, y+try[1]*braille.DotsHigh, text, inkTie, ink) {
			return
		}
	}
}

// wire is an entity's wire position in the world. A stream's child has only an offset.
func (s *scene) wire(e *model.Entity) model.Point {
	if e.Parent != "" && s.kind().ChildOffsets {
		return model.Point{}
	}
	return e.Wire
}

// place returns where an entity is best shown.
func (s *scene) place(e *model.Entity) model.Point {
	if e.Drawn.Known {
		return e.Drawn
	}
	return s.wire(e)
}

// seenLegend goes after the legend while the real client reports what it draws.
func (s *scene) seenLegend(t *theme) string {
	if !slices.ContainsFunc(s.entities, func(e model.Entity) bool { return e.Seen.Known }) {
		return ""
	}
	return "  " + t.plain.Render(string(seenMark)+" seen")
}
