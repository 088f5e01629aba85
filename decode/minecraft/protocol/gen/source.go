package main

// This file turns minecraft-data's JSON into rows.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// table is a list of rows, by id.
type table struct {
	name, idFormat string
	rows           []string
}

// packetRenames gives the newest name to packets that minecraft-data renamed on the way.
var packetRenames = map[string]string{
	"steer_vehicle":             "player_input",
	"resource_pack_send":        "add_resource_pack",
	"debug_sample_subscription": "debug_subscription_request",
}

// sharedKeys and fieldKeys map minecraft-data's metadata keys to our fields:
// those of every entity, and those of the types named, or of any for "".
var (
	sharedKeys = map[string]string{"shared_flags": "flags", "custom_name": "custom_name", "pose": "pose"}
	fieldKeys  = map[string]map[string]string{
		"":              {"baby": "baby"},
		"armor_stand":   standKeys,
		"interaction":   {"ticks_frozen": "ticks_frozen", "width": "width", "height": "height", "response": "response"},
		"item":          {"item": "stack"},
		"block_display": displayKeys,
		"item_display":  displayKeys,
		"text_display":  displayKeys,
	}
	standKeys = map[string]string{
		"ticks_frozen": "ticks_frozen", "living_entity_flags": "living_entity_flags", "health": "health",
		"effect_color": "effect_color", "effect_particles": "effect_particles", "effect_ambience": "effect_ambience",
		"arrow_count": "arrow_count", "stinger_count": "stinger_count", "sleeping_pos": "sleeping_pos",

		"client_flags": "armor_stand_flags", "head_pose": "head_pose", "body_pose": "body_pose",
		"left_arm_pose": "left_arm_pose", "right_arm_pose": "right_arm_pose",
		"left_leg_pose": "left_leg_pose", "right_leg_pose": "right_leg_pose",
	}
	displayKeys = map[string]string{
		"interpolation_start_delta_ticks":                "start_interpolation",
		"transformation_interpolation_start_delta_ticks": "start_interpolation",
		"interpolation_duration":                         "interpolation_duration",
		"transformation_interpolation_duration":          "interpolation_duration",
		"pos_rot_interpolation_duration":                 "teleport_duration",

		"translation": "translation", "scale": "scale",
		"left_rotation": "left_rotation", "right_rotation": "right_rotation",
		"billboard_render_constraints": "billboard", "brightness_override": "brightness",
		"view_range": "view_range", "shadow_radius": "shadow_radius", "shadow_strength": "shadow_strength",
		"width": "width", "height": "height", "glow_color_override": "glow_color_override",

		"block_state": "block_state", "item_stack": "item", "item_display": "item_display",
		"text": "text", "line_width": "line_width", "background_color": "background",
		"text_opacity": "text_opacity", "style_flags": "style_flags",
	}
)

// entry is an entity, item or block.
type entry struct {
	ID                                   int
	Name, Type                           string
	Width, Height                        float64
	MetadataKeys                         []string
	MinStateID, MaxStateID, DefaultState int
}

