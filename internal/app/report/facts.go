package report

// This file words the facts of a connection for every format.

import (
	"slices"
	"strconv"
	"strings"

	"ticktap/internal/app/kind"
	"ticktap/model"
)

type fact struct{ Name, Value string }

func (c Connection) knows(counter string) bool { return !slices.Contains(c.Unknown, counter) }

func (c Connection) assumedClient() string {
	if c.Assumes == "" {
		return c.Client
	}
	return c.Client + " (" + c.Assumes + ")"
}

// readThrough says how the game was read. A guessed mapping comes with its confidence, if that is known.
func (c Connection) readThrough() string {
	switch {
	case !c.Guessed:
		return c.Decoding
	case strings.HasPrefix(c.Decoding, "guessed"):
		return "a " + c.Decoding
	}
	return "a guessed mapping"
}

func (c Connection) conditions() []string {
	facts := []string{"ping " + figure(c.Ping, 1, " ms")}
	if c.TPS.Known || kind.Of(c.Kind).HasTPS {
		facts = append(facts, "TPS "+figure(c.TPS, 1, ""))
	}
	facts = append(facts, "entities "+strconv.Itoa(c.Entities))
	if c.Depth.Known {
		facts = append(facts, "replay depth "+figure(c.Depth, 0, ""))
	}
	return facts
}

func (c Connection) counters() (all []fact) {
	names, values := Counters(c.ledger, unknown)
	for i, name := range names {
		all = append(all, fact{name, values[i]})
	}
	return all
}

// publicFacts are those of a document, which leaves out the server's address and the player's name.
func (c Connection) publicFacts() []fact {
	facts := []fact{
		{"Game", kind.Of(c.Kind).Label(model.Status{Version: c.Version, Protocol: c.Protocol})}, {"Client assumed", c.assumedClient()},
		{"Source", string(c.Source)}, {"Read through", c.readThrough()},
		{"Simulated link", c.link}, {"At the end", strings.Join(c.conditions(), ", ")}, {"Note", strings.Join(c.Notes, "; ")},
		{"Disconnected with", c.Kick}, {"Examined", c.ledger.Examined.String()},
	}
	for _, limit := range c.NotJudged {
		facts = append(facts, fact{"Not judged", limit.text})
	}
	if c.NeverJoined { // without the reason for the close, which can hold an address
		facts = append(facts, fact{"Player", "never got into the game"})
	}
	for i := range facts {
		facts[i].Value = short(facts[i].Value, longestText)
	}
	return slices.DeleteFunc(facts, func(f fact) bool { return f.Value == "" })
}
