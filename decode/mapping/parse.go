package mapping

import (
	"cmp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"ticktap/decode/message"
	"ticktap/internal/helper/hint"
	"ticktap/model/event"
	"ticktap/model/snapshot"
)

// Parse checks a mapping file. Its errors name the line and the key.
func Parse(source string) (*Mapping, error) {
	body, err := parseYAML(source)
	if err != nil {
		return nil, err
	}
	m := &Mapping{Source: source, firstInput: 1}
	top := entry{"rules", body.GetToken().Position.Line, body, &file{}}
	confidence := ""
	var binary layouts
	var set, types []string
	top.read(map[string]func(entry){
		"framing":     func(e entry) { m.Framing = message.Framing(e.oneOf("plain", "socketio", "colyseus")) },
		"codec":       func(e entry) { m.Codec = message.Codec(e.oneOf("json", "msgpack", "protobuf")) },
		"byte_order":  func(e entry) { binary.big = e.oneOf("little", "big") == "big" },
		"layouts":     func(e entry) { binary.defined = e.entries() },
		"guessed":     func(e entry) { m.Guessed = e.flag() },
		"confidence":  func(e entry) { confidence = e.oneOf("high", "medium", "low", "none") },
		"unparsed":    func(e entry) { m.lenient = e.oneOf("skip", "report") == "skip" },
		"batch":       func(e entry) { m.batch = e.path() },
		"first_input": func(e entry) { m.firstInput = int64(e.number()) },
		"unit":        func(e entry) { m.hello.Unit = e.text() },
		"silence":     func(e entry) { m.hello.Quiet = e.oneOf("idle", "stall") == "idle" },
		"updates":     func(e entry) { m.hello.Sparse = e.oneOf("snapshots", "events") == "events" },
		"tick_rate":   m.readTickRate,
		"client":      m.readClient,
		"set":         func(e entry) { set = readSettings(e, "") },
		"types": func(e entry) {
			for _, kind := range e.entries() {
				types = append(types, readSettings(kind, kind.key)...)
			}
		},
		"rules": func(e entry) {
			for _, item := range e.items() {
				m.rules = append(m.rules, readRule(item))
			}
		},
	})
	if len(m.rules) == 0 {
		top.fail(seeManual, "a mapping needs at least one rule")
	}
	binary.link(m)
	settings := slices.Concat(set, types)
	if _, err := snapshot.Choose("", settings); err != nil {
		top.fail(hint.Of(err), "%v", err)
	}
	m.hello.Settings = strings.Join(settings, ",")
	m.hello.Decoding = "mapping"
	if m.hello.Guessed = m.Guessed; m.Guessed {
		m.hello.Decoding = "guessed mapping"
		if confidence != "" {
			m.hello.Decoding += " (confidence: " + confidence + ")"
		}
	}
	m.paths = len(top.found)
	return m, top.err
}

func (m *Mapping) readTickRate(e entry) {
	if m.hello.TickRate = e.number(); m.hello.TickRate < 0.1 || m.hello.TickRate > 1000 {
		e.fail("give ticks a second, from 0.1 to 1000", "%g is out of range", m.hello.TickRate)
	}
}

func (m *Mapping) readClient(e entry) { m.hello.Client = e.oneOf(snapshot.Presets()...) }

// readSettings reads those of one type of entity, or of all if kind is empty.
func readSettings(e entry, kind string) (changes []string) {
	for _, setting := range e.entries() {
		change := snapshot.ForType(kind, setting.key+"="+setting.text())
		if _, err := snapshot.Choose("", []string{change}); err != nil {
			setting.fail(hint.Of(err), "%v", err)
		}
		changes = append(changes, change)
	}
	return changes
}

