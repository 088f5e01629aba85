package tui

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"ticktap/internal/app/pose"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/tui/internal/braille"
)

const (
	// fewBoxes is how many boxes can have names, and show all their edges, and still be told apart.
	fewBoxes = 8
	// poseTrail is how far back the selected entity's trail reaches.
	poseTrail = time.Second
	// clickReach is how many pixels a click may miss a box by.
	clickReach = 8
	// usualCell is a cell's height over its width, unless the terminal tells.
	usualCell = 2
	// inkCrosshair comes after the axes and their letters, so that no name covers it.
	inkCrosshair = braille.Ink(pose.AxisZ) + 4
)

// posePane shows the entities as wireframe boxes.
type posePane struct {
	theme  *theme
	scene  *scene
	camera orbiter
	// cellShape is a cell's height over its width.
	cellShape float64
	// otherLines is true if a crowd shows its hidden edges, and a few boxes hide theirs.
	otherLines bool
	// standIn is the display that is shown as selected while none is chosen.
	standIn string

	// The rest is the picture on screen. sheet is nil if there is none.
	stage shownStage
	world pose.Scene
	lens  pose.Camera
	sheet *sheet
}

func newPosePane(t *theme, s *scene) *posePane {
	return &posePane{theme: t, scene: s, camera: orbiter{Orbit: pose.NewOrbit(), zoom: 1}, cellShape: usualCell, world: pose.Scene{Inks: map[string]pose.Ink{}}}
}

func poseView(p *posePane) *view {
	return &view{name: "Pose", panes: []pane{p}, keys: p.cameraKeys(), layout: withDetails(p.theme, p.scene, p)}
}

// setCell takes a cell's size in pixels, unless no font has that shape.
func (p *posePane) setCell(width, height int) {
	if shape := float64(height) / float64(width); shape >= 1 && shape <= 4 {
		p.cellShape = shape
	}
}

func (p *posePane) click(column, row int) {
	if s := p.sheet; s != nil {
		at, cell := s.pixel(column, row), s.pixel(1, 1)
		at.X, at.Y = at.X+cell.X/2, at.Y+cell.Y/2
		if id := p.world.Pick(p.lens, at, clickReach, s.width, s.height); id != "" {
			p.scene.choose(id)
			p.camera.steered = true
		}
	}
}

// take reads the moment on screen, and reports whether there is anything to draw.
func (p *posePane) take() (ok bool) {
	s := p.scene
	if p.stage, ok = s.stage(); !ok {
		return false
	}
	p.takeWorld()
	clear(p.world.Inks)
	for id, f := range s.faults {
		if id != s.selected { // which has an ink of its own, in its finding's colour
			p.world.Inks[id] = inkOfFinding(f)
		}
	}
	if p.world.Trail = p.world.Trail[:0]; p.world.Selected() != nil && !p.camera.eyes {
		moments, _ := s.history()
		for i := range moments {
			if s.now-moments[i].At > poseTrail {
				continue
			}
			if sample := moments[i].Of(s.selected); sample != nil && sample.Drawn.Known {
				p.world.Trail = append(p.world.Trail, p.stage.place(cmp.Or(sample.Model, sample.Drawn).Vec))
			}
		}
	}
	return len(p.world.Solids) > 0
}

// takeWorld reads the boxes. Until the user chooses, a healthy world is shown from a display rather than from the player.
func (p *posePane) takeWorld() {
	s := p.scene
	if s.debug.Selected() != "" || s.faults[s.selected] != nil {
		p.world.Take(&p.stage, s.selected)
		return
	}
	if p.world.Take(&p.stage, cmp.Or(p.standIn, s.selected)); p.standIn == "" || p.world.Selected() == nil {
		first := ""
		if i := slices.IndexFunc(p.world.Solids, func(solid model.Solid) bool { return solid.Display && !solid.Hidden }); i >= 0 {
			first = p.world.Solids[i].ID
		}
		if first != p.standIn {
			p.standIn = first
			p.world.Take(&p.stage, cmp.Or(first, s.selected))
		}
	}
	if p.standIn != "" {
		s.selected, s.row = p.standIn, s.find(p.standIn)
	}
}

func inkOfFinding(f *model.Finding) pose.Ink {
	if f.Severity == rule.Error {
		return pose.Fault
	}
	return pose.Note
}

func (p *posePane) view(width, height int) panel {
	t, c := p.theme, &p.camera
	out := panel{title: "Pose"}
	if p.sheet = nil; !p.take() {
		out.lines = t.remark(p.whyEmpty(), width, height)
		return out
	}
	sheet := newSheet(t, width, max(height-1, 1), p.cellShape) // the last row is about the selection
	p.aim(float64(sheet.width) / float64(sheet.height))
	if c.eyes {
		var known bool
		if p.lens, known = pose.Eyes(&p.stage); !known {
			out.lines = t.remark(p.whyNoEyes()+" Press e to go back.", width, height)
			return out
		}
		out.note = "through the player's eyes"
		sheet.Glyph(sheet.width/2, max(height-1, 1)*braille.DotsHigh/2, '+', inkCrosshair)
	} else {
		p.lens = c.Camera()
		side := sheet.ground(&c.Orbit, c.tracker.Floor())
		out.note = fmt.Sprintf("%s · %s · grid %s", c.mode, p.bearing(), p.scene.length(side))
	}
	p.sheet = sheet
	if crowded := len(p.world.Solids) > fewBoxes; crowded != p.otherLines {
		p.world.DrawOpaque(sheet, p.lens, sheet.width, sheet.height)
	} else {
		p.world.Draw(sheet, p.lens, sheet.width, sheet.height)
	}
	sheet.nameAxes()
	p.nameBoxes()
	out.lines, out.footer = append(sheet.Lines(p.paint()), p.caption(width)), p.footer(width-2)
	return out
}

