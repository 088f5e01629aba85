package socketio

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ticktap/decode/message"
	"ticktap/decode/value"
	"ticktap/replay/record"
)

const (
	// maxNamespaces bounds the ids kept for a server that makes up namespaces.
	maxNamespaces = 256
	// maxAttachments bounds, with record.MaxData, what waits for the rest of an event.
	maxAttachments = 1 << 16
)

// NewReader returns a reader that yields a session's events. Acknowledgements
// and control packets yield nothing.
func NewReader() message.Reader { return &reader{sockets: map[string]string{}} }

type reader struct {
	sides [2]side
	// sockets holds this client's id in each namespace.
	sockets map[string]string
	// session is Engine.IO's id, from which Socket.IO 2, the legacy, derives the socket's.
	session string
	legacy  bool

	names   value.Interner
	whole   value.Doc
	message message.Message
}

// side is one direction's state.
type side struct {
	parser message.Parser
	// waiting is a packet that still lacks attachments. Those that came lie end to end in attached.
	waiting  packet
	attached []byte
	ends     []int
}

func (r *reader) Clone() message.Reader {
	twin := &reader{sockets: maps.Clone(r.sockets), session: r.session, legacy: r.legacy}
	for i := range r.sides {
		s := &r.sides[i]
		twin.sides[i].parser = s.parser.Clone()
		twin.sides[i].await(s.waiting)
		twin.sides[i].attached, twin.sides[i].ends = slices.Clone(s.attached), slices.Clone(s.ends)
	}
	return twin
}

func (s *side) await(p packet) {
	p.namespace, p.payload = append(s.waiting.namespace[:0], p.namespace...), append(s.waiting.payload[:0], p.payload...)
	s.waiting, s.attached, s.ends = p, s.attached[:0], s.ends[:0]
}

func (r *reader) Read(rec *record.Record, yield func(*message.Message)) error {
	mayBeAttachment := rec.Kind == record.Binary && r.sides[rec.Dir].waiting.attachments > 0
	if mayBeAttachment || !isBinaryBody(rec.Data) {
		return r.packet(rec.Dir, rec.Data, rec.Kind != record.Binary, yield)
	}
	// Older recordings hold a binary polling body as one record.
	var first error
	for data, text := range Split(rec.Data) {
		first = cmp.Or(first, r.packet(rec.Dir, data, text, yield))
	}
	return first
}

func (r *reader) packet(dir record.Dir, data []byte, text bool, yield func(*message.Message)) error {
	s := &r.sides[dir]
	switch {
	case !text && s.waiting.attachments > 0:
		return r.attach(dir, data, yield)
	case !text:
		return r.packed(dir, data, yield)
	case len(data) == 0 || data[0] < engineOpen || data[0] > engineNoop:
		return errors.New("not an Engine.IO packet")
	case data[0] == engineOpen && dir == record.ToClient:
		open, err := s.parser.Parse(data[1:], true)
		r.session = string(open.Get("sid").Bytes())
		return err
	case data[0] != engineMessage:
		return nil
	}
	missing := s.waiting.attachments - len(s.ends)
	s.await(packet{})
	err := r.text(dir, data[1:], yield)
	if err == nil && missing > 0 {
		err = fmt.Errorf("the Socket.IO packet before this one lacks %d of its attachments", missing)
	}
	return err
}

func (r *reader) text(dir record.Dir, text []byte, yield func(*message.Message)) error {
	p, err := parsePacket(text)
	switch {
	case err != nil:
		return err
	case p.attachments > maxAttachments:
		return fmt.Errorf("a Socket.IO packet has more than %d attachments", maxAttachments)
	case p.attachments > 0:
		r.sides[dir].await(p)
		return nil
	}
	var payload value.Value
	if len(p.payload) > 0 {
		if payload, err = r.sides[dir].parser.Parse(p.payload, true); err != nil {
			return fmt.Errorf("in a Socket.IO payload: %w", err)
		}
	}
	return r.deliver(dir, p, payload, yield)
}

