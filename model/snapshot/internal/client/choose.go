package client

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/internal/helper/hint"
)

// parser reads the value of one setting.
type parser func(text string) (func(*settings), error)

var parsers = map[string]parser{
	"delay":              parseDelay,
	"clock":              parseClock,
	"extrapolate":        parseExtrapolate,
	"spring":             parseSpring,
	"capacity":           parseCapacity,
	"duration":           parseDuration,
	"lead":               parseLead,
	"predict":            parsePredict,
	"snap_distance":      number(math.Inf(1), func(s *settings, v float64) { s.snapDistance, s.snapGiven = v, true }),
	"share":              number(1, func(s *settings, v float64) { s.share = v }),
	"speed":              number(1e9, func(s *settings, v float64) { s.speed = v }),
	"fps":                number(1000, func(s *settings, v float64) { s.fps = v }),
	"position_strength":  number(1e6, func(s *settings, v float64) { s.body.PositionStrength = v }),
	"rotation_strength":  number(1e6, func(s *settings, v float64) { s.body.RotationStrength = v }),
	"hard_snap_distance": number(math.Inf(1), func(s *settings, v float64) { s.body.SnapDistance, s.bodySnapGiven = v, true }),
	"hard_snap_angle":    number(math.Inf(1), func(s *settings, v float64) { s.body.SnapAngle = v }),
	"tolerance":          number(1e9, func(s *settings, v float64) { s.body.Tolerance = v }),
}

// Keys returns the names of the settings.
func Keys() []string { return slices.Sorted(maps.Keys(parsers)) }

// presetKey is the key of a type's preset, as in TYPE:client=PRESET.
const presetKey = "client"

// MaxStyled bounds the types that one choice gives a client. With a stream's, they must fit in [Cover.Bit].
const MaxStyled = 31

// With returns c with another preset, unless that is empty, and further changes of the form [TYPE:]KEY=VALUE.
// A preset is for every type, so it ends the earlier changes to single ones.
func (c Choice) With(preset string, changes []string) (Choice, error) {
	c = Choice{cmp.Or(strings.ToLower(preset), c.preset), slices.Clone(c.changes)}
	if preset != "" {
		if err := checkPreset(preset); err != nil {
			return c, err
		}
		c.changes = slices.DeleteFunc(c.changes, func(old change) bool { return old.kind != "" })
	}
	kinds := map[string]bool{"": true}
	for _, old := range c.changes {
		kinds[old.kind] = true
	}
	for _, text := range changes {
		next, err := parseChange(text)
		if err != nil {
			return c, err
		}
		if kinds[next.kind] = true; len(kinds)-1 > MaxStyled {
			return c, fmt.Errorf("at most %d types can have a client of their own", MaxStyled)
		}
		c.changes = append(c.changes, next)
	}
	return c, nil
}

func checkPreset(name string) error {
	if _, ok := presetNamed(strings.ToLower(name)); !ok {
		return hint.With(fmt.Errorf("there is no client %q", name), "the clients are "+strings.Join(Presets(), ", "))
	}
	return nil
}

// ForType makes a KEY=VALUE hold for one type only, unless that is empty. The type is escaped as in a URL.
func ForType(kind, setting string) string {
	if kind == "" {
		return setting
	}
	return url.QueryEscape(kind) + ":" + setting
}

// SplitType is the reverse of [ForType].
func SplitType(text string) (kind, setting string) {
	key, _, _ := strings.Cut(text, "=")
	colon := strings.LastIndex(key, ":")
	kind = strings.TrimSpace(key[:max(0, colon)])
	if plain, err := url.QueryUnescape(kind); err == nil {
		kind = plain
	}
	return kind, text[colon+1:]
}

