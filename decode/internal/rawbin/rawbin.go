// Package rawbin looks for entities in binary messages that no codec parses. It
// proposes layouts for records of a fixed size, and describes the rest.
package rawbin

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"ticktap/decode/message"
	"ticktap/decode/socketio"
	"ticktap/decode/value"
	"ticktap/replay/record"
)

// maxOpcodes is the most values that a first byte can have and still pass for an opcode.
const maxOpcodes = 32

// noOpcode is that of a group whose first byte tells nothing apart.
const noOpcode = -1

type blob struct {
	conn int
	at   time.Duration
	data []byte
}

// source is where bytes come from: the WebSocket itself, or a place in a Socket.IO event.
type source struct {
	fromClient  bool
	event, path string
}

// group is the messages of one kind, in order of time.
type group struct {
	source
	opcode int
	blobs  []blob
}

var (
	hasAttachment = regexp.MustCompile(`^45\d+-`)
	plainKey      = regexp.MustCompile(`^[A-Za-z_]\w{0,63}$`)
)

// sources sorts the bytes in some records by where they come from.
func sources(records []record.Record) (all []*group) {
	readers, index := map[int]message.Reader{}, map[source]*group{}
	for i := range records {
		if r := &records[i]; r.Kind == record.Text && readers[r.Conn] == nil && hasAttachment.Match(r.Data) {
			readers[r.Conn] = socketio.NewReader()
		}
	}
	for i := range records {
		r := &records[i]
		add := func(event, path string, data []byte) {
			s := source{r.Dir == record.ToServer, event, path}
			if len(data) == 0 {
				return
			}
			if index[s] == nil {
				index[s] = &group{source: s, opcode: noOpcode}
				all = append(all, index[s])
			}
			index[s].blobs = append(index[s].blobs, blob{r.Conn, r.Time, data})
		}
		if reader := readers[r.Conn]; reader != nil {
			// What doesn't parse has no attachments.
			_ = reader.Read(r, func(m *message.Message) {
				eachAttachment(m.Root, "$", func(path string, data []byte) { add(m.Event, path, slices.Clone(data)) })
			})
		} else if r.Kind == record.Binary {
			add("", "", r.Data)
		}
	}
	return all
}

func eachAttachment(v value.Value, path string, visit func(path string, data []byte)) {
	if v.Kind() == value.Bytes {
		visit(path, v.Bytes())
	}
	for _, member := range v.Members() {
		if plainKey.Match(member.Key()) {
			eachAttachment(member, path+"."+string(member.Key()), visit)
		}
	}
}

// byOpcode splits a group by its first byte, the most frequent first. It returns nil if that is no opcode.
func (g *group) byOpcode() (all []*group) {
	var index [256]*group
	for _, b := range g.blobs {
		op := b.data[0]
		if index[op] == nil {
			index[op] = &group{source: g.source, opcode: int(op)}
			all = append(all, index[op])
		}
		index[op].blobs = append(index[op].blobs, b)
	}
	if len(all) > maxOpcodes {
		return nil
	}
	slices.SortStableFunc(all, func(a, b *group) int { return cmp.Compare(len(b.blobs), len(a.blobs)) })
	return all
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }
