package main

// This file turns minecraft-data's types of item components into layouts.

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// mistakes replace a component, a type or a "TYPE.FIELD" where minecraft-data differs from the game.
// A value is unknown from the first byte that is in doubt.
var mistakes = []struct {
	first, last    int
	layout, places string
}{
	// Items got their lists in 1.21.4, and potions their names in 1.21.2.
	{768, 768, "varint", "custom_model_data"},
	{766, 767, "", "potion_contents.customName"},
	// What is left after eating is absent in 1.20.5 and optional in 1.21, and an effect is more than an id.
	{766, 766, "", "food.usingConvertsTo"},
	{767, 767, "option(unknown)", "food.usingConvertsTo"},
	{766, 767, "list(unknown)", "food.effects"},
	// These come after a bool.
	{766, math.MaxInt, "option(unknown)", "ItemWrittenBookPage.filteredContent ItemBlockPredicate.nbt"},
	{766, math.MaxInt, "unknown", "ItemBlockProperty.minValue ItemBlockProperty.maxValue"},
	// These lists hold more than is said.
	{770, math.MaxInt, "list(unknown)", "DataComponentMatchers.partialMatchers"},
	{773, math.MaxInt, "list(unknown)", "bees.bees"},
	// Definitions that stand in place of a registry's id.
	{766, 767, "unknown", "InstrumentData"},
	{766, 768, "unknown", "ArmorTrimMaterial"},
	{768, 768, "holder(unknown)", "BannerPatternLayer.pattern"},
	{770, math.MaxInt, "unknown", "EntityMetadataPaintingVariant"},
	// 26.1 changed how these refer to registries.
	{775, math.MaxInt, "option(unknown)", "blocks_attacks.bypassedBy"},
	{775, math.MaxInt, "unknown", "damage_type damage_resistant instrument provides_trim_material jukebox_playable " +
		"provides_banner_patterns chicken/variant chicken/sound_variant zombie_nautilus/variant"},
}

// basicLayouts are those of the types that aren't spelled out.
var basicLayouts = map[string]string{
	"void": "", "bool": "1", "i32": "4", "f32": "4", "f64": "8", "position": "8", "UUID": "16",
	"varint": "varint", "string": "string", "anonymousNbt": "nbt", "anonOptionalNbt": "nbt", "IDSet": "ids",
	"Slot": "stack", "ItemStackTemplate": "varint varint patch", "SlotComponent": "component",
}

// protoType is a type in ProtoDef's JSON: a name, or a kind with its arguments.
type protoType struct {
	name, kind string
	// members are a container's, and inner is an option's value.
	members []member
	inner   *protoType
	args    struct {
		Type, Default        *protoType
		Otherwise            *member
		CountType, CompareTo string
		Mappings             map[string]string
		Fields               map[string]*protoType
	}
}

type member struct {
	Name string
	Type *protoType
}

func (t *protoType) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &t.name)
	}
	var args json.RawMessage
	if err := json.Unmarshal(data, &[]any{&t.kind, &args}); err != nil {
		return err
	}
	switch t.kind {
	case "container":
		return json.Unmarshal(args, &t.members)
	case "option":
		return json.Unmarshal(args, &t.inner)
	}
	return json.Unmarshal(args, &t.args)
}

// layouts writes those of one protocol.
type layouts struct {
	types map[string]json.RawMessage
	// mended are the protocol's mistakes by place, and unused those not met yet.
	mended, unused map[string]string
	parts          map[string]string
	err            error
}

