// Package shape parses the layouts of item components.
// A layout says only how to find a value's end. Its words, and what each reads:
//
//	a number             that many bytes
//	varint, string, nbt  one such value
//	ids                  a tag's name, or a list of ids
//	stack                an item
//	patch                an item's added and removed components
//	component            one component with its id
//	list(A)              a count, and that many A
//	option(A)            a bool, and A if it is true
//	holder(A)            an id, and A if it is 0
//	switch(A|B)          a VarInt, then A for 0, B for 1, and so on
//	unknown              nothing more of the packet
package shape

import (
	"fmt"
	"strconv"
	"strings"
)

// Op is what a step reads.
type Op uint8

// The steps of a layout.
const (
	// Unknown is a value whose end can't be found.
	Unknown Op = iota
	Bytes
	VarInt
	String
	NBT
	// IDSet is a tag's name, or a list of ids.
	IDSet
	// Stack is an item, Patch the components that an item adds and removes, and Component one with its id.
	Stack
	Patch
	Component
	// List is a count, and its branch that many times.
	List
	// Holder is an id, and its branch if that is 0.
	Holder
	// Switch is the number of a branch, and that branch.
	Switch
	// Part is its branch, which other layouts share.
	Part
)

// Step is one value of a layout.
type Step struct {
	Op Op
	// Size is the number of Bytes.
	Size     int
	Branches []Shape
}

// Shape is a layout. Values are shared and must not be changed.
type Shape []Step

var ops = map[string]Op{
	"unknown": Unknown, "varint": VarInt, "string": String, "nbt": NBT, "ids": IDSet, "stack": Stack, "patch": Patch,
	"component": Component, "list(": List, "holder(": Holder, "switch(": Switch, "option(": Switch,
}

// Parts are the layouts that others refer to by name. Each has one branch.
type Parts map[string][]Shape

// ParseParts reads rows of "NAME LAYOUT". A part may refer to any other, and to itself.
func ParseParts(rows []string) (Parts, error) {
	parts := Parts{}
	for _, row := range rows {
		name, _, _ := strings.Cut(row, " ")
		parts[name] = make([]Shape, 1)
	}
	for _, row := range rows {
		name, s, err := parts.Parse(row)
		if err != nil {
			return nil, err
		}
		parts[name][0] = s
	}
	return parts, nil
}

// Parse reads a row of "NAME LAYOUT".
func (parts Parts) Parse(row string) (name string, s Shape, err error) {
	name, layout, _ := strings.Cut(row, " ")
	words := append(strings.Fields(strings.NewReplacer("(", "( ", ")", " ) ", "|", " | ").Replace(layout)), ")")
	branches, rest, err := parts.branches(words)
	if err != nil {
		return "", nil, fmt.Errorf("layout of %s: %w", name, err)
	}
	if len(rest) > 0 || len(branches) > 1 {
		return "", nil, fmt.Errorf("layout of %s: a ) or | outside brackets", name)
	}
	return name, branches[0], nil
}

// branches reads up to a closing bracket, and returns the words after it.
func (parts Parts) branches(words []string) (all []Shape, rest []string, err error) {
	var s Shape
	for len(words) > 0 {
		word := words[0]
		words = words[1:]
		if word == "|" || word == ")" {
			if all, s = append(all, s), nil; word == ")" {
				return all, words, nil
			}
			continue
		}
		step, err := parts.step(word)
		if err == nil && strings.HasSuffix(word, "(") {
			step.Branches, words, err = parts.branches(words)
		}
		if err != nil {
			return nil, nil, err
		}
		if word == "option(" {
			step.Branches = []Shape{nil, step.Branches[0]}
		}
		s = append(s, step)
	}
	return nil, nil, fmt.Errorf("no ) after %d branches", len(all))
}

func (parts Parts) step(word string) (Step, error) {
	if op, ok := ops[word]; ok {
		return Step{Op: op}, nil
	}
	if part, ok := parts[word]; ok {
		return Step{Op: Part, Branches: part}, nil
	}
	size, err := strconv.ParseUint(word, 10, 8)
	if err != nil {
		return Step{}, fmt.Errorf("unknown word %q", word)
	}
	return Step{Op: Bytes, Size: int(size)}, nil
}
