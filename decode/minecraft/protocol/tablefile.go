package protocol

// This file reads the table files. They are part of the binary and the tests
// load them all, so a mistake in one is a bug and panics.
//
// A file is named for its protocol number, and lists how its tables differ from another's:
//
//	releases 26.3
//	base 776
//
//	[play c2s]
//	-arm_animation
//	+0x2e punch
//
//	[entities]
//	+33 cushion 1 0.25
//
// A row's id is its place in its table. A line that starts with # is a comment.
// Edits apply from top to bottom:
//
//	+ID ROW     inserts a row, and the ids after it rise by one
//	-NAME       removes a row, and the ids after it fall by one
//	keep COUNT  drops all but the first rows
//
// The tables, and what a row of each holds:
//
//	[PHASE s2c], [PHASE c2s]
//		A packet's name in minecraft-data. The phases are handshake, status, login,
//		configuration and play.
//	[serializers]
//		A metadata type's name. One that ends in _variant or _state is skipped as a VarInt.
//	[shared fields]
//		FIELD=INDEX, for metadata that every entity has. metadata.go lists the fields.
//	[entities]
//		Name, width and height, then "living" if it is, then its own FIELD=INDEX pairs.
//	[items]
//		A name.
//	[components], [component parts]
//		A name and a layout, in the words of package shape. Other layouts use a part by its name.
//	[blocks]
//		A name and, if it has several states, their number and which is the default, from 0.

import (
	"embed"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ticktap/decode/minecraft/internal/shape"
	"ticktap/model/event"
	"ticktap/replay/record"
)

//go:embed generated/*.txt overlay/*.txt
var tableFiles embed.FS

// tableFile is a version's tables, as edits to those of its base.
type tableFile struct {
	path string
	// base is 0 when the edits start from empty tables.
	base  int
	edits string
}

// tables are a version's lists, each by id.
type tables struct {
	packets      [phases][2][]string
	entities     []*entity
	sharedFields []Field
	serializers  []Serializer
	items        []string
	components   []component
	blocks       []block
	// leaves is the id of the packet that ends configuration or play, or -1.
	leaves [phases][2]int32
}

// versions lists all versions, oldest first, having read only their files' headers.
var versions = sync.OnceValue(func() []*Version {
	var all []*Version
	for _, name := range must(fs.Glob(tableFiles, "*/*.txt")) {
		header, edits, _ := strings.Cut(string(must(tableFiles.ReadFile(name))), "\n[")
		number := must(strconv.Atoi(strings.TrimSuffix(path.Base(name), ".txt")))
		v := &Version{Number: number, Layout: layoutOf(number), file: tableFile{path: name, edits: "[" + edits}}
		for line := range strings.Lines(header) {
			switch key, value, _ := strings.Cut(strings.TrimSpace(line), " "); key {
			case "releases":
				v.Releases = strings.Fields(value)
				v.Name = v.Releases[0]
			case "base":
				v.file.base = must(strconv.Atoi(value))
			}
		}
		all = append(all, v)
	}
	slices.SortFunc(all, func(a, b *Version) int { return a.Number - b.Number })
	return all
})

func must[T any](value T, err error) T {
	if err != nil {
		panic(fmt.Errorf("minecraft tables: %w", err))
	}
	return value
}

// rows returns the rows of each table, by the table's name.
func (f tableFile) rows() map[string][]string {
	rows := map[string][]string{}
	if f.base != 0 {
		rows = find(f.base).file.rows()
	}
	var table string
	for line := range strings.Lines(f.edits) {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			table = strings.Trim(line, "[]")
			continue
		}
		edited, ok := edit(rows[table], line)
		if !ok {
			panic(fmt.Sprintf("minecraft tables: %s: can't apply %q to [%s]", f.path, line, table))
		}
		rows[table] = edited
	}
	return rows
}

