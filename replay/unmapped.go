package replay

import (
	"strings"
	"time"

	"ticktap/decode"
	"ticktap/decode/game"
	"ticktap/decode/value"
	"ticktap/internal/app/kind"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/replay/record"
)

// shownShapes is how many kinds of message a finding lists. 'ticktap map' has them all.
const shownShapes = 4

func describeShapes(shapes []string) string {
	if len(shapes) == 0 {
		return "no message is JSON or MessagePack"
	}
	return "nothing looks like movement in " + strings.Join(shapes[:min(len(shapes), shownShapes)], "; ")
}

// unmapped raises its finding once, for a connection that has had messages but never an entity.
func (c *Connection) unmapped(at time.Duration, shapes string) {
	if !kind.Of(c.Opening.Game).Mapped || c.isVixen() {
		return
	}
	if c.Opening.External {
		shapes = c.options.decoderFault
	} else if c.hadEntities() {
		return
	}
	if shapes == "" || c.Ledger.Counters.Packets == 0 || c.Ledger.Amend(rule.Unmapped, "") != nil {
		return
	}
	if f := c.Ledger.Raise(model.Sighting{Rule: rule.Unmapped, At: at}); f != nil {
		f.Message = shapes
	}
}

// unplaced raises the same finding for a native stream that never gave a position.
func (c *Connection) unplaced(at time.Duration) {
	d, ok := decode.As[*game.Decoder](c.decoder)
	if !ok || d.Unplaced() == "" || c.Ledger.Amend(rule.Unmapped, "") != nil {
		return
	}
	if f := c.Ledger.Raise(model.Sighting{Rule: rule.Unmapped, At: at}); f != nil {
		f.Message = d.Unplaced()
		f.Fix = `Send snapshots such as {"tick":1,"entities":[{"id":1,"pos":[2,3]}]}, or write a mapping for --map.`
	}
}

func (c *Connection) hadEntities() bool {
	return c.World.Status().Entities > 0 || len(c.Ledger.EntityCosts(nil)) > 0
}

// answers sums up an external decoder's work on all connections, for some of them may carry only chat.
type answers struct {
	// asked is true once it has had a message, and placed once it has given a position.
	asked, written, placed bool
	doc                    value.Doc
}

func (a *answers) take(r *record.Record) {
	if a.written = true; a.placed {
		return
	}
	root, _ := a.doc.ParseJSON(r.Data) // the analysis counts what doesn't parse
	a.placed = root.Get("correction").Given()
	for _, e := range root.Get("entities").Members() {
		a.placed = a.placed || e.Get("id").Given() && e.Get("pos").Given()
	}
}

// DecoderFault says why an external decoder has been of no use so far, or is empty.
func (s *Surveyor) DecoderFault() string {
	const want = `; it should write lines such as {"t":0,"entities":[{"id":1,"pos":[2,3]}]}`
	switch a := &s.answers; {
	case !a.asked || a.placed:
		return ""
	case a.written:
		return "no line from the decoder places an entity" + want
	}
	return "the decoder has written nothing" + want
}
