package wsproxy

import (
	"errors"
	"io"
	"slices"
	"time"

	"github.com/gorilla/websocket"

	"ticktap/replay/record"
)

const (
	// maxMessage is the largest message that is recorded, a hundred times a big
	// game's full state. A larger one passes in pieces, so that none is held whole.
	maxMessage = record.MaxData
	// keptBuffer is the most memory that a reader keeps after a large message.
	keptBuffer = 2 << 20
)

// op says what a piece of traffic is.
type op uint8

const (
	opText   op = websocket.TextMessage
	opBinary op = websocket.BinaryMessage
	opClose  op = websocket.CloseMessage
	opPing   op = websocket.PingMessage
	opPong   op = websocket.PongMessage
)

// These have no opcode on the wire.
const (
	// A message over maxMessage is a start, any number of parts, and an end.
	opStartText op = 16 + iota
	opStartBinary
	opPart
	opEnd
	// opDrop is the end of a stream that had no close frame.
	opDrop
)

// peer is one end of a WebSocket. One goroutine may read while another writes.
type peer struct {
	ws     *websocket.Conn
	socket *socket
	// large is the message that is being written in pieces.
	large io.WriteCloser
}

// read passes all that the peer sends to emit, which must not keep the data.
// The last call is an opClose or an opDrop, and ended is told why before it, so
// that the other peer's reaction can't be taken for the cause.
func (p *peer) read(emit func(op, []byte), ended func(error)) {
	// Control frames are for the other end to answer.
	p.ws.SetPingHandler(func(data string) error { emit(opPing, []byte(data)); return nil })
	p.ws.SetPongHandler(func(data string) error { emit(opPong, []byte(data)); return nil })
	p.ws.SetCloseHandler(func(int, string) error { return nil })
	var buffer []byte
	var err error
	for err == nil {
		if buffer, err = p.readMessage(buffer[:0], emit); cap(buffer) > keptBuffer {
			buffer = nil
		}
	}
	ended(err)
	if closed, ok := closeFrame(err); ok {
		emit(opClose, websocket.FormatCloseMessage(closed.Code, closed.Text))
	} else {
		emit(opDrop, nil)
	}
}

// closeFrame returns the frame behind err. Gorilla also makes one up for a drop.
func closeFrame(err error) (*websocket.CloseError, bool) {
	closed, ok := errors.AsType[*websocket.CloseError](err)
	return closed, ok && closed.Code != websocket.CloseAbnormalClosure
}

func (p *peer) readMessage(buffer []byte, emit func(op, []byte)) ([]byte, error) {
	kind, message, err := p.ws.NextReader()
	for err == nil && len(buffer) <= maxMessage {
		if len(buffer) == cap(buffer) {
			buffer = slices.Grow(buffer, max(len(buffer), 1024))
		}
		var n int
		n, err = message.Read(buffer[len(buffer):min(cap(buffer), maxMessage+1)])
		buffer = buffer[:len(buffer)+n]
	}
	switch {
	case message == nil, err != nil && !errors.Is(err, io.EOF):
		return buffer, err
	case len(buffer) <= maxMessage:
		emit(op(kind), buffer)
		return buffer, nil
	case kind == websocket.TextMessage:
		emit(opStartText, nil)
	default:
		emit(opStartBinary, nil)
	}
	for part := range slices.Chunk(buffer, frameSize) {
		emit(opPart, part)
	}
	for err == nil {
		var n int
		n, err = message.Read(buffer[:frameSize])
		emit(opPart, buffer[:n])
	}
	if !errors.Is(err, io.EOF) {
		return buffer, err
	}
	emit(opEnd, nil)
	return buffer, nil
}

// write sends one piece. It reports no failure: the peer's reader will meet
// it too, after the messages and the close frame that came before it.
func (p *peer) write(kind op, data []byte) {
	switch kind {
	case opText, opBinary:
		_ = p.ws.WriteMessage(int(kind), data)
	case opPing, opPong, opClose:
		_ = p.ws.WriteControl(int(kind), data, time.Time{})
	case opStartText:
		p.large, _ = p.ws.NextWriter(websocket.TextMessage)
	case opStartBinary:
		p.large, _ = p.ws.NextWriter(websocket.BinaryMessage)
	case opPart:
		if p.large != nil {
			_, _ = p.large.Write(data)
		}
	case opEnd:
		if p.large != nil {
			p.large.Close()
		}
	case opDrop:
		p.socket.hangUp()
	}
}

// dismiss tells the peer that ticktap is stopping. Any goroutine may call it.
func (p *peer) dismiss() {
	p.write(opClose, websocket.FormatCloseMessage(websocket.CloseGoingAway, stopped))
	p.socket.flush()
}