// componentTables returns nothing for a protocol without components.
func componentTables(number int, spec map[string]json.RawMessage) ([]table, error) {
	l := layouts{mended: map[string]string{}, parts: map[string]string{}}
	if err := json.Unmarshal(spec["types"], &l.types); err != nil || l.types["SlotComponent"] == nil {
		return nil, err
	}
	for _, m := range mistakes {
		for place := range strings.FieldsSeq(m.places) {
			if m.first <= number && number <= m.last {
				l.mended[place] = m.layout
			}
		}
	}
	l.unused = maps.Clone(l.mended)
	names, err := mappings(l.types["SlotComponentType"])
	component := l.named("SlotComponent")
	if err != nil || len(component.members) != 2 {
		return nil, errors.Join(err, l.err, errors.New("can't read the list of components"))
	}
	var rows, parts []string
	for _, name := range names {
		rows = append(rows, words(name, l.at(name, name, component.members[1].Type.args.Fields[name])))
	}
	for _, name := range slices.Sorted(maps.Keys(l.parts)) {
		parts = append(parts, words(name, l.parts[name]))
	}
	if len(l.unused) > 0 {
		l.fail("minecraft-data no longer has %v", slices.Sorted(maps.Keys(l.unused)))
	}
	return []table{{"components", "%d", rows}, {"component parts", "%d", parts}}, l.err
}

func (l *layouts) fail(format string, args ...any) string {
	l.err = errors.Join(l.err, fmt.Errorf(format, args...))
	return ""
}

func (l *layouts) named(name string) *protoType {
	var t protoType
	if err := json.Unmarshal(l.types[name], &t); err != nil {
		l.fail("type %q: %w", name, err)
	}
	return &t
}

// words joins layouts, and adds up sizes that are next to each other.
func words(all ...string) string {
	var out []string
	size := 0
	for _, layout := range append(all, "end") {
		if n, err := strconv.Atoi(layout); err == nil || layout == "" {
			size += n
			continue
		}
		if size > 0 {
			out = append(out, strconv.Itoa(size))
		}
		out, size = append(out, layout), 0
	}
	return strings.Join(out[:len(out)-1], " ")
}

// at returns the layout of a place, which is or lies in the component or type called owner.
func (l *layouts) at(owner, place string, t *protoType) string {
	if layout, ok := l.mended[place]; ok {
		delete(l.unused, place)
		return layout
	}
	return l.of(owner, t)
}

func (l *layouts) of(owner string, t *protoType) string {
	switch {
	case t == nil:
		return l.fail("%s lacks a type", owner)
	case t.name != "":
		return l.part(t.name)
	case t.kind == "container":
		return l.container(owner, t.members)
	case t.kind == "option":
		return "option(" + l.of(owner, t.inner) + ")"
	case t.kind == "array" && t.args.CountType == "varint":
		return "list(" + l.of(owner, t.args.Type) + ")"
	case t.kind == "mapper":
		return l.of(owner, t.args.Type)
	case t.kind == "registryEntryHolder":
		return "holder(" + l.of(owner, t.args.Otherwise.Type) + ")"
	case t.kind == "registryEntryHolderSet":
		return "ids"
	}
	return l.fail("%s has a %s that layouts can't express", owner, t.kind)
}

func (l *layouts) part(name string) string {
	if layout, ok := basicLayouts[name]; ok {
		return layout
	}
	if _, seen := l.parts[name]; !seen {
		l.parts[name] = "" // it may refer to itself
		l.parts[name] = l.at(name, name, l.named(name))
	}
	return name
}

func (l *layouts) container(owner string, members []member) string {
	var all []string
	for i, m := range members {
		if i > 0 && m.Type.kind == "switch" && m.Type.args.CompareTo == members[i-1].Name {
			all[i-1] = l.branches(owner, members[i-1].Type, m.Type)
			all = append(all, "")
		} else {
			all = append(all, l.at(owner, owner+"."+m.Name, m.Type))
		}
	}
	return words(all...)
}

// branches returns the layout of a bool or a mapper, and of the switch that follows it.
func (l *layouts) branches(owner string, chooser, choice *protoType) string {
	names := map[string]string{"0": "false", "1": "true"}
	if chooser.name != "bool" {
		names = chooser.args.Mappings
	}
	all := make([]string, len(names))
	for i := range all {
		name, ok := names[strconv.Itoa(i)]
		if !ok {
			return l.fail("%s has a hole among its branches", owner)
		}
		if t := cmp.Or(choice.args.Fields[name], choice.args.Default); t != nil {
			all[i] = l.of(owner, t)
		}
	}
	return "switch(" + strings.Join(all, "|") + ")"
}