func readRule(block entry) *rule {
	r := &rule{line: block.line}
	r.scale = event.Vec{1, 1, 1}
	dir := ""
	stamp := func(unit event.StampUnit, scale float64) func(entry) {
		return func(e entry) {
			if r.stamp != nil {
				e.fail("keep one of time, seconds and tick", "the rule has a stamp already")
			}
			r.stamp, r.stampUnit, r.stampScale = e.path(), unit, scale
		}
	}
	readers := map[string]func(entry){
		"dir":       func(e entry) { dir = e.oneOf("s2c", "c2s") },
		"event":     func(e entry) { r.events = e.texts() },
		"namespace": func(e entry) { r.namespace = e.text() },
		"when":      func(e entry) { r.when = readConditions(e) },
		"where":     func(e entry) { r.where = readConditions(e) },
		"unwrap":    func(e entry) { r.unwrap = e.paths(entry.path) },
		"layout":    func(e entry) { r.layoutKey = &e },
		"time":      stamp(event.Millis, 1),
		"seconds":   stamp(event.Millis, 1000),
		"tick":      stamp(event.Ticks, 1),
		"self":      func(e entry) { r.self = e.path() },
		"input":     func(e entry) { r.input = e.path() },
		"mark":      func(e entry) { r.mark = e.path() },
		"remove":    func(e entry) { r.remove = e.paths(entry.anyPath) },
		"full":      func(e entry) { r.full = e.flag() },
		"group":     r.readGroup,
		"columns":   r.readColumns,
		"entities": func(e entry) {
			for _, p := range e.paths(entry.anyPath) {
				r.lists = append(r.lists, list{p, p.name()})
			}
		},
	}
	r.addReaders(readers)
	before := len(block.found)
	block.read(readers)
	r.paths = block.found[before:]
	r.markZeros()
	r.excuseRarePaths()

	if r.group > 0 && r.columns != nil {
		block.fail("keep one of the two", "the rule has both group and columns")
	}
	r.fromClient = dir == "c2s" || dir == "" && r.input != nil
	namesEntity := r.id != nil || r.pos != nil
	// A rule that describes an entity without saying where means the message itself.
	if r.lists == nil && r.input == nil && namesEntity {
		r.lists = []list{{&path{text: "$"}, ""}}
	}
	if r.lists == nil && cmp.Or(r.self, r.input, r.mark, r.ack) == nil && r.remove == nil {
		block.fail("give it entities and pos, or remove, self, input, ack or mark", "the rule does nothing")
	}
	return r
}

func (f *fields) addReaders(readers map[string]func(entry)) {
	for key, target := range map[string]**path{
		"type_from": &f.kindFrom, "label": &f.label, "mode": &f.mode, "ack": &f.ack, "parent": &f.parent,
	} {
		readers[key] = func(e entry) { *target = e.path() }
	}
	for key, target := range map[string]*string{
		"prefix": &f.prefix, "type": &f.kind, "parent_prefix": &f.parentPrefix, "parent_until": &f.until,
	} {
		readers[key] = func(e entry) { *target = e.text() }
	}
	readers["id"] = func(e entry) { f.id = e.paths(entry.path) }
	readers["pos"] = func(e entry) { f.pos = readAxes(e) }
	readers["vel"] = func(e entry) { f.vel = readAxes(e) }
	readers["scale"] = func(e entry) { readVec(e, &f.scale) }
	readers["offset"] = func(e entry) { readVec(e, &f.offset) }
	readers["zigzag"] = func(e entry) { f.zigzag = e.flag() }
	readers["body"] = func(e entry) { f.body = e.flag() }
	readers["coordinates"] = func(e entry) { f.inWorld = e.oneOf("local", "world") == "world" }
	readers["rot"] = f.readRotation
	readers["teleport"] = f.readTeleport
}

func (f *fields) readTeleport(e entry) {
	if _, named := e.node.(*ast.MappingNode); !named {
		f.teleport = e.path()
		return
	}
	e.read(map[string]func(entry){"past": func(e entry) {
		if f.teleportPast = e.number(); f.teleportPast <= 0 {
			e.fail("give the longest step that is still movement", "%g is out of range", f.teleportPast)
		}
	}})
}

func readAxes(e entry) []*path {
	axes := e.paths(entry.path)
	if len(axes) > 3 {
		e.fail("write [x, y], [x, y, z], or one path to an object or array", "there are %d axes", len(axes))
	}
	return axes
}

// readVec takes one number for all axes, or one for each.
func readVec(e entry, v *event.Vec) {
	if _, each := e.node.(*ast.SequenceNode); !each {
		n := e.number()
		*v = event.Vec{n, n, n}
		return
	}
	for i, item := range e.items() {
		if i == len(v) {
			e.fail("write one number, or one for each axis", "there are more than 3 numbers")
			return
		}
		v[i] = item.number()
	}
}

func (f *fields) readRotation(e entry) {
	if _, named := e.node.(*ast.MappingNode); !named {
		f.rot, f.rotForm = e.path(), quaternion
		return
	}
	readers := map[string]func(entry){}
	for _, form := range []rotationForm{quaternion, radians, degrees, euler, eulerDegrees} {
		readers[string(form)] = func(inner entry) {
			inner.key = e.key
			f.rot, f.rotForm = inner.path(), form
		}
	}
	e.read(readers)
}

func readConditions(e entry) (all []condition) {
	for _, field := range e.entries() {
		key := field
		key.key, key.node = e.key, &ast.StringNode{Value: field.key}
		all = append(all, condition{key.path(), field.texts()})
	}
	return all
}
