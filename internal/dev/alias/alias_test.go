package alias

import (
	"reflect"
	"strings"
	"testing"
)

type node struct {
	count  int
	next   *node
	inner  *int
	list   []int
	lists  [2][]int
	byName map[string]*node
	boxed  any
	call   func() int
	text   string
	empty  *struct{}
}

func (n *node) read() int { return n.count }

var table = node{count: 1}

func newNode() *node {
	n := &node{list: make([]int, 2, 4), lists: [2][]int{1: {1}}, byName: map[string]*node{"a": {}}, text: "text", empty: &struct{}{}}
	n.next, n.boxed, n.call = n, node{list: []int{1}}, n.read
	return n
}

func expect(t *testing.T, paths []string, want string) {
	t.Helper()
	if got := strings.Join(paths, ", "); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestShared(t *testing.T) {
	for name, c := range map[string]struct {
		share func(a, b *node)
		want  string
	}{
		"nothing":          {func(_, _ *node) {}, ""},
		"pointer":          {func(a, b *node) { b.next = a }, ".next (*alias.node)"},
		"field":            {func(a, b *node) { b.inner = &a.count }, ".inner (*int)"},
		"slice":            {func(a, b *node) { b.list = a.list[1:] }, ".list ([]int)"},
		"spare capacity":   {func(a, b *node) { b.list = a.list[3:3] }, ".list ([]int)"},
		"halves":           {func(a, b *node) { a.list, b.list = a.list[:2:2], a.list[2:4] }, ""},
		"array":            {func(a, b *node) { b.lists = a.lists }, ".lists[] ([]int)"},
		"map":              {func(a, b *node) { b.byName = a.byName }, ".byName (map[string]*alias.node)"},
		"map value":        {func(a, b *node) { b.byName["a"] = a.byName["a"] }, ".byName[] (*alias.node)"},
		"interface":        {func(a, b *node) { b.boxed = a.boxed }, ".boxed.(alias.node).list ([]int)"},
		"closure":          {func(a, b *node) { b.call = a.call }, ".call (func() int), .call.captured (func() int)"},
		"receiver":         {func(a, b *node) { b.call = a.read }, ".call.captured (func() int)"},
		"plain function":   {func(a, b *node) { a.call = func() int { return 1 }; b.call = a.call }, ""},
		"package variable": {func(a, b *node) { a.next, b.next = &table, &table }, ""},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := newNode(), newNode()
			c.share(a, b)
			expect(t, Take(a, nil).Shared(b, nil), c.want)
		})
	}
}

func TestChanged(t *testing.T) {
	for want, write := range map[string]func(*node){
		"":                                 func(n *node) { _ = append(n.list, 1) },
		" (*alias.node)":                   func(n *node) { n.count++ },
		".list ([]int)":                    func(n *node) { n.list[1]++ },
		".byName (map[string]*alias.node)": func(n *node) { n.byName["a"] = nil },
		".byName[] (*alias.node)":          func(n *node) { n.byName["a"].count++ },
	} {
		n := newNode()
		before := Take(n, nil)
		write(n)
		expect(t, before.Changed(), want)
	}
}

func TestAllowedMemoryIsStillWatchedAndOpaqueMemoryIsNot(t *testing.T) {
	lists := func(v reflect.Value) bool { return v.Kind() == reflect.Slice }
	a, b := newNode(), newNode()
	b.list = a.list
	watched, blind := Take(a, nil), Take(a, lists)
	expect(t, watched.Shared(b, lists), "")
	expect(t, blind.Shared(b, nil), "")
	b.list[0]++
	expect(t, watched.Changed(), ".list ([]int)")
	expect(t, blind.Changed(), "")
}
