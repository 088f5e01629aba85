package schema

import (
	"slices"

	"ticktap/decode/value"
)

// Tree resets doc and fills it with the whole state: objects and maps as
// objects, other collections as arrays. A node within itself is null.
func (s *State) Tree(doc *value.Doc) (value.Value, error) {
	doc.Reset()
	s.write(doc, s.root(), make([]*Node, 0, value.MaxDepth+1))
	return doc.Root()
}

func (s *State) write(doc *value.Doc, n *Node, path []*Node) {
	if n == nil || slices.Contains(path, n) {
		doc.Null()
		return
	}
	named := n.Kind == Object || n.Kind == Map
	if named {
		doc.BeginObject()
	} else {
		doc.BeginArray()
	}
	for name, v := range n.members() {
		if doc.Err() != nil {
			return
		}
		if named {
			doc.Key([]byte(name))
		}
		switch v.Kind {
		case Number:
			doc.Float(v.Number)
		case Bool:
			doc.Bool(v.Number != 0)
		case String:
			doc.String([]byte(v.Text))
		default:
			s.write(doc, s.Child(v), append(path, n))
		}
	}
	doc.End()
}