// edit applies one of "-NAME", "+ID ROW" and "keep COUNT".
func edit(rows []string, line string) ([]string, bool) {
	if name, ok := strings.CutPrefix(line, "-"); ok {
		i := slices.IndexFunc(rows, func(row string) bool {
			return strings.HasPrefix(row, name) && (len(row) == len(name) || row[len(name)] == ' ')
		})
		if i < 0 {
			return nil, false
		}
		return slices.Delete(rows, i, i+1), true
	}
	word, rest, _ := strings.Cut(line, " ")
	if word == "keep" {
		n, err := strconv.Atoi(rest)
		if err != nil || n < 0 || n > len(rows) {
			return nil, false
		}
		return rows[:n], true
	}
	id, err := strconv.ParseInt(word, 0, 32)
	if word[0] != '+' || err != nil || int(id) > len(rows) || rest == "" {
		return nil, false
	}
	return slices.Insert(rows, int(id), rest), true
}

func (v *Version) load() {
	rows := v.file.rows()
	for phase := range Phase(phases) {
		for _, dir := range []record.Dir{record.ToClient, record.ToServer} {
			v.packets[phase][dir] = rows[phase.String()+" "+dir.String()]
		}
	}
	v.leaves[Configuration][record.ToClient], _ = v.PacketID(Configuration, record.ToClient, "finish_configuration")
	v.leaves[Configuration][record.ToServer], _ = v.PacketID(Configuration, record.ToServer, "finish_configuration")
	v.leaves[Play][record.ToClient], _ = v.PacketID(Play, record.ToClient, "start_configuration")
	v.leaves[Play][record.ToServer], _ = v.PacketID(Play, record.ToServer, "configuration_acknowledged")

	for _, row := range rows["serializers"] {
		v.serializers = append(v.serializers, Serializer(row))
	}
	for _, row := range rows["shared fields"] {
		v.sharedFields = append(v.sharedFields, parseField(row))
	}
	if !v.Layout.FixedPoint {
		v.sharedFields = append(v.sharedFields, noGravity)
	}
	for _, row := range rows["entities"] {
		v.entities = append(v.entities, parseEntity(row, v.sharedFields))
	}
	v.items = rows["items"]
	parts := must(shape.ParseParts(rows["component parts"]))
	for _, row := range rows["components"] {
		name, layout, err := parts.Parse(row)
		v.components = append(v.components, component{name, must(layout, err)})
	}
	var first int32
	for _, row := range rows["blocks"] {
		b := parseBlock(row, first)
		v.blocks, first = append(v.blocks, b), b.end
	}
}

// parseEntity reads "NAME WIDTH HEIGHT [living] [FIELD=INDEX]...".
func parseEntity(row string, shared []Field) *entity {
	words := strings.Fields(row)
	e := &entity{fields: slices.Clone(shared), EntityType: event.EntityType{
		Name:   words[0],
		Width:  must(strconv.ParseFloat(words[1], 64)),
		Height: must(strconv.ParseFloat(words[2], 64)),
	}}
	e.Modded = strings.HasPrefix(e.Name, "unknown_") // a hole in an old list
	for _, word := range words[3:] {
		if word == "living" {
			e.Living = true
		} else if f := parseField(word); f.Sets == 0 {
			e.unread = append(e.unread, f)
		} else {
			e.fields = append(e.fields, f)
			// Displays and interactions have a width, and armour stands a pose.
			e.complete = e.complete || f.Sets.Has(event.FieldWidth|event.StandPoseFields)
		}
	}
	return e
}

// parseField reads "NAME=INDEX".
func parseField(word string) Field {
	name, index, _ := strings.Cut(word, "=")
	for _, f := range knownFields {
		if f.Name == name {
			f.Index = uint8(must(strconv.ParseUint(index, 10, 8)))
			return f
		}
	}
	panic("minecraft tables: unknown field " + name)
}

// parseBlock reads "NAME [STATES DEFAULT]", where DEFAULT counts from the block's first state.
func parseBlock(row string, first int32) block {
	words := strings.Fields(row)
	if len(words) == 1 {
		return block{name: row, end: first + 1, defaultState: first}
	}
	return block{
		name:         words[0],
		end:          first + int32(must(strconv.Atoi(words[1]))),
		defaultState: first + int32(must(strconv.Atoi(words[2]))),
	}
}
