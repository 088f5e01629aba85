package clip

import (
	"cmp"
	"fmt"
	"math"
	"unicode/utf8"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/mcencode"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// longText is the encoded size past which a label holds only the start of a text, so that the size must stand in.
	longText = 16 << 10
	// jsonWrapping and nbtWrapping are the bytes around a long text with no formatting.
	jsonWrapping, nbtWrapping = 14, 11
	// stackSizes is how many sizes of stack every version can send.
	stackSizes = 64
	// standIn is the protocol for a clip of one too old to encode. The model treats their clients alike.
	standIn = 763
)

// minecraft writes a connection again in its own protocol.
type minecraft struct {
	scene
	// serverOnly is true for ReplayMod's files.
	serverOnly bool

	version *protocol.Version
	encoder *mcencode.Encoder
	// playing is true once the prelude is written, and bundled while a bundle is open.
	playing, bundled bool
	// Each distinct value has a small number.
	styles, stacks, keepAlives map[uint64]int
}

// writtenAs returns the protocol in which a clip of the given one is written.
func writtenAs(number int) int {
	if _, known := protocol.Lookup(number); known && number < mcencode.Oldest {
		return standIn
	}
	return number
}

// versionFor returns the version in which a clip of the connection is written, or nil if there is none.
func versionFor(h *event.Handshake) *protocol.Version {
	if v, known := protocol.Lookup(writtenAs(cmp.Or(h.Assumed, h.Protocol))); known {
		return v
	}
	return nil
}

func newMinecraft(o record.Opening) *minecraft {
	m := &minecraft{styles: map[uint64]int{}, stacks: map[uint64]int{}, keepAlives: map[uint64]int{}}
	m.serverOnly, m.playing = o.Source == record.ReplayMod, o.MidConnection || o.InPlay
	m.recent = map[topic][]*item{}
	m.enter("")
	return m
}

func numberOf(numbers map[uint64]int, value uint64) int {
	if numbers[value] == 0 {
		numbers[value] = len(numbers) + 1
	}
	return numbers[value]
}

func (m *minecraft) write(it *item) ([]record.Record, error) {
	if h, ok := it.event.(*event.Handshake); ok {
		if v := versionFor(h); v != nil {
			m.version, m.encoder = v, mcencode.New(v)
		}
		return nil, nil
	}
	login, isLogin := it.event.(*event.Login)
	if m.encoder == nil || !m.playing && !isLogin {
		return nil, nil
	}
	m.renumber(it.event)
	if !m.playing {
		m.playing = true
		packets, err := m.encoder.Prelude(mcencode.Greeting{Login: *login})
		return m.exchange(it, packets), err
	}
	if b, ok := it.event.(*event.Bundle); ok {
		if b.Open == m.bundled {
			return nil, nil // it opened before the lead-in
		}
		m.bundled = b.Open
	}
	out := it.Record
	var err error
	if it.event != nil {
		out.Data, err = m.encoder.Encode(it.Dir, it.event)
	}
	// What can't be written is left blank, and the comparison with the original shows whether it mattered.
	if it.event == nil || err != nil {
		out.Data, err = m.encoder.Blank(it.Dir)
		return []record.Record{out}, err
	}
	if _, ok := it.event.(*event.Reconfigure); ok {
		packets, err := m.encoder.Resume()
		return append([]record.Record{out}, m.exchange(it, packets)...), err
	}
	return []record.Record{out}, nil
}

func (m *minecraft) exchange(at *item, packets []mcencode.Packet) (out []record.Record) {
	for _, p := range packets {
		if p.Dir == record.ToClient || !m.serverOnly {
			out = append(out, record.Record{Time: at.Time, Conn: at.Conn, Kind: record.Binary, Dir: p.Dir, Data: p.Data})
		}
	}
	return out
}

// renumber replaces the numbers that could tell something.
func (m *minecraft) renumber(e event.Event) {
	switch e := e.(type) {
	case *event.Metadata:
		m.renumberMetadata(e)
	case *event.Probe:
		if e.KeepAlive { // often the server's time of day
			e.Token = int64(numberOf(m.keepAlives, uint64(e.Token)))
		}
	case *event.Transfer:
		e.Port = 0
	}
}

func (m *minecraft) renumberMetadata(e *event.Metadata) {
	if e.Set.Has(event.FieldStyle) {
		e.StyleHash = uint64(numberOf(m.styles, e.StyleHash))
	}
	isText := e.ContentSize > 0
	hasItem := !isText && e.Set.Has(event.FieldContent|event.FieldItem)
	e.Partial = e.Partial && hasItem && m.version.Layout.ItemComponents
	if !isText && e.Set.Has(event.FieldContent) {
		// A display ignores its stack's size, which can so tell apart items whose data is gone.
		e.Count = 1 + numberOf(m.stacks, e.ContentHash)%stackSizes
	}
}

// textKey stands for a text and its formatting.
func textKey(e *event.Metadata) string { return fmt.Sprint("\x00", e.ContentHash) }

// textLength is the length of a text's filler. A long one keeps its size with formatting, which is what clients limit.
func textLength(e *event.Metadata, v *protocol.Version) int {
	length, size := utf8.RuneCountInString(e.Content), e.ContentSize
	if size < longText {
		return length
	}
	if length > 0 {
		size = size * length / len(e.Content)
	}
	if v != nil && v.Layout.NBTText {
		return min(size-nbtWrapping, math.MaxUint16)
	}
	return size - jsonWrapping
}
