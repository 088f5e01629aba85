package vixen

import (
	"cmp"
	"encoding/binary"
	"hash/fnv"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"

	"ticktap/model/event"
)

// lane is one field of a component on the wire. A numeric one may be sent as a difference.
type lane struct {
	width   uint8
	numeric bool
}

// role is what a component means to ticktap.
type role uint8

const (
	transform role = iota
	parent
	rigidBody
	spawn
	// foreign is any other type. Its records are only stepped over.
	foreign
)

const (
	transformName = "Vixen.Net.Motion.NetworkTransform"
	parentName    = "Vixen.Net.Motion.NetworkParent"
	rigidBodyName = "Vixen.Net.Physics.NetworkRigidBody"
	spawnName     = "Vixen.Net.Replication.NetworkSpawn"
	// lowestPriority is the rigid body's. Records come in order of priority, so those under it follow all that is read.
	lowestPriority = 15
	// maxLanes is the most that one of the engine's types has.
	maxLanes = 8
	// axisLetters name what a transform may send: three axes and the rotation.
	axisLetters = "XYZR"
)

// component is one replicated type.
type component struct {
	name  string
	hash  uint32
	role  role
	lanes []lane
	// parts are those that a transform sends.
	parts event.Parts
	// last is true for a type without lanes which comes after all the engine's types.
	last bool
}

// named returns the engine's type of that name, or a foreign one with no lanes.
func named(name string) component {
	c := component{name: name, hash: hashName(name), role: foreign}
	switch name {
	case transformName:
		c.sendAxes(axisLetters)
	case parentName:
		c.role, c.lanes = parent, []lane{{32, false}}
	case rigidBodyName:
		c.role, c.lanes = rigidBody, append(slices.Repeat([]lane{{12, true}}, 6), lane{1, false})
	case spawnName:
		c.role, c.lanes = spawn, slices.Repeat([]lane{{32, false}}, 3)
	default:
		if axes, ok := strings.CutPrefix(name, transformName+"["); ok {
			c.sendAxes(axes)
		}
	}
	return c
}

func (c *component) sendAxes(letters string) {
	c.role, c.parts = transform, event.PartTeleport
	for axis, letter := range "XYZ" {
		if strings.ContainsRune(letters, letter) {
			c.parts, c.lanes = c.parts|event.PartX<<axis, append(c.lanes, lane{16, true})
		}
	}
	if strings.Contains(letters, "R") {
		c.parts, c.lanes = c.parts|event.PartRot, append(c.lanes, lane{2, false}, lane{10, true}, lane{10, true}, lane{10, true})
	}
	c.lanes = append(c.lanes, lane{8, true})
}

// hashName is 32-bit FNV-1a over UTF-16 units, which hash/fnv can't do. The engine never uses 0.
func hashName(name string) uint32 {
	const basis, prime = 2166136261, 16777619
	hash := uint32(basis)
	for _, unit := range utf16.Encode([]rune(name)) {
		hash = (hash ^ uint32(unit)) * prime
	}
	return max(hash, 1)
}

// registry is a game's types in order of hash. A record names its type by its place here. It never changes.
type registry struct {
	types    []component
	manifest uint32
}

func newRegistry(types []component) *registry {
	slices.SortFunc(types, func(a, b component) int { return cmp.Compare(a.hash, b.hash) })
	manifest := fnv.New32a()
	for _, c := range types {
		manifest.Write(binary.LittleEndian.AppendUint32(nil, c.hash))
	}
	return &registry{types, manifest.Sum32()}
}

// engineRegistries returns those of the games that have this transform, and else only the engine's types.
func engineRegistries(transformType string) (all []*registry) {
	others := []string{parentName, rigidBodyName, spawnName}
	for subset := range 1 << len(others) {
		types := []component{named(transformType)}
		for i, name := range others {
			if subset>>i&1 == 1 {
				types = append(types, named(name))
			}
		}
		all = append(all, newRegistry(types))
	}
	return all
}

// usualRegistries are tried when nothing says what a game has.
var usualRegistries = sync.OnceValue(func() []*registry { return engineRegistries(transformName) })

// byManifest also has the games whose transform leaves out some axes.
var byManifest = sync.OnceValue(func() map[uint32]*registry {
	all, known := slices.Clone(usualRegistries()), map[uint32]*registry{}
	for subset := range 1 << len(axisLetters) {
		letters := ""
		for i, letter := range axisLetters {
			if subset>>i&1 == 1 {
				letters += string(letter)
			}
		}
		all = append(all, engineRegistries(transformName+"["+letters+"]")...)
	}
	for _, r := range all {
		known[r.manifest] = r
	}
	return known
})
