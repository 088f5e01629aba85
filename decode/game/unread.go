package game

import (
	"cmp"
	"encoding/json"

	"ticktap/decode/internal/layout"
	"ticktap/decode/message"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// unread names the messages of a game that has no mapping yet.
type unread struct {
	reader message.Reader
	// plain is true if there is no framing, so that bytes which don't parse may be the game's own format.
	plain  bool
	packet event.Packet
}

func (u *unread) Clone() *unread { return &unread{reader: u.reader.Clone(), plain: u.plain} }

func (u *unread) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if !r.IsMessage() {
		return
	}
	p := &u.packet
	*p = skipped(r, number)
	err := u.reader.Read(r, func(m *message.Message) { p.Name = cmp.Or(m.Event, p.Name) })
	if err != nil && u.plain && r.Kind == record.Binary {
		*p = raw(r, number)
	} else if err != nil {
		p.Events = []event.Event{&event.Trouble{What: event.Undecoded, Detail: p.Name + " (" + r.Dir.String() + "): " + err.Error()}}
	}
	emit(p)
}

// raw is the packet of bytes in the game's own format. They are no fault: the finding unmapped tells of them all.
func raw(r *record.Record, number int) event.Packet {
	p := skipped(r, number)
	p.Name = cmp.Or(layout.OpcodeName(r.Data), p.Name)
	return p
}

// isRaw reports whether a message is binary and can't be the native stream's.
func isRaw(r *record.Record) bool { return r.Kind == record.Binary && !json.Valid(r.Data) }

func skipped(r *record.Record, number int) event.Packet {
	return event.Packet{Number: number, At: r.Time, FromClient: r.Dir == record.ToServer, Bytes: cmp.Or(r.WireSize, len(r.Data)), Name: "message"}
}