func parseChange(text string) (change, error) {
	kind, setting := SplitType(text)
	c := change{text: ForType(kind, setting), kind: kind}
	key, value, _ := strings.Cut(strings.ToLower(setting), "=")
	parse := parsers[strings.TrimSpace(key)]
	switch name := strings.TrimSpace(key); {
	case name == presetKey && kind != "":
		c.preset = strings.TrimSpace(value)
		return c, checkPreset(c.preset)
	case parse == nil:
		return c, hint.With(fmt.Errorf("there is no setting %q", key), "write KEY=VALUE, with one of "+strings.Join(Keys(), ", "))
	case name == "predict" && kind != "":
		return c, hint.With(errors.New("predict is about the local player, not a type"), "leave the type out")
	}
	var err error
	if c.apply, err = parse(strings.TrimSpace(value)); err != nil {
		return c, hint.With(fmt.Errorf("%q is not a value for %s", value, key), err.Error())
	}
	return c, nil
}

// Words returns the preset and the changes that make c.
func (c Choice) Words() (preset string, changes []string) {
	for _, change := range c.changes {
		changes = append(changes, change.text)
	}
	return c.preset, changes
}

func number(most float64, set func(*settings, float64)) parser {
	return func(text string) (func(*settings), error) {
		v, err := strconv.ParseFloat(text, 64)
		if inRange := v >= 0 && v <= most; err != nil || !inRange {
			return nil, fmt.Errorf("give a number from 0 to %g", most)
		}
		return func(s *settings) { set(s, v) }, nil
	}
}

// MaxCapacity bounds memory. It holds over 15 s at 60 Hz.
const MaxCapacity = 1024

func parseCapacity(text string) (func(*settings), error) {
	n, err := strconv.Atoi(text)
	if err != nil || n < 2 || n > MaxCapacity {
		return nil, fmt.Errorf("give a number of samples from 2 to %d", MaxCapacity)
	}
	return func(s *settings) { s.capacity = n }, nil
}

func parseSpan(text string) (span, bool) {
	if count, ok := strings.CutSuffix(strings.TrimSuffix(text, "s"), "tick"); ok {
		ticks, err := strconv.ParseFloat(strings.TrimSpace(count), 64)
		return span{ticks: ticks}, err == nil && ticks >= 0 && ticks <= 1e4
	}
	d, err := time.ParseDuration(text)
	return span{time: d}, err == nil && d >= 0 && d <= time.Minute
}

func parseDelay(text string) (func(*settings), error) {
	delay, ok := parseSpan(text)
	if !ok && text != "auto" {
		return nil, errors.New("give a time up to a minute, such as 100ms or 3ticks, or auto")
	}
	return func(s *settings) { s.delay, s.autoDelay = delay, !ok }, nil
}

func parseExtrapolate(text string) (func(*settings), error) {
	limit, ok := parseSpan(text)
	if !ok {
		limit, ok = parseSpan(text + "ticks")
	}
	if !ok {
		return nil, errors.New("give a number of ticks, such as 4, or a time, such as 200ms")
	}
	return func(s *settings) { s.extrapolate = limit }, nil
}

func parseClock(text string) (func(*settings), error) {
	kind := clockKind(text)
	if !slices.Contains([]clockKind{clockFirst, clockMin, clockArrival, clockResync, clockAverage, clockPing}, kind) {
		return nil, errors.New("the clocks are first, min, arrival, resync, average and ping")
	}
	return func(s *settings) { s.clock = kind }, nil
}

func parseSpring(text string) (func(*settings), error) {
	if text != "first-order" && text != "critical" {
		return nil, errors.New("the springs are critical and first-order")
	}
	return func(s *settings) { s.body.FirstOrder = text == "first-order" }, nil
}

func parseDuration(text string) (func(*settings), error) {
	length, ok := parseSpan(text)
	if !ok {
		return nil, errors.New("give a time up to a minute, such as 120ms or 6ticks")
	}
	return func(s *settings) { s.duration = length }, nil
}

func parseLead(text string) (func(*settings), error) {
	lead, err := time.ParseDuration(text)
	if err != nil || lead.Abs() > time.Minute {
		return nil, errors.New("give a time up to a minute, such as 50ms, or -50ms for a client that is behind")
	}
	return func(s *settings) { s.lead = lead }, nil
}

func parsePredict(text string) (func(*settings), error) {
	p := prediction(text)
	if !slices.Contains([]prediction{predictAuto, predictYes, predictNo}, p) {
		return nil, errors.New("give yes, no or auto")
	}
	return func(s *settings) { s.predict = p }, nil
}
