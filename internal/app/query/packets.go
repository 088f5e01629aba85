package query

import (
	"fmt"
	"slices"
	"strings"

	"ticktap/internal/app/kind"
	"ticktap/internal/helper/hint"
	"ticktap/replay"
)

// SuitsPackets fails if the condition names a packet that the game of c doesn't have. Either may be nil.
//
// A game that makes up its own names may yet send any. There, only a near miss of a name
// in the recording is wrong, and only if whole has all its connections, played to the end.
func SuitsPackets(f *Filter[Subject], c *replay.Connection, whole []*replay.Connection) error {
	if f == nil || c == nil {
		return nil
	}
	packets := kind.Of(c.Opening.Game).Packets
	for _, compared := range f.compared {
		// A packet that no table has is named by its id.
		if compared.field != "name" || packets.Names == nil || strings.HasPrefix(compared.text, "0x") {
			continue
		}
		names := slices.Concat(packets.Names(), namesSeen(whole))
		if slices.Contains(names, compared.text) {
			continue
		}
		advice := hint.DidYouMean(compared.text, names)
		if nearMiss := advice != "" && whole != nil; nearMiss || !packets.Open {
			return hint.With(fmt.Errorf("%q, %w", f, compared.never()), advice+"'ticktap events' shows each packet's name")
		}
	}
	return nil
}

func namesSeen(conns []*replay.Connection) (names []string) {
	for _, c := range conns {
		for _, cost := range c.Ledger.PacketCosts(0) {
			names = append(names, cost.Name)
		}
	}
	return names
}
