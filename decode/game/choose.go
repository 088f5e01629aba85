package game

import (
	"cmp"

	"ticktap/decode/colyseus"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/native"
	"ticktap/decode/value"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// IsNative reports whether a message can only be the native stream's.
func IsNative(m *message.Message) bool {
	if m.FromClient || m.Event != "" {
		return false
	}
	first := m.Root.Get("entities").Index(0)
	stamped := m.Root.Get("tick").Given() || m.Root.Get("time").Given()
	return m.Root.Get("ticktap").Given() || stamped && first.Get("id").Given() && first.Get("pos").Kind() == value.Array
}

func startsNative(first *record.Record) bool {
	var doc value.Doc
	root, _ := doc.ParseJSON(first.Data)
	return IsNative(&message.Message{FromClient: first.Dir == record.ToServer, Root: root})
}

// choose picks the protocol. The user's mapping wins over all; a guess only stands in where nothing else fits.
func (d *Decoder) choose(first *record.Record) protocol {
	m, framing := d.mapping, Detect(d.opening, first)
	if m != nil && m.Guessed && (d.opening.External || framing == message.Colyseus || startsNative(first)) {
		m = nil
	}
	switch {
	case m != nil:
		reader := NewReader(d.opening, first, m.Framing, m.Codec)
		room, isRoom := reader.(*colyseus.Reader)
		if earlier, ok := d.earlier.(adapted[*mapping.Decoder]); ok && isRoom {
			room.Resume(earlier.inner.Reader())
		}
		return adapt(mapping.NewDecoder(m, reader))
	case d.opening.External:
		return adapt(&derived{})
	case framing == message.Colyseus:
		room := colyseus.New(d.opening)
		if earlier, ok := d.earlier.(adapted[*colyseus.Decoder]); ok {
			room.Resume(earlier.inner)
		}
		return adapt(room)
	case framing == message.SocketIO:
		return adapt(&unread{reader: NewReader(d.opening, first, framing, "")})
	}
	return adapt(native.New())
}

// unread names the messages of a game that has no mapping yet.
type unread struct {
	reader message.Reader
	packet event.Packet
}

func (u *unread) Clone() *unread { return &unread{reader: u.reader.Clone()} }

func (u *unread) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if !isMessage(r) {
		return
	}
	p := &u.packet
	*p = skipped(r, number)
	if err := u.reader.Read(r, func(m *message.Message) { p.Name = cmp.Or(m.Event, p.Name) }); err != nil {
		p.Events = []event.Event{&event.Trouble{What: event.Undecoded, Detail: p.Name + " (" + r.Dir.String() + "): " + err.Error()}}
	}
	emit(p)
}

// derived reads an external decoder's answers, and only counts the game's own messages.
type derived struct {
	native native.Decoder
	packet event.Packet
}

func (*derived) Clone() *derived { return &derived{} }

func (d *derived) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	switch {
	case isMessage(r):
		d.packet = skipped(r, number)
		emit(&d.packet)
	case r.Kind == record.Derived:
		answer := *r
		answer.Kind = record.Text
		d.native.Decode(&answer, number, func(p *event.Packet) {
			p.Derived = true
			emit(p)
		})
	}
}

func isMessage(r *record.Record) bool { return r.Kind == record.Text || r.Kind == record.Binary }

func skipped(r *record.Record, number int) event.Packet {
	return event.Packet{Number: number, At: r.Time, FromClient: r.Dir == record.ToServer, Bytes: cmp.Or(r.WireSize, len(r.Data)), Name: "message"}
}
