// Package mapping turns a game's own messages into snapshots, as a small YAML
// file directs. docs/mapping.md describes the language.
package mapping

import (
	"ticktap/decode/internal/layout"
	"ticktap/decode/message"
	"ticktap/model/event"
)

// Mapping is a checked mapping file. It never changes.
type Mapping struct {
	// Source is the file as clean text, for a recording to store.
	Source  string
	Framing message.Framing
	Codec   message.Codec
	// Guessed is true for a mapping that ticktap wrote and nobody has confirmed.
	Guessed bool

	// hello carries the client's settings and the stream's habits.
	hello event.Hello
	// lenient skips messages that don't parse.
	lenient bool
	// batch leads to a list of messages, if it is set.
	batch      *path
	firstInput int64
	rules      []*rule
	// raw is true if some rule reads WebSocket messages by a layout, and onlyRaw if all do.
	raw, onlyRaw bool
	// paths counts the paths in the file.
	paths int
}

// rule says what one kind of message means.
type rule struct {
	line int
	// paths are all that the rule has.
	paths      []*path
	fromClient bool
	events     []string
	namespace  string
	when       []condition
	unwrap     []*path
	// layout reads the last bytes of unwrap, or else the message. layoutKey names it until the file is read.
	layout    *layout.Layout
	layoutKey *entry

	stamp      *path
	stampUnit  event.StampUnit
	stampScale float64
	self       *path
	input      *path
	remove     []*path
	mark       *path

	lists []list
	// group and columns say how entities are packed: so many values each, or a value in each array.
	group   int
	columns []*path
	where   []condition
	full    bool
	fields
}

// list is one collection of entities in a message.
type list struct {
	*path
	// kind is the type of its entities when the rule gives none.
	kind string
}

// fields say where an entity's parts are.
type fields struct {
	id                  []*path
	prefix              string
	kind                string
	kindFrom            *path
	label, mode         *path
	pos, vel            []*path
	scale, offset       event.Vec
	rot                 *path
	rotForm             rotationForm
	teleport, ack       *path
	teleportPast        float64
	zigzag              bool
	body, inWorld       bool
	parent              *path
	parentPrefix, until string
}

// condition holds when the value at a path is one of some texts.
type condition struct {
	*path
	anyOf []string
}

type rotationForm string

const (
	quaternion   rotationForm = "quaternion"
	radians      rotationForm = "radians"
	degrees      rotationForm = "degrees"
	euler        rotationForm = "euler"
	eulerDegrees rotationForm = "euler_degrees"
)
