package client

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"ticktap/internal/helper/prose"
	"ticktap/model/body"
)

// smoothing is how a client gets from one position to the next.
type smoothing uint8

const (
	buffered smoothing = iota
	// easing covers a fixed share of the remaining gap each frame.
	easing
	// walking takes positions as destinations, and goes there at a fixed speed.
	walking
	unsmoothed
)

// span is a length of time given in ticks, in real time, or both.
type span struct {
	ticks float64
	time  time.Duration
}

func (s span) inTicks(rate float64) float64 { return s.ticks + s.time.Seconds()*rate }

func (s span) String() string {
	if s.ticks != 0 {
		return prose.Count(s.ticks, "tick")
	}
	return s.time.String()
}

// settings are all that is assumed of a client.
type settings struct {
	preset    string
	smoothing smoothing

	delay span
	// autoDelay derives the delay from the jitter, as Vixen does.
	autoDelay    bool
	clock        clockKind
	capacity     int
	extrapolate  span
	snapDistance float64
	// A snap distance that nobody has given is only the least: it rises with the stream's motion.
	snapGiven, bodySnapGiven bool
	// needsNewer draws nothing new on the newest sample's own tick.
	needsNewer bool
	// engine is true for Vixen's own client, which its preset stands for on its own wire.
	engine bool

	share, fps, speed float64
	body              body.Settings
}

// defaultPreset is the client assumed for the native stream.
const defaultPreset = "vixen"

// The Vixen engine's buffer blends steps up to vixenSnapDistance, and goes on for vixenExtrapolate ticks past its newest sample.
const (
	vixenSnapDistance = 5
	vixenExtrapolate  = 4
)

// Presets returns the names of the clients that can be assumed.
func Presets() []string { return []string{defaultPreset, "geckos", "colyseus", "lerp", "walk", "raw"} }

func presetNamed(name string) (settings, bool) {
	s := settings{
		preset: name, delay: span{time: 100 * time.Millisecond}, clock: clockMin, capacity: 32,
		snapDistance: math.Inf(1), share: 0.2, fps: 60, speed: 5, body: body.Defaults(),
	}
	switch name {
	case defaultPreset:
		s.autoDelay, s.extrapolate, s.snapDistance = true, span{ticks: vixenExtrapolate}, vixenSnapDistance
	case "geckos":
		s.clock, s.capacity, s.needsNewer = clockResync, 120, true
	case "colyseus":
		s.clock, s.capacity = clockAverage, 16
	case "lerp":
		s.smoothing = easing
	case "walk":
		s.smoothing = walking
	case "raw":
		s.smoothing = unsmoothed
	default:
		return s, false
	}
	return s, true
}

// describe gives the settings that matter in words. delay is the one in force.
func (s *settings) describe(delay time.Duration) string {
	switch s.smoothing {
	case easing:
		return fmt.Sprintf("%g%% of the gap a frame at %g fps", 100*s.share, s.fps)
	case walking:
		return fmt.Sprintf("walks to each position at %g a second", s.speed)
	case unsmoothed:
		return "no smoothing"
	}
	text := fmt.Sprintf("delay %v", delay.Round(time.Millisecond))
	if s.autoDelay {
		text += " (auto)"
	}
	return text + fmt.Sprintf(", clock %s, capacity %d, extrapolate %v", s.clock, s.capacity, s.extrapolate)
}

// Choice is a preset and changes to it. The zero value leaves both to the stream.
type Choice struct {
	preset  string
	changes []func(*settings)
	// texts are the changes as KEY=VALUE.
	texts []string
}

// over returns the settings of c, on top of what a stream suggests.
func (c Choice) over(stream Choice, vixenWire bool) settings {
	s, _ := presetNamed(cmp.Or(c.preset, stream.preset, defaultPreset))
	if s.engine = vixenWire && s.preset == defaultPreset; s.engine {
		s.clock, s.snapDistance = clockPing, math.Inf(1)
	}
	for _, changes := range [][]func(*settings){stream.changes, c.changes} {
		for _, change := range changes {
			change(&s)
		}
	}
	return s
}
