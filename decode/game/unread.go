package game

import (
	"cmp"

	"ticktap/decode/message"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// unread names the messages of a game that has no mapping yet.
type unread struct {
	reader message.Reader
	packet event.Packet
}

func (u *unread) Clone() *unread { return &unread{reader: u.reader.Clone()} }

func (u *unread) Decode(r *record.Record, number int, emit func(*event.Packet)) {
	if !r.IsMessage() {
		return
	}
	p := &u.packet
	*p = skipped(r, number)
	if err := u.reader.Read(r, func(m *message.Message) { p.Name = cmp.Or(m.Event, p.Name) }); err != nil {
		p.Events = []event.Event{&event.Trouble{What: event.Undecoded, Detail: p.Name + " (" + r.Dir.String() + "): " + err.Error()}}
	}
	emit(p)
}

func skipped(r *record.Record, number int) event.Packet {
	return event.Packet{Number: number, At: r.Time, FromClient: r.Dir == record.ToServer, Bytes: cmp.Or(r.WireSize, len(r.Data)), Name: "message"}
}
