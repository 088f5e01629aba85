// Package protocol holds what differs between Minecraft versions: ids, names
// and the layout of packets. It also follows a connection through its phases.
//
// Packets have minecraft-data's names. Names of things in the game have no
// "minecraft:" prefix.
package protocol

//go:generate go run ./gen -peers ../../../internal/dev/interop/peers -o generated

import (
	"slices"
	"sync"

	"ticktap/replay/record"
)

// Phase is a stage of a connection. Each has its own packet ids.
type Phase uint8

// The phases, in the order in which a connection first meets them.
const (
	Handshake Phase = iota
	Status
	Login
	Configuration
	Play

	phases = iota
)

// String returns the phase's name in lower case.
func (p Phase) String() string {
	return [phases]string{"handshake", "status", "login", "configuration", "play"}[p]
}

// Version is one protocol. Values are shared and must not be changed.
type Version struct {
	Number int
	// Name is the first release that spoke the protocol, and Releases are all that did.
	Name     string
	Releases []string
	Layout   Layout

	file   tableFile
	loaded sync.Once
	tables
}

// Lookup returns the version with a protocol number.
func Lookup(number int) (*Version, bool) {
	v := find(number)
	if v == nil {
		return nil, false
	}
	v.loaded.Do(v.load)
	return v, true
}

// Named returns the version that a release such as "1.21.1" speaks.
func Named(release string) (*Version, bool) {
	for _, v := range versions() {
		if slices.Contains(v.Releases, release) {
			return Lookup(v.Number)
		}
	}
	return nil, false
}

// Numbers lists the known protocols, oldest first.
func Numbers() []int {
	var numbers []int
	for _, v := range versions() {
		numbers = append(numbers, v.Number)
	}
	return numbers
}

// Newest returns the latest known version.
func Newest() *Version {
	all := versions()
	v, _ := Lookup(all[len(all)-1].Number)
	return v
}

// find returns a version whose tables may not be loaded yet, or nil.
func find(number int) *Version {
	for _, v := range versions() {
		if v.Number == number {
			return v
		}
	}
	return nil
}

// PacketNames lists a phase's packets by id. A nil version knows the phases up
// to login, whose ids have never changed. The result must not be modified.
func (v *Version) PacketNames(phase Phase, dir record.Dir) []string {
	if v == nil {
		if phase > Login {
			return nil
		}
		v = Newest()
	}
	return v.packets[phase][dir]
}

// PacketName returns the name of a packet, or "" if there is none with the id.
func (v *Version) PacketName(phase Phase, dir record.Dir, id int32) string {
	return at(v.PacketNames(phase, dir), id)
}

// PacketID returns the id of a packet, if the version has it.
func (v *Version) PacketID(phase Phase, dir record.Dir, name string) (int32, bool) {
	return index(v.PacketNames(phase, dir), name)
}

// at returns list[id], or the zero value for an id from outside the list.
func at[T any](list []T, id int32) (value T) {
	if id >= 0 && int(id) < len(list) {
		value = list[id]
	}
	return value
}

func index[T comparable](list []T, value T) (int32, bool) {
	i := slices.Index(list, value)
	return int32(i), i >= 0
}

// Releases lists the names that [Named] knows.
func Releases() (names []string) {
	for _, v := range versions() {
		names = append(names, v.Releases...)
	}
	return names
}
