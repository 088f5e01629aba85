package client

import (
	"cmp"
	"fmt"
	"math"
	"slices"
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
	// tweening goes from where it draws to each new position in a fixed time.
	tweening
	// bending moves on by the velocity, and takes a share of each update's error away over a fixed time.
	bending
	unsmoothed
)

// prediction says whether the client moves its own player by its inputs.
type prediction string

const (
	// predictAuto takes numbered inputs for prediction.
	predictAuto prediction = "auto"
	predictYes  prediction = "yes"
	predictNo   prediction = "no"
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

	predict prediction
	// duration is the length of a tween or of a bend, and lead how far ahead of its clock a bending client simulates.
	duration span
	lead     time.Duration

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
func Presets() []string {
	return []string{defaultPreset, "geckos", "colyseus", "lerp", "tween", "bend", "walk", "raw"}
}

func presetNamed(name string) (settings, bool) {
	s := settings{
		preset: name, delay: span{time: 100 * time.Millisecond}, clock: clockMin, capacity: 32,
		snapDistance: math.Inf(1), share: 0.2, fps: 60, speed: 5, body: body.Defaults(),
		predict: predictAuto, duration: span{time: 100 * time.Millisecond},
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
	case "tween":
		s.smoothing = tweening
	case "bend":
		s.smoothing, s.share = bending, 0.8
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
		return fmt.Sprintf("%.4g%% of the gap a frame at %g fps", 100*s.share, s.fps)
	case tweening:
		return fmt.Sprintf("a tween of %v from where it is drawn", s.duration)
	case bending:
		return fmt.Sprintf("simulates with a lead of %v on clock %s, and bends %.4g%% of the error away over %v", s.lead, s.clock, 100*s.share, s.duration)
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
	changes []change
}

// change is a setting, or a type's preset.
type change struct {
	// text is how it was written, and kind the one type that it is for, or empty.
	text, kind string
	preset     string
	apply      func(*settings)
}

// over returns the styles of c, on top of what a stream suggests. The first is for all other types.
func (c Choice) over(stream Choice, vixenWire bool) []style {
	stream, _ = stream.With(c.preset, nil) // c's own preset has been checked
	changes, kinds := slices.Concat(stream.changes, c.changes), []string{""}
	for _, change := range changes {
		if !slices.Contains(kinds, change.kind) {
			kinds = append(kinds, change.kind)
		}
	}
	styles := make([]style, len(kinds))
	for i, kind := range kinds {
		preset := cmp.Or(stream.preset, defaultPreset)
		for _, change := range changes {
			if change.kind == kind {
				preset = cmp.Or(change.preset, preset)
			}
		}
		s, _ := presetNamed(preset)
		if s.engine = vixenWire && s.preset == defaultPreset; s.engine {
			s.clock, s.snapDistance = clockPing, math.Inf(1)
		}
		for _, change := range changes {
			if change.apply != nil && (change.kind == "" || change.kind == kind) {
				change.apply(&s)
			}
		}
		styles[i] = style{settings: s, kind: kind}
	}
	return styles
}
