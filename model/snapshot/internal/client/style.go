package client

import (
	"iter"
	"slices"
	"strings"
)

// style is the client that draws one type of entity, or all the others.
type style struct {
	settings
	// kind is the type, or empty for all the others.
	kind string
	// entities counts those that it draws.
	entities int
	// These hold for the last snapshot or tick. newest is the snapshot's place in the buffers,
	// and dry how far render was past the one before.
	newest, render, dry float64
	limits              limits
}

func (c *Client) styleOf(e *Entity) *style { return &c.styles[e.style] }

// assume takes the user's choice on top of a stream's.
func (c *Client) assume(stream Choice) {
	c.wakeAll()
	c.styles = c.choice.over(stream, c.habits.Vixen)
	c.rest.byStyle = make([]sleepers, len(c.styles))
	c.findMain()
	for e := range c.All() {
		e.style = c.styleFor(e.kind)
		c.styleOf(e).entities++
		e.ease = ease{from: e.Pose, since: c.now, goal: e.Pos}
	}
}

func (c *Client) findMain() {
	c.set = &c.styles[max(0, slices.IndexFunc(c.styles, func(s style) bool { return s.smoothing == buffered }))]
}

func (c *Client) styleFor(kind string) uint8 {
	for i := 1; i < len(c.styles); i++ {
		if c.styles[i].kind == kind {
			return uint8(i)
		}
	}
	return 0
}

// setType gives e a type, and with it perhaps another client.
func (c *Client) setType(e *Entity, kind string) {
	if kind == e.kind {
		return
	}
	e.kind, e.gait.told = kind, 0
	if i := c.styleFor(kind); i != e.style {
		c.styleOf(e).entities--
		c.styles[i].entities++
		c.clearBuffer(e)
		e.style, e.ease = i, ease{from: e.Pose, since: c.now, goal: e.Pos}
	}
}

// Cover is how the client of some entities bridges the time between two updates.
type Cover struct {
	// Bit is this client's in a set of them.
	Bit uint64
	// Type is the one type that has this client, or empty.
	Type     string
	Buffered bool
	// Delay is how far behind a buffer is drawn, and Extrapolate how far past its newest sample, in ticks.
	Delay, Extrapolate float64
	Capacity           int
	// Lasts is the seconds for which an update keeps an entity moving, if the client fixes that.
	Lasts float64
	// Dry is how many ticks past their newest sample the buffers were drawn, as the present snapshot came.
	Dry float64
	// Behind is how many ticks the drawn one is behind that of [Client.RenderTick].
	Behind float64
}

func (c *Client) cover(i uint8) Cover {
	s := &c.styles[i]
	cover := Cover{Bit: 1 << i, Type: s.kind, Buffered: s.smoothing == buffered, Capacity: s.capacity}
	switch s.smoothing {
	case buffered:
		cover.Delay, cover.Extrapolate, cover.Dry = c.delayTicks(s), s.extrapolate.inTicks(c.rate), s.dry
		if s != c.set {
			cover.Behind = c.RenderTick(c.now) - c.renderTick(s, c.now)
		}
	case tweening, bending:
		cover.Lasts = s.duration.inTicks(c.rate) / c.rate
	default:
	}
	return cover
}

// CoverOf describes the client that draws e.
func (c *Client) CoverOf(e *Entity) Cover { return c.cover(e.style) }

// Covers yields each client that draws an entity. With no entities, it yields the one for all types.
func (c *Client) Covers() iter.Seq[Cover] {
	return func(yield func(Cover) bool) {
		for i := range c.styles {
			inUse := c.styles[i].entities > 0 || i == 0 && len(c.byID) == 0
			if inUse && !yield(c.cover(uint8(i))) {
				return
			}
		}
	}
}

// Presets yields each type that has its own client with that client's name, after an empty one for all the others.
func (c *Client) Presets() iter.Seq2[string, string] {
	return func(yield func(kind, preset string) bool) {
		for i := range c.styles {
			if !yield(c.styles[i].kind, c.styles[i].preset) {
				return
			}
		}
	}
}

// describeStyles gives all that is assumed in words.
func (c *Client) describeStyles() string {
	var parts []string
	for i := range c.styles {
		s := &c.styles[i]
		text := s.describe(c.Duration(c.delayTicks(s))) + c.describeSnaps(s)
		if i > 0 {
			text = s.kind + ": " + s.preset + ", " + text
		} else if s.predict != predictAuto {
			text += ", predict " + string(s.predict)
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "; ")
}
