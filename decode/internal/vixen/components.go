package vixen

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Components describes a game's replicated types. It never changes.
type Components struct {
	// Source is the text of the file.
	Source   string
	registry *registry
	// tickRate is 0 unless the file states one.
	tickRate float64
}

// componentsFile has pointers for what may be left out, because it follows from the rest.
type componentsFile struct {
	TickRate   float64         `json:"tick_rate"`
	Manifest   *uint32         `json:"manifest"`
	Components []componentJSON `json:"components"`
}

type componentJSON struct {
	Name     string  `json:"name"`
	Hash     *uint32 `json:"hash"`
	Priority *int    `json:"priority"`
	// A lane is [NAME, WIDTH, NUMERIC], with or without the name.
	Lanes [][]jsontext.Value `json:"lanes"`
	Index *int               `json:"index"`
}

// ParseComponents reads a components file.
func ParseComponents(text string) (*Components, error) {
	var file componentsFile
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, fmt.Errorf("it is not a components file: %w", err)
	}
	if rate := file.TickRate; rate != 0 && (rate < minRate || rate > maxRate) {
		return nil, fmt.Errorf("tick_rate is %g, and not from %d to %d", rate, minRate, maxRate)
	}
	types, places := make([]component, len(file.Components)), map[uint32]*int{}
	for i, c := range file.Components {
		var err error
		if types[i], err = c.read(); err != nil {
			return nil, fmt.Errorf("component %d (%.80q): %w", i+1, c.Name, err)
		}
		if _, twice := places[types[i].hash]; twice {
			return nil, fmt.Errorf("%.80q is listed twice", c.Name)
		}
		places[types[i].hash] = c.Index
	}
	r := newRegistry(types)
	if !slices.ContainsFunc(types, func(c component) bool { return c.role == transform }) {
		return nil, errors.New(`"components" doesn't list ` + transformName + ", which holds the positions")
	}
	for i, c := range r.types {
		if stated := places[c.hash]; stated != nil && *stated != i {
			return nil, fmt.Errorf("%.80q has index %d, but the names put it at %d: a type is missing or misspelt", c.name, *stated, i)
		}
	}
	if file.Manifest != nil && *file.Manifest != r.manifest {
		return nil, fmt.Errorf("the manifest is %d, but the names give %d: a type is missing or misspelt", *file.Manifest, r.manifest)
	}
	return &Components{Source: text, registry: r, tickRate: file.TickRate}, nil
}

func (j *componentJSON) read() (c component, err error) {
	c = named(j.Name)
	lanes := make([]lane, len(j.Lanes))
	for i, fields := range j.Lanes {
		var ok bool
		if lanes[i], ok = readLane(fields); !ok {
			return c, fmt.Errorf(`lane %d is not like ["Points", 8, false], with a width from 1 to 32`, i+1)
		}
	}
	switch {
	case j.Name == "":
		err = errors.New(`it has no "name"`)
	case j.Hash != nil && *j.Hash != c.hash:
		err = fmt.Errorf("its hash is %d, but its name gives %d", *j.Hash, c.hash)
	case c.role != foreign:
		if j.Lanes != nil && !slices.Equal(lanes, c.lanes) {
			err = errors.New("its lanes are not those that ticktap knows, so it is from another version of the engine")
		}
	case j.Lanes == nil && j.Priority == nil:
		err = errors.New(`it has no "lanes"`)
	default:
		c.lanes, c.last = lanes, len(lanes) == 0 && (j.Priority == nil || *j.Priority < lowestPriority)
	}
	return c, err
}

func readLane(fields []jsontext.Value) (l lane, ok bool) {
	if len(fields) > 0 && fields[0].Kind() == '"' {
		fields = fields[1:]
	}
	if len(fields) != 2 {
		return l, false
	}
	err := errors.Join(json.Unmarshal(fields[0], &l.width), json.Unmarshal(fields[1], &l.numeric))
	return l, err == nil && l.width >= 1 && l.width <= 32
}