func readJSON[T any](path string, into *T) error {
	data, err := os.ReadFile(filepath.Clean(path))
	if err != nil {
		return err
	}
	if err := json.Unmarshal(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// source is what minecraft-data has on one protocol.
type source struct {
	packets, components     []table
	serializers             []string
	entities, items, blocks []entry
}

// standIns names the release whose packets and entities a protocol shares, where minecraft-data lacks its own.
var standIns = map[int]string{485: "1.14.1"}

func readSource(root string, number int, names []string) (s source, err error) {
	if name := standIns[number]; name != "" {
		names = []string{name}
	}
	var paths struct{ PC map[string]map[string]string }
	if err := readJSON(filepath.Join(root, "dataPaths.json"), &paths); err != nil {
		return s, err
	}
	i := slices.IndexFunc(names, func(name string) bool { return paths.PC[name] != nil })
	if i < 0 {
		return s, fmt.Errorf("minecraft-data has none of %v", names)
	}
	file := func(kind string) string { return filepath.Join(root, paths.PC[names[i]][kind], kind+".json") }

	var version struct{ Version int }
	var spec map[string]json.RawMessage
	err = errors.Join(readJSON(file("version"), &version), readJSON(file("protocol"), &spec),
		readJSON(file("entities"), &s.entities), readJSON(file("items"), &s.items), readJSON(file("blocks"), &s.blocks))
	if err != nil {
		return s, err
	}
	if version.Version != number && standIns[number] == "" {
		return s, fmt.Errorf("minecraft-data says that %s is protocol %d", names[i], version.Version)
	}
	if s.packets, err = packetTables(spec); err == nil && number >= reference {
		s.serializers, err = serializers(spec)
	}
	if err == nil {
		s.components, err = componentTables(number, spec)
	}
	return s, err
}

func readTables(root string, number int, names []string, ref source) ([]table, error) {
	s, err := readSource(root, number, names)
	if err != nil {
		return nil, err
	}
	if number < reference {
		return append(s.packets, older(number, s, ref)...), nil
	}
	for _, list := range [][]entry{s.entities, s.items, s.blocks} {
		for id, e := range list {
			if e.ID != id {
				return nil, fmt.Errorf("%s has id %d but is at %d", e.Name, e.ID, id)
			}
		}
	}
	return append(slices.Concat(s.packets, s.components),
		table{"serializers", "%d", s.serializers},
		table{"shared fields", "%d", fields(s.entities[0], sharedKeys)},
		table{"entities", "%d", rows(s.entities, entityRow)},
		table{"items", "%d", rows(s.items, func(e entry) string { return e.Name })},
		table{"blocks", "%d", rows(s.blocks, blockRow)},
	), nil
}

func rows(entries []entry, row func(entry) string) []string {
	var all []string
	for _, e := range entries {
		all = append(all, row(e))
	}
	return all
}

func fields(e entry, keys map[string]string) []string {
	var words []string
	for index, key := range e.MetadataKeys {
		if name := keys[key]; name != "" {
			words = append(words, fmt.Sprintf("%s=%d", name, index))
		}
	}
	return words
}

func entityRow(e entry) string {
	row := fmt.Sprintf("%s %g %g", e.Name, e.Width, e.Height)
	if slices.Contains(e.MetadataKeys, "health") || e.Name == "armor_stand" {
		row += " living"
	}
	for _, word := range append(fields(e, fieldKeys[""]), fields(e, fieldKeys[e.Name])...) {
		row += " " + word
	}
	return row
}

func blockRow(e entry) string {
	if e.MinStateID == e.MaxStateID {
		return e.Name
	}
	return fmt.Sprintf("%s %d %d", e.Name, e.MaxStateID-e.MinStateID+1, e.DefaultState-e.MinStateID)
}

func packetTables(spec map[string]json.RawMessage) ([]table, error) {
	var tables []table
	for _, phase := range [][2]string{
		{"handshaking", "handshake"}, {"status", "status"}, {"login", "login"},
		{"configuration", "configuration"}, {"play", "play"},
	} {
		if spec[phase[0]] == nil {
			continue
		}
		var sides map[string]struct{ Types map[string]json.RawMessage }
		if err := json.Unmarshal(spec[phase[0]], &sides); err != nil {
			return nil, err
		}
		for _, dir := range [][2]string{{"toClient", "s2c"}, {"toServer", "c2s"}} {
			names, err := mappings(sides[dir[0]].Types["packet"])
			if err != nil {
				return nil, fmt.Errorf("%s %s: %w", phase[0], dir[0], err)
			}
			for id, name := range names {
				names[id] = cmp.Or(packetRenames[name], name)
			}
			tables = append(tables, table{phase[1] + " " + dir[1], "0x%02x", names})
		}
	}
	return tables, nil
}

func serializers(spec map[string]json.RawMessage) ([]string, error) {
	var types map[string]json.RawMessage
	if err := json.Unmarshal(spec["types"], &types); err != nil {
		return nil, err
	}
	definition := types["entityMetadataEntry"]
	if definition == nil {
		definition = types["entityMetadata"]
	}
	return mappings(definition)
}

// mappings lists, by id, the names of the first mapper in a type's definition.
func mappings(definition json.RawMessage) ([]string, error) {
	_, rest, found := bytes.Cut(definition, []byte(`"mappings":`))
	if !found {
		return nil, errors.New("a type has no mapper")
	}
	var byID map[string]string
	if err := json.NewDecoder(bytes.NewReader(rest)).Decode(&byID); err != nil {
		return nil, err
	}
	delete(byID, "0xfe") // the legacy ping, which isn't a framed packet
	names := make([]string, len(byID))
	for key, name := range byID {
		id, err := strconv.ParseUint(key, 0, 16)
		if err != nil || int(id) >= len(names) {
			return nil, fmt.Errorf("id %s of %s leaves a hole", key, name)
		}
		names[id] = name
	}
	return names, nil
}
