package schema

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
)

const (
	// maxFields is what the six bits of an operation can address.
	maxFields = 64
	// maxTypes is far beyond any game, and bounds the work of a handshake.
	maxTypes = 4096
)

// Reflect reads a room's description of its types.
func Reflect(data []byte, dialect Dialect) (*Types, error) {
	s := NewState(reflectionTypes(dialect))
	if err := s.Apply(data); err != nil {
		return nil, err
	}
	types, described := &Types{Dialect: dialect, byID: map[int]*Type{}}, map[int]*Node{}
	var order []int
	for _, v := range s.Child(s.root().named("types")).members() {
		n := s.Child(v)
		id := int(n.named("id").Number)
		if order = append(order, id); len(order) > maxTypes {
			return nil, fmt.Errorf("more than %d types", maxTypes)
		}
		types.byID[id], described[id] = &Type{}, n
	}
	for _, id := range order {
		fields, err := types.fieldsOf(s, described, id, 0)
		if err != nil {
			return nil, err
		}
		types.byID[id].Fields = fields
	}
	if types.root = types.byID[int(s.root().named("rootType").Number)]; types.root == nil {
		return nil, errors.New("the root type is missing")
	}
	return types, nil
}

// fieldsOf lists a type's fields, its ancestors' first.
func (t *Types) fieldsOf(s *State, described map[int]*Node, id, depth int) (fields []Field, err error) {
	if depth > maxFields {
		return nil, errors.New("a type extends itself")
	}
	n := described[id]
	if parent := n.named("extendsId"); parent.Kind == Number && described[int(parent.Number)] != nil {
		if fields, err = t.fieldsOf(s, described, int(parent.Number), depth+1); err != nil {
			return nil, err
		}
	}
	for _, v := range s.Child(n.named("fields")).members() {
		description := s.Child(v)
		name := description.named("name").Text
		f, ok := t.formOf(s, description)
		if !ok {
			return nil, fmt.Errorf("the field %.64q has the unknown type %.64q", name, description.named("type").Text)
		}
		if fields = append(fields, Field{name, f}); len(fields) > maxFields {
			return nil, fmt.Errorf("a type has more than %d fields", maxFields)
		}
	}
	return fields, nil
}

func (t *Types) formOf(s *State, field *Node) (form, bool) {
	if q := s.Child(field.named("quantized")); q != nil {
		bits := int(q.named("bits").Number)
		if bits != 8 && bits != 16 && bits != 32 {
			return form{}, false
		}
		return quantized(q.named("min").Number, q.named("max").Number, bits, q.named("mode").Number == 1), true
	}
	name, child, _ := strings.Cut(field.named("type").Text, ":")
	if f, ok := primitives[name]; ok {
		return f, true
	}
	item, ok := primitives[cmp.Or(child, field.named("childPrimitive").Text)]
	if class := t.byID[int(field.named("referencedType").Number)]; !ok && class != nil {
		item, ok = form{kind: Object, class: class}, true
	}
	if name == "ref" {
		return item, ok
	}
	return form{kind: collections[name], item: &item}, ok && collections[name] != Absent
}

// reflectionTypes returns the fixed types in which a reflection is written.
func reflectionTypes(dialect Dialect) *Types {
	text, num := primitives["string"], primitives["number"]
	object := func(fields ...Field) form { return form{kind: Object, class: &Type{fields}} }
	field := object(
		Field{"name", text}, Field{"type", text}, Field{"referencedType", num}, Field{"childPrimitive", text},
		Field{"quantized", object(Field{"min", float(8)}, Field{"max", float(8)}, Field{"bits", unsigned(1)}, Field{"mode", unsigned(1)})},
	)
	forms, class := map[string]form{"id": num, "extendsId": num, "fields": {kind: Array, item: &field}}, object()
	for _, name := range dialects[dialect].typeFields {
		class.class.Fields = append(class.class.Fields, Field{name, forms[name]})
	}
	return &Types{Dialect: dialect, root: object(Field{"types", form{kind: Array, item: &class}}, Field{"rootType", num}).class}
}

func (n *Node) named(name string) Value {
	for i, f := range n.Type.Fields {
		if f.Name == name {
			return n.Field(i)
		}
	}
	return Value{}
}
