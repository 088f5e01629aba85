package mapping

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"

	"ticktap/internal/helper/hint"
	"ticktap/model/event"
)

// maxSource bounds a mapping file, which may come from a recording. Real ones take a few hundred bytes.
const maxSource = 64 << 10

const seeManual = "docs/mapping.md describes the keys, and 'ticktap map FILE' writes a file to start from"

// Editors that indent with tabs are common, and YAML forbids them. Two spaces line up under "- ".
var indentation = regexp.MustCompile(`(?m)^[ \t]*(-[ \t]+)?`)

func untab(source string) string {
	return indentation.ReplaceAllStringFunc(source, strings.NewReplacer("-\t", "- ", "\t", "  ").Replace)
}

func parseYAML(source string) (ast.Node, error) {
	if len(source) > maxSource {
		return nil, hint.With(fmt.Errorf("a mapping of %d bytes is over the limit of %d", len(source), maxSource), seeManual)
	}
	parsed, err := parser.ParseBytes([]byte(untab(source)), 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		err = fmt.Errorf("line %d: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return nil, hint.With(err, "a mapping is YAML: check the indentation, and quote values that hold a colon or start with * or @")
	}
	for _, doc := range parsed.Docs {
		if _, ok := doc.Body.(*ast.DirectiveNode); doc.Body != nil && !ok {
			return doc.Body, nil
		}
	}
	return nil, hint.With(errors.New("the mapping is empty"), seeManual)
}

// entry is a key and its value.
type entry struct {
	key  string
	line int
	node ast.Node
	*file
}

// file is what the entries of one mapping share.
type file struct {
	// err is the first mistake.
	err   error
	found []*path
}

func (e entry) fail(advice, format string, args ...any) {
	if e.err == nil {
		e.err = hint.With(fmt.Errorf("line %d, key %s: %s", e.line, e.key, fmt.Sprintf(format, args...)), advice)
	}
}

// entries returns the keys of a block as they were typed.
func (e entry) entries() (all []entry) {
	block, ok := e.node.(*ast.MappingNode)
	if !ok {
		e.fail(seeManual, "expected keys with values, as in name: value")
		return nil
	}
	for _, pair := range block.Values {
		key := pair.Key.GetToken()
		all = append(all, entry{key.Value, key.Position.Line, pair.Value, e.file})
	}
	return all
}

// read hands each key of a block to its reader. Letter case, and dashes for underscores, don't matter.
func (e entry) read(readers map[string]func(entry)) {
	seen := map[string]bool{}
	for _, field := range e.entries() {
		name := strings.ReplaceAll(strings.ToLower(field.key), "-", "_")
		switch read := readers[name]; {
		case read == nil:
			field.fail("the keys here are "+strings.Join(slices.Sorted(maps.Keys(readers)), ", "), "there is no such key")
		case seen[name]:
			field.fail("keep one of the two", "the key is given twice")
		default:
			seen[name] = true
			read(field)
		}
	}
}

// items returns the members of a list, or else the value alone.
func (e entry) items() []entry {
	list, ok := e.node.(*ast.SequenceNode)
	if !ok {
		return []entry{e}
	}
	if len(list.Values) == 0 {
		e.fail(seeManual, "the list is empty")
	}
	all := make([]entry, len(list.Values))
	for i, node := range list.Values {
		all[i] = entry{e.key, node.GetToken().Position.Line, node, e.file}
	}
	return all
}

func (e entry) text() string {
	switch node := e.node.(type) {
	case *ast.StringNode:
		return node.Value
	case *ast.IntegerNode, *ast.FloatNode, *ast.BoolNode, *ast.InfinityNode:
		return node.GetToken().Value
	case *ast.NullNode:
		e.fail(seeManual, "the value is missing")
	default:
		e.fail(seeManual, "expected one plain value")
	}
	return ""
}

func (e entry) texts() (all []string) {
	for _, item := range e.items() {
		all = append(all, item.text())
	}
	return all
}

func (e entry) oneOf(words ...string) string {
	word := strings.ToLower(e.text())
	if !slices.Contains(words, word) {
		e.fail("it takes "+strings.Join(words, ", "), "%q is not one of its values", word)
	}
	return word
}

func (e entry) flag() bool {
	return slices.Contains([]string{"true", "yes", "on"}, e.oneOf("true", "false", "yes", "no", "on", "off"))
}

// number also takes a fraction, such as 1924/65535.
func (e entry) number() float64 {
	top, bottom, isFraction := strings.Cut(e.text(), "/")
	n, err := strconv.ParseFloat(strings.TrimSpace(top), 64)
	if isFraction && err == nil {
		var divisor float64
		divisor, err = strconv.ParseFloat(strings.TrimSpace(bottom), 64)
		n /= divisor
	}
	if err != nil || !(math.Abs(n) <= event.MaxNumber) {
		e.fail("write a number with a decimal point, such as 0.5, or a fraction, such as 1/32", "%q is not a number", e.text())
	}
	return n
}

// anyPath is a path that may have wildcards.
func (e entry) anyPath() *path {
	p, err := parsePath(e.text())
	if err != nil {
		e.fail("a path is keys and indexes joined by dots, such as players.0.pos", "%v", err)
		return &path{}
	}
	e.found = append(e.found, p)
	p.key, p.line, p.slot = e.key, e.line, len(e.found)
	return p
}

// path leads to one value.
func (e entry) path() *path {
	p := e.anyPath()
	if p.hasWildcard() {
		e.fail("only entities and remove take *; other paths start from each entity", "%s leads to several values", p.text)
	}
	return p
}

func (e entry) paths(read func(entry) *path) (all []*path) {
	for _, item := range e.items() {
		all = append(all, read(item))
	}
	return all
}
