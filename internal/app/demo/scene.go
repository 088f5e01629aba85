// Package demo is a built-in server and client that act out scripted
// scenes, over real sockets or on a virtual clock.
//
// A Minecraft scene lives in a file of its own and is listed in [Scenes]. Its
// script tells a stage what happens, and the stage turns that into the packets that a
// vanilla server would send. The WebSocket scenes are in package stream.
package demo

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/demo/stream"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/mcencode"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

const (
	tickRate   = 20
	tickLength = time.Second / tickRate
)

// ticks counts the whole ticks in d.
func ticks(d time.Duration) int { return int(d / tickLength) }

// Scene is a short piece of play.
type Scene struct {
	Name, Summary string
	Game          record.Game
	// Length may be changed: scripts go on for as long as they are asked to.
	Length time.Duration
	// Protocol is the Minecraft version that the server and client speak.
	Protocol int
	// Link is the network that the scene is meant for. Record applies it;
	// live, that is the proxy's job.
	Link link.Conditions

	// stream is the whole of a WebSocket scene.
	stream stream.Script

	// walk is the local player's path.
	walk path
	// script runs once for each connection, before the first tick.
	script func(*stage)
}

// Scenes lists every scene. The first is the default.
func Scenes() []Scene {
	return slices.Concat(
		[]Scene{faults(), village(), steps()},
		follower(), ghost(), nametag(), rubberband(), stutter(), desync(), rig(), rotation(), unexplained(),
		streamScenes(),
	)
}

// twins returns a faulty Minecraft scene, and the same play with the cure applied.
func twins(faulty Scene, cure string, script func(s *stage, fixed bool)) []Scene {
	faulty.Game, faulty.Length = record.Minecraft, 10*time.Second
	faulty.script = func(s *stage) { script(s, false) }
	fixed := faulty
	fixed.Name, fixed.Summary = faulty.Name+"-fixed", cure
	fixed.script = func(s *stage) { script(s, true) }
	return []Scene{faulty, fixed}
}

// Find returns the scene with the given name.
func Find(name string) (Scene, error) {
	var names []string
	for _, s := range Scenes() {
		if s.Name == name {
			return s, nil
		}
		names = append(names, s.Name)
	}
	return Scene{}, hint.With(fmt.Errorf("no scene is called %q", name), "choose one of "+strings.Join(names, ", "))
}

// hasPacket reports whether a version has a play packet.
func hasPacket(v *protocol.Version, dir record.Dir, name string) bool {
	_, ok := v.PacketID(protocol.Play, dir, name)
	return ok
}

func (s Scene) version() (*protocol.Version, error) {
	v, ok := protocol.Lookup(s.Protocol)
	if !ok || v.Number < mcencode.Oldest {
		return nil, fmt.Errorf("scene %s: unknown protocol %d", s.Name, s.Protocol)
	}
	return v, nil
}