func (p *posePane) whyEmpty() string {
	switch s := p.scene; {
	case s.total == 0:
		return "No entities at this moment. Press space to play, or L to go forward."
	case len(s.entities) == 0:
		return "Nothing matches. Press esc to show all entities."
	}
	return "No entity has a known place and size at this moment. The map (2) shows what was sent."
}

func (p *posePane) whyNoEyes() string {
	if p.stage.flat {
		return "A flat game has no view through the player's eyes."
	}
	return "The game hasn't told where the player is and which way they look."
}

// bearing says which way the camera looks.
func (p *posePane) bearing() string {
	names := [4]string{"+z", "-x", "-z", "+x"}
	if p.scene.kind().HasNorth {
		names = [4]string{"south", "west", "north", "east"}
	} else if p.stage.flat {
		names[0], names[2] = "+y", "-y"
	}
	return "facing " + names[int(p.camera.Yaw+360+45)/90%4]
}

// nameBoxes names the selected entity, and others while they are few. In a crowd, those with a fault come next.
func (p *posePane) nameBoxes() {
	name := func(solid *model.Solid, ink pose.Ink) {
		around, shows := p.lens.Outline(solid, p.sheet.width, p.sheet.height)
		if !shows {
			return
		}
		e, _ := p.scene.conn.World.Entity(solid.ID)
		text := cut(cmp.Or(label(&e), inert(e.ID)), 24)
		if f := p.scene.faults[e.ID]; f != nil {
			text = findingMark(f) + " " + text
		}
		if ink == pose.Selected {
			text = "[" + text + "]"
		}
		if !p.sheet.name(text, around, pose.Hidden, ink) && ink == pose.Selected {
			p.sheet.name(text, around, pose.AxisX, ink)
		}
	}
	selected := p.world.Selected()
	if selected != nil {
		name(selected, pose.Selected)
	}
	for i := range p.world.Solids {
		solid := &p.world.Solids[i]
		switch ink, faulty := p.world.Inks[solid.ID]; {
		case faulty && len(p.world.Inks) <= fewBoxes:
			name(solid, ink)
		case solid != selected && (solid.Local || len(p.world.Solids) <= fewBoxes):
			name(solid, pose.Other)
		}
	}
}

func (p *posePane) paint() func(braille.Ink, string) string {
	t := p.theme
	pens := [...]pen{
		pose.Ground: t.faint, pose.Hidden: t.faint, pose.Other: t.dim, pose.Blend: t.predicted, pose.Part: t.drawn, pose.Local: t.plain,
		pose.Trail: t.trail, pose.Note: t.warning, pose.Fault: t.bad, pose.Selected: t.accent,
		// The axes, and then their letters.
		pose.AxisX: t.bad, t.good, t.focus, t.bad.bold(), t.good.bold(), t.accent, inkCrosshair: t.plain,
	}
	// Among many faulty parts, the finding's colour would not make it stand out.
	if f := p.scene.faults[p.scene.selected]; f != nil && len(p.world.Inks) <= fewBoxes {
		pens[pose.Selected] = t.severity(f).bold()
	}
	return func(ink braille.Ink, run string) string { return pens[ink].Render(run) }
}

// caption says what is selected, and what it is doing.
func (p *posePane) caption(width int) string {
	t, s := p.theme, p.scene
	e, found := s.selection()
	if !found {
		return t.dim.Render(" The selected entity isn't in the world now. Click a box, or press J.")
	}
	parts := []string{" " + t.bold.Render(cut(inert(e.Type)+" "+inert(e.ID), width/2))}
	if solid := p.world.Selected(); solid == nil {
		parts = append(parts, t.warning.Render("not drawn"))
	} else if _, shows := p.lens.Outline(solid, p.sheet.width, p.sheet.height); !shows {
		parts = append(parts, t.warning.Render("out of view"))
	} else if solid.SizeAssumed {
		parts = append(parts, t.dim.Render("size assumed"))
	} else {
		edges := solid.Box.Edges
		parts = append(parts, fmt.Sprintf("%.3g×%.3g×%.3g", edges[0].Len(), edges[1].Len(), edges[2].Len()))
	}
	if d := e.Display; d != nil && (d.Blending() || e.State == model.Idle) {
		parts = append(parts, blendProgress(d))
	} else {
		parts = append(parts, t.state(e.State).Render(string(e.State)))
	}
	if e.Parent != "" {
		parts = append(parts, "rides "+inert(e.Parent))
	}
	return joinFitting(parts, t.dim.Render(" · "), width)
}

// finding returns the selected entity's fault, or else the latest note about it.
func (p *posePane) finding() *model.Finding {
	s := p.scene
	f := s.faults[s.selected]
	for i := len(s.findings) - 1; i >= 0 && f == nil; i-- {
		if note := &s.findings[i]; note.Entity == s.selected && note.At <= s.now {
			f = note
		}
	}
	return f
}

// footer has the selected entity's finding, or else a legend.
func (p *posePane) footer(width int) string {
	t := p.theme
	if f := p.finding(); f != nil {
		return t.severity(f).Render(findingMark(f)+" "+f.Rule.Name) + " " + t.dim.Render(inert(f.Message))
	}
	return joinFitting([]string{t.predicted.Render("⠕ blend from, to"), t.trail.Render("⠭ trail"), t.dim.Render("+ - zoom"), t.dim.Render("drag turns"), t.dim.Render("click selects")}, "  ", width)
}
