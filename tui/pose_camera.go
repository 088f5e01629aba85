package tui

import (
	"fmt"
	"math"
	"strings"

	"ticktap/internal/app/debugger"
	"ticktap/internal/app/pose"
	"ticktap/model/event"
)

const (
	// A key turns by turnStep degrees, pans by panStep of the picture's height, and zooms by zoomStep.
	turnStep, panStep, zoomStep = 15, 0.1, 1.3
	// dragTurn is the degrees for each column of a drag. A row is twice as long.
	dragTurn = 3
	// A framed picture can be zoomed from a bone's corner to a town.
	leastZoom, mostZoom = 1.0 / 4096, 4096
)

// sides are the yaw and pitch that v goes through: from the south, the east and above, and back to a corner.
var sides = [...][2]float64{{180, 0}, {90, 0}, {180, 89}, {150, 25}}

// orbiter is the camera of the pose view.
type orbiter struct {
	pose.Orbit
	mode cameraMode
	// steered is false until the user picks a mode, and turned until they pick a side. The view picks until then.
	steered, turned bool
	eyes            bool
	side            int
	// zoom is the distance as a share of that which frames the subject.
	zoom    float64
	tracker pose.Tracker
	// carrier is the entity that the camera moves with.
	carrier string
}

func (c *orbiter) frame(mode cameraMode) {
	c.mode, c.steered, c.eyes, c.zoom, c.tracker = mode, true, false, 1, pose.Tracker{}
}

func (c *orbiter) toggleFollow() {
	if c.mode == following && !c.eyes {
		c.mode, c.steered = free, true
	} else {
		c.frame(following)
	}
}

func (c *orbiter) turn(yaw, pitch float64) {
	c.Turn(yaw, pitch)
	c.turned, c.eyes = true, false
}

func (c *orbiter) nextSide() {
	c.Yaw, c.Pitch = sides[c.side][0], sides[c.side][1]
	c.side, c.turned, c.eyes = (c.side+1)%len(sides), true, false
}

func (c *orbiter) pan(right, up float64) {
	c.Pan(right, up)
	c.mode, c.steered, c.eyes = free, true, false
}

func (p *posePane) wheel(notches int) {
	c, factor := &p.camera, math.Pow(zoomStep, float64(notches))
	c.Zoom(factor)
	c.zoom, c.eyes = max(leastZoom, min(mostZoom, c.zoom*factor)), false
}

// drag takes the picture along with the pointer.
func (p *posePane) drag(columns, rows int, pan bool) {
	if !pan {
		p.camera.turn(float64(columns)*dragTurn, float64(rows)*2*dragTurn)
	} else if s := p.sheet; s != nil {
		way := s.pixel(columns, rows)
		p.camera.pan(-way.X/float64(s.height), way.Y/float64(s.height))
	}
}

// aim moves the orbit to where its mode wants it.
func (p *posePane) aim(aspect float64) {
	c, selected := &p.camera, p.world.Selected()
	if !c.turned {
		corner := pose.NewOrbit()
		if c.Yaw, c.Pitch = corner.Yaw, corner.Pitch; p.stage.flat {
			c.Yaw, c.Pitch = 180, 60 // nearly as the map has it
		}
	}
	if !c.steered {
		mode := fitting
		if selected != nil && (selected.Display || p.scene.debug.Selected() != "") {
			mode = following
		}
		if mode != c.mode {
			c.mode, c.tracker = mode, pose.Tracker{}
		}
	}
	switch {
	case c.mode == free:
		return
	case c.mode == following && selected != nil:
		subject, carrier := p.world.Surroundings()
		e, _ := p.scene.conn.World.Entity(carrier)
		c.tracker.Track(subject, p.stage.place(e.Drawn.Vec), carrier == c.carrier && e.Drawn.Known)
		c.carrier = carrier
	case c.mode == fitting || c.tracker == pose.Tracker{}:
		c.tracker.Track(p.world.Whole(), event.Vec{}, true)
		c.carrier = ""
	}
	c.tracker.Aim(&c.Orbit, aspect)
	if selected != nil && c.zoom < 1 { // zooming in leads to the selection
		c.Target = c.Target.Mul(c.zoom).Add(selected.Box.Centre().Mul(1 - c.zoom))
	}
	c.Zoom(c.zoom)
}

func (p *posePane) eyesKey() action {
	return bind("e", "the player's eyes", func() { p.camera.eyes = !p.camera.eyes }, "e").hint("e", "eyes")
}

func (p *posePane) cameraKeys() keyGroup {
	c := &p.camera
	return keyGroup{"Pose", []action{
		p.eyesKey(),
		bind("+", "zoom in", func() { p.wheel(-1) }, "+", "=").hint("+ -", "zoom"),
		bind("-", "zoom out", func() { p.wheel(1) }, "-"),
		bind("f", "follow the selection", c.toggleFollow, "f").hint("f", "follow"),
		bind("v", "from a side or above", c.nextSide, "v").hint("v", "side"),
		bind("x", "hidden edges on or off", func() { p.otherLines = !p.otherLines }, "x").hint("x", "edges"),
		bind("a", "fit all", func() { c.frame(fitting) }, "a"),
		bind("J", "next entity", func() { p.scene.move(1) }, "J").hint("J K", "select"),
		bind("K", "previous entity", func() { p.scene.move(-1) }, "K"),
		bind("p", "its packets", func() { p.scene.showPackets(p.scene.selected) }, "p"),
	}}
}

func (p *posePane) keys() keyGroup {
	turn := func(yaw, pitch float64) func() { return func() { p.camera.turn(yaw*turnStep, pitch*turnStep) } }
	pan := func(right, up float64) func() { return func() { p.camera.pan(right*panStep, up*panStep) } }
	eyes := p.eyesKey() // here too, so that the narrowest footer shows it
	eyes.shared = true
	return keyGroup{"Pose, with the focus", []action{
		bind("← h", "orbit left", turn(1, 0), "left", "h").hint("←↑↓→", "orbit"),
		bind("→ l", "orbit right", turn(-1, 0), "right", "l"),
		bind("↑ k", "orbit up", turn(0, 1), "up", "k"),
		bind("↓ j", "orbit down", turn(0, -1), "down", "j"),
		bind("⇧←", "pan left", pan(-1, 0), "shift+left"),
		bind("⇧→", "pan right", pan(1, 0), "shift+right"),
		bind("⇧↑", "pan up", pan(0, 1), "shift+up"),
		bind("⇧↓", "pan down", pan(0, -1), "shift+down"),
		eyes,
	}}
}

// command lets a script, which has no keys, set the camera.
func (p *posePane) command() debugger.Command {
	words := []string{"follow", "fit", "eyes"}
	run := func(word string) (string, error) {
		switch strings.ToLower(word) {
		case "follow":
			p.camera.frame(following)
		case "fit":
			p.camera.frame(fitting)
		case "eyes":
			p.camera.eyes = true
		default:
			return "", fmt.Errorf("there is no camera %q; there are %s", word, strings.Join(words, ", "))
		}
		p.scene.open("pose")
		return "", nil
	}
	return debugger.Command{Name: "camera", Args: "MODE", Summary: "show the pose view: follow, fit or eyes", Words: func() []string { return words }, Run: run}
}
