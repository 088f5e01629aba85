// Package assume reads the settings of --set and of the set command: those of an
// assumed client, and the durations that Minecraft's displays are played with instead.
package assume

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ticktap/internal/app/kind"
	"ticktap/internal/app/query"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/model/vanilla"
	"ticktap/replay"
	"ticktap/replay/record"
)

// maxBlend is an hour of ticks, which no recording needs to go past.
const maxBlend = 72_000

// durations are the settings of displays.
var durations = map[string]struct {
	field event.Fields
	most  int
}{
	"interpolation_duration": {event.FieldDuration, maxBlend},
	"teleport_duration":      {event.FieldTeleportDuration, event.MaxGlide},
}

// asSent is the value that takes back the changes of a duration.
const asSent = "sent"

// Keys lists all the settings.
func Keys() []string { return slices.Concat(snapshot.Keys(), slices.Sorted(maps.Keys(durations))) }

// ForDisplays reports whether a KEY=VALUE is about Minecraft's displays, and not about an assumed client.
func ForDisplays(setting string) bool {
	key, _, _ := strings.Cut(setting, "=")
	_, ok := durations[strings.TrimSpace(key)]
	return ok
}

// Suits fails if a KEY=VALUE means nothing for a game. An empty game, which isn't known yet, takes any.
func Suits(setting string, game record.Game) error {
	key, _, _ := strings.Cut(setting, "=")
	switch k := kind.Of(game); {
	case game == "":
	case ForDisplays(setting) && k.Tuning != kind.TuneDisplays:
		return fmt.Errorf("%s is for Minecraft's displays", key)
	case !ForDisplays(setting) && !k.AssumedClient:
		return fmt.Errorf("%s is for WebSocket games", key)
	}
	return nil
}

var (
	where        = regexp.MustCompile(`\s+where\b\s*`)
	spacedEquals = regexp.MustCompile(`\s*=\s*`)
)

// Split takes the settings in a line: "a=1 b=2", or "a 1". A "where EXPR" at its end belongs to each of them.
func Split(line string) []string {
	parts := where.Split(line, 2)
	settings := strings.Fields(spacedEquals.ReplaceAllString(parts[0], "="))
	if len(settings) == 2 && !strings.Contains(parts[0], "=") {
		settings = []string{settings[0] + "=" + settings[1]}
	}
	for i := range settings {
		settings[i] = strings.Join(append([]string{settings[i]}, parts[1:]...), " where ")
	}
	return settings
}

// With returns o under a preset, unless that is empty, and more settings.
func With(o replay.Options, preset string, settings []string) (_ replay.Options, err error) {
	var ofClient []string
	for _, setting := range settings {
		key, _, _ := strings.Cut(setting, "=")
		switch near := hint.DidYouMean(key, slices.Sorted(maps.Keys(durations))); {
		case ForDisplays(setting):
			o.WhatIf, err = withChange(o.WhatIf, setting)
		case near != "":
			err = hint.With(fmt.Errorf("there is no setting %q", key), near+"the settings are "+strings.Join(Keys(), ", "))
		default:
			ofClient = append(ofClient, setting)
		}
		if err != nil {
			return o, err
		}
	}
	o.Client, err = o.Client.With(preset, ofClient)
	return o, err
}

// withChange returns a copy of w, which may be nil, with one more change. It is nil if none is left.
func withChange(w *vanilla.WhatIf, setting string) (*vanilla.WhatIf, error) {
	parts := where.Split(strings.TrimSpace(setting), 2)
	key, value, _ := strings.Cut(spacedEquals.ReplaceAllString(parts[0], "="), "=")
	duration := durations[key]
	ticks, err := strconv.Atoi(value)
	if inRange := err == nil && ticks >= 0 && ticks <= duration.most; !inRange && value != asSent {
		return nil, hint.With(fmt.Errorf("%s can't be %q", key, value), fmt.Sprintf("give whole ticks from 0 to %d, or %q for what the server sent", duration.most, asSent))
	}
	change, suffix := vanilla.Change{Field: duration.field, Ticks: ticks}, ""
	if len(parts) > 1 {
		if change.Picks, err = picker(parts[1]); err != nil {
			return nil, err
		}
		suffix = " where " + parts[1]
	}
	change.Text = fmt.Sprintf("%s=%d%s", key, ticks, suffix)

	// A change replaces those that it would hide.
	before := cmp.Or(w, new(vanilla.WhatIf)).Changes
	changes := slices.DeleteFunc(slices.Clone(before), func(old vanilla.Change) bool {
		return old.Field == change.Field && strings.HasSuffix(old.Text, suffix)
	})
	if value != asSent {
		changes = append(changes, change)
	} else if suffix != "" && len(changes) == len(before) {
		return nil, fmt.Errorf("there is no such change to take back: %s%s", key, suffix)
	}
	switch {
	case len(changes) == 0:
		return nil, nil
	case len(changes) > vanilla.MaxChanges:
		return nil, fmt.Errorf("at most %d durations can be set at once", vanilla.MaxChanges)
	}
	return &vanilla.WhatIf{Changes: changes}, nil
}

func picker(source string) (func(*model.Entity) bool, error) {
	condition, err := query.Compile[model.Entity](source)
	if condition == nil {
		return nil, cmp.Or(err, errors.New("where needs a condition"))
	}
	var inUse sync.Mutex
	return func(e *model.Entity) bool {
		inUse.Lock()
		defer inUse.Unlock()
		holds, _ := condition.Match(e) // a display for which it can't be worked out isn't picked
		return holds
	}, condition.SuitsGame(record.Minecraft)
}
