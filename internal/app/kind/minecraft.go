package kind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ticktap/decode"
	"ticktap/decode/minecraft"
	"ticktap/decode/minecraft/protocol"
	"ticktap/model"
	"ticktap/model/vanilla"
	"ticktap/replay/record"
)

var minecraftKind = Kind{
	Game:  record.Minecraft,
	Games: "Minecraft",
	Start: startMinecraft,
	Title: minecraftTitle,
	Label: func(s model.Status) string {
		return fmt.Sprintf("Minecraft %s (protocol %d)", cmp.Or(s.Version, "of an unknown version"), s.Protocol)
	},
	Flags: []string{"as-version", "set"},

	HasLogin: true,
	HasTPS:   true,
	HasNorth: true,
	Types:    &Types{Has: isMinecraftType, Advice: "Minecraft's types are written as item_display, with no prefix"},
	Packets:  Packets{Names: sync.OnceValue(minecraftPackets)},

	Tuning:    TuneDisplays,
	Redaction: AsMinecraftPackets,
	Serving:   &Serving{Name: "Minecraft", Address: "127.0.0.1:25566"},
	ReplayMod: true,
}

func startMinecraft(s Setup) (decode.Any, model.World) {
	d := minecraft.New(s.Opening)
	if s.AsVersion != nil {
		d.Assume(s.AsVersion)
	}
	return decode.Wrap(d), vanilla.New(s.Ledger, vanilla.Options{
		ReplayMod: s.Opening.Source == record.ReplayMod, MidConnection: s.Opening.MidConnection, TeleportDuration: s.TeleportDuration, WhatIf: s.WhatIf,
	})
}

func minecraftTitle(o record.Opening, s model.Status) string {
	text := fmt.Sprintf("Minecraft %s (protocol %d)", s.Version, s.Protocol)
	if s.Version == "" {
		text = fmt.Sprintf("Minecraft, protocol %d", s.Protocol)
	}
	if s.Player != "" {
		text += ", " + s.Player
	}
	if o.Server != "" {
		text += " on " + o.Server
	}
	return text
}

// isMinecraftType takes the types of any version, so that one check can serve several.
func isMinecraftType(name string) bool {
	for _, number := range slices.Backward(protocol.Numbers()) {
		v, _ := protocol.Lookup(number)
		if _, ok := v.EntityTypeID(name); ok || strings.HasPrefix(name, "unknown") {
			return true
		}
	}
	return false
}

// minecraftPackets lists those of every version, and the decoder's names for what it can't read.
func minecraftPackets() []string {
	names := []string{"malformed", "opaque"}
	for _, number := range protocol.Numbers() {
		v, _ := protocol.Lookup(number)
		for phase := range protocol.Play + 1 {
			names = append(names, slices.Concat(v.PacketNames(phase, record.ToClient), v.PacketNames(phase, record.ToServer))...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
