package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ticktap/replay"
	"ticktap/replay/record"
)

// Conditions are those of a simulated link, as its flags take them.
type Conditions struct {
	Lag       string `json:"lag"`
	Jitter    string `json:"jitter"`
	Loss      string `json:"loss"`
	Seed      string `json:"seed"`
	HarshLoss bool   `json:"harsh_loss,omitzero"`
}

// EarlierConditions held up to a moment.
type EarlierConditions struct {
	Until Millis `json:"until_ms"`
	Conditions
}

// Link gives the conditions of the simulated link in words, or nothing. The text may come from a file.
func Link(c *replay.Connection) string { return inWords(c.Settings) }

func inWords(settings []record.KeyValue) string {
	parts := make([]string, len(settings))
	for i, s := range settings {
		parts[i] = s.Key + " " + s.Value
	}
	return strings.Join(parts, ", ")
}

func conditionsOf(settings []record.KeyValue) Conditions {
	setting := func(key string) string {
		if i := slices.IndexFunc(settings, func(s record.KeyValue) bool { return s.Key == key }); i >= 0 {
			return settings[i].Value
		}
		return ""
	}
	return Conditions{setting("lag"), setting("jitter"), setting("loss"), setting("seed"), setting("harsh_loss") == "true"}
}

// addLink gives the first conditions whole, and then each change.
func (out *Connection) addLink(c *replay.Connection) {
	out.Link, out.link = conditionsOf(c.Settings), Link(c)
	for i, spell := range c.Earlier {
		out.EarlierLinks = append(out.EarlierLinks, EarlierConditions{Millis(spell.Until), conditionsOf(spell.Settings)})
		next := c.Settings
		if i+1 < len(c.Earlier) {
			next = c.Earlier[i+1].Settings
		}
		if i == 0 && conditionsOf(next).Seed == "" {
			// A link that stops being perfect notes all its conditions, so the first ones were lost.
			out.link = cmp.Or(inWords(spell.Settings), unknown)
		} else if i == 0 {
			out.link = cmp.Or(inWords(spell.Settings), "perfect")
		}
		changed := slices.DeleteFunc(slices.Clone(next), func(s record.KeyValue) bool { return slices.Contains(spell.Settings, s) })
		out.link += fmt.Sprintf("; from %s %s", Millis(spell.Until), inWords(changed))
	}
}