// packed reads a packet of socket.io-msgpack-parser.
func (r *reader) packed(dir record.Dir, data []byte, yield func(*message.Message)) error {
	root, err := r.sides[dir].parser.Parse(bytes.TrimPrefix(data, []byte{legacyBinary}), false)
	if err != nil || root.Get("type").Kind() != value.Number {
		return errors.New("bytes that are neither a Socket.IO attachment nor a MessagePack packet")
	}
	return r.deliver(dir, packet{kind: int(root.Get("type").Float()), namespace: root.Get("nsp").Bytes()}, root.Get("data"), yield)
}

func (r *reader) attach(dir record.Dir, data []byte, yield func(*message.Message)) error {
	s := &r.sides[dir]
	if r.legacy {
		data = bytes.TrimPrefix(data, []byte{legacyBinary})
	}
	if len(s.attached)+len(data) > record.MaxData {
		s.await(packet{})
		return fmt.Errorf("a Socket.IO packet has more than %d MiB of attachments", record.MaxData>>20)
	}
	s.attached = append(s.attached, data...)
	if s.ends = append(s.ends, len(s.attached)); len(s.ends) < s.waiting.attachments {
		return nil
	}
	defer s.await(packet{})
	payload, err := s.parser.Parse(s.waiting.payload, true)
	if err == nil {
		r.whole.Reset()
		s.fill(&r.whole, payload)
		payload, err = r.whole.Root()
	}
	if err != nil {
		return fmt.Errorf("in a Socket.IO payload: %w", err)
	}
	return r.deliver(dir, s.waiting, payload, yield)
}

// fill copies v with the attachments in place of their placeholders.
func (s *side) fill(doc *value.Doc, v value.Value) {
	if n := v.Get("num").Float(); v.Get("_placeholder").Bool() && n >= 0 && n < float64(len(s.ends)) {
		from := 0
		if n >= 1 {
			from = s.ends[int(n)-1]
		}
		doc.Bytes(s.attached[from:s.ends[int(n)]])
		return
	}
	copyValue(doc, v, func(member value.Value) { s.fill(doc, member) })
}

// copyValue adds v to doc, and leaves its members to each.
func copyValue(doc *value.Doc, v value.Value, each func(value.Value)) {
	switch v.Kind() {
	case value.Missing, value.Null:
		doc.Null()
	case value.Bool:
		doc.Bool(v.Bool())
	case value.Number:
		doc.Float(v.Float())
	case value.String:
		doc.String(v.Bytes())
	case value.Bytes:
		doc.Bytes(v.Bytes())
	case value.Array, value.Object:
		if v.Kind() == value.Array {
			doc.BeginArray()
		} else {
			doc.BeginObject()
		}
		for _, member := range v.Members() {
			doc.Key(member.Key())
			each(member)
		}
		doc.End()
	}
}

func (r *reader) deliver(dir record.Dir, p packet, payload value.Value, yield func(*message.Message)) error {
	namespace := "/"
	if len(p.namespace) > 0 {
		namespace = r.names.String(p.namespace)
	}
	switch {
	case p.kind == connect && dir == record.ToClient:
		r.connected(namespace, payload)
	case p.kind == event || p.kind == binaryEvent:
		name := payload.Index(0)
		if payload.Kind() != value.Array || name.Kind() != value.String && name.Kind() != value.Number {
			return errors.New("a Socket.IO event is not an array that starts with a name")
		}
		r.message = message.Message{FromClient: dir == record.ToServer, Event: r.names.Text(name), Namespace: namespace, Socket: r.sockets[namespace]}
		if payload.Len() > 1 {
			r.message.Args = payload.Rest()
			r.message.Root = r.message.Args.Index(0)
		}
		yield(&r.message)
	}
	return nil
}

func (r *reader) connected(namespace string, reply value.Value) {
	if len(r.sockets) == maxNamespaces {
		clear(r.sockets)
	}
	switch r.legacy = !reply.Given(); {
	case !r.legacy:
		r.sockets[namespace] = string(reply.Get("sid").Bytes())
	case namespace == "/":
		r.sockets[namespace] = r.session
	default:
		r.sockets[namespace] = namespace + "#" + r.session
	}
}
