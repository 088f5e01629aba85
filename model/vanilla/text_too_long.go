package vanilla

import (
	"fmt"
	"unicode/utf8"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/model/vanilla/internal/client"
)

const (
	// maxTextLength is the most characters of JSON that get through ViaVersion.
	maxTextLength = 32_000
	// textHeader is the bytes before a long text, in JSON and NBT alike.
	textHeader = 3
)

// textTooLong finds a display's text that a proxy would refuse.
type textTooLong struct{}

func (r *textTooLong) clone() detector { return r }

func (*textTooLong) onMetadata(w *env, p *event.Packet, e *client.Entity, m *event.Metadata) {
	length := m.ContentSize - textHeader
	if e.Display == nil || !m.Set.Has(event.FieldContent) || length <= maxTextLength {
		return
	}
	// Only the start of the words is kept. Taking all the bytes to be like those errs on the short side.
	if m.Content != "" {
		length = length * utf8.RuneCountInString(m.Content) / len(m.Content)
	}
	if length <= maxTextLength {
		return
	}
	f := w.raiseAt(e, mainVariant, model.Sighting{Rule: rule.TextTooLong, At: p.At, Size: float64(length), Packets: [3]int{p.Number}})
	if f != nil {
		f.Message = fmt.Sprintf("%s gets a text of about %d characters with its formatting; the limit is %d", e.Title(), length, maxTextLength)
		f.Numbers = []model.Figure{{Name: "characters", Value: float64(length)}, {Name: "limit", Value: maxTextLength}}
	}
}
