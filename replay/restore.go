package replay

import (
	"fmt"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// stray is a connection whose opening was in a damaged chunk.
type stray struct {
	conn, messages int
	from, to       time.Duration
	// text is true if any message is, and packed counts those that start like a JSON or MessagePack document.
	text, external bool
	packed         int
}

func (s *stray) take(r *record.Record) {
	s.external = s.external || r.Kind == record.Derived
	if !r.IsMessage() || len(r.Data) == 0 {
		return
	}
	s.messages, s.to, s.text = s.messages+1, r.Time, s.text || r.Kind == record.Text
	if startsDocument(r.Data[0]) {
		s.packed++
	}
}

// startsDocument reports whether b begins a map or a list, in JSON or MessagePack.
func startsDocument(b byte) bool {
	isJSON := b == '{' || b == '['
	shortPacked, longPacked := b >= 0x80 && b <= 0x9f, b >= 0xdc && b <= 0xdf
	return isJSON || shortPacked || longPacked
}

func (s *stray) looksLikeWebSocket() bool { return s.text || s.external || s.packed == s.messages }

// findStrays also returns the kind of game, if an opening that is left tells it.
func findStrays(log *ttap.Log) (strays []*stray, game record.Game, err error) {
	seen := map[int]*stray{0: nil}
	err = log.Each(func(r *record.Record) error {
		s, known := seen[r.Conn]
		switch {
		case !known && r.Kind == record.Open:
			o, _ := record.Unmarshal[record.Opening](r.Data) // playing it will tell of an error
			seen[r.Conn], game = nil, o.Game
		case !known && len(strays) < maxConnections:
			s = &stray{conn: r.Conn, from: r.Time}
			seen[r.Conn], strays = s, append(strays, s)
		}
		if s != nil {
			s.take(r)
		}
		return nil
	})
	return strays, game, err
}

// restoreOpenings gives an opening to each connection that damage took one from,
// where it can be read without the real one. The warnings say what became of each.
func restoreOpenings(log *ttap.Log, as *protocol.Version) (warnings []string, err error) {
	if !log.Damaged() {
		return nil, nil
	}
	strays, game, err := findStrays(log)
	for _, s := range strays {
		o, outcome := record.Opening{Source: record.Proxy}, ""
		switch {
		case s.messages == 0:
			continue
		case game == record.WebSocket || game == "" && s.looksLikeWebSocket():
			o.Game, o.External = record.WebSocket, s.external
			outcome = "is read without its address and whatever the game said first"
		case as != nil && (game == record.Minecraft || game == ""):
			o.Game, o.Protocol, o.MidConnection = record.Minecraft, as.Number, true
			outcome = "is read as Minecraft " + as.Name + " in mid-play, without the entities spawned until then"
		default:
			outcome = fmt.Sprintf("is left out, with its %s up to %s; if it is Minecraft, name its release with --as-version to read them", prose.Count(s.messages, "message"), timecode.Format(s.to))
		}
		if o.Game != "" {
			log.Restore(record.Record{Time: s.from, Conn: s.conn, Kind: record.Open, Data: record.Marshal(o)})
		}
		warnings = append(warnings, fmt.Sprintf("connection %d lost its start, so from %s it %s", s.conn, timecode.Format(s.from), outcome))
	}
	return warnings, err
}
