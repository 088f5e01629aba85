package mapping

import (
	"cmp"
	"errors"
	"slices"

	"github.com/goccy/go-yaml/ast"

	"ticktap/decode/internal/layout"
	"ticktap/decode/message"
	"ticktap/decode/value"
	"ticktap/replay/record"
)

// layouts gathers what a file says of binary layouts, whose keys may come in any order.
type layouts struct {
	big     bool
	defined []entry
}

func specsOf(e entry) []layout.Spec {
	specs := []layout.Spec{}
	for _, field := range e.entries() {
		s := layout.Spec{Key: field.key, Line: field.line}
		if _, isGroup := field.node.(*ast.MappingNode); isGroup {
			s.Members = specsOf(field)
		} else {
			s.Type = field.text()
		}
		specs = append(specs, s)
	}
	return specs
}

// link compiles the layouts, and gives each rule the one that it names.
func (ls layouts) link(m *Mapping) {
	byName := map[string]*layout.Layout{}
	for _, e := range ls.defined {
		l, err := layout.Compile(e.key, specsOf(e), ls.big)
		byName[e.key], e.err = l, cmp.Or(e.err, err)
	}
	for _, r := range m.rules {
		if e := r.layoutKey; e != nil {
			if r.layout, r.layoutKey = byName[e.text()], nil; r.layout == nil {
				e.fail("describe it under layouts, as docs/binary.md shows", "there is no layout named %s", e.text())
			}
		}
	}
	m.raw = slices.ContainsFunc(m.rules, (*rule).isRaw)
	m.onlyRaw = !slices.ContainsFunc(m.rules, func(r *rule) bool { return !r.isRaw() })
}

// rootLayout is the layout that the rule wants for a whole message, or nil.
func (r *rule) rootLayout() *layout.Layout {
	if r.unwrap != nil {
		return nil
	}
	return r.layout
}

// isRaw reports whether the rule's layout is that of a WebSocket message, with no framing.
func (r *rule) isRaw() bool { return r.rootLayout() != nil && r.events == nil }

// readRaw takes a binary message of a game that has raw layouts. Like a JSON
// message that no rule matches, one with an opcode of no interest is no fault.
func (d *Decoder) readRaw(r *record.Record) {
	d.raw = message.Message{FromClient: r.Dir == record.ToServer}
	if root, matched := d.layOut(&d.raw, r.Data); matched {
		d.packet.Name = d.layout.Name
		d.dispatch(&d.raw, root)
		return
	}
	if !d.mapping.onlyRaw {
		_ = d.reader.Read(r, d.split)
	}
	d.packet.Name = cmp.Or(d.packet.Name, layout.OpcodeName(r.Data))
}

// layOut reads a message by the first layout that a rule has for it, and whose constants it has.
func (d *Decoder) layOut(m *message.Message, data []byte) (root value.Value, matched bool) {
	var tried *layout.Layout
	for _, r := range d.mapping.rules {
		l := r.rootLayout()
		if l == nil || l == tried || !r.listensTo(m) || r.isRaw() != (m == &d.raw) {
			continue
		}
		if root, matched = d.readLayout(&d.layoutReaders[0], l, data); matched {
			d.layout = l
			return root, true
		}
		tried = l
	}
	return root, false
}

// readLayout gives no tree for bytes that have the layout's constants but break it.
func (d *Decoder) readLayout(reader *layout.Reader, l *layout.Layout, data []byte) (root value.Value, matched bool) {
	root, err := reader.Read(l, data)
	if errors.Is(err, layout.ErrOther) {
		return root, false
	}
	if err != nil && !d.mapping.lenient {
		d.fault = cmp.Or(d.fault, err.Error())
	}
	return root, true
}
