package pcap

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/flate"

	"ticktap/internal/helper/inflation"
	"ticktap/internal/helper/wsrecord"
	"ticktap/replay/record"
)

// The parts of a frame's header (RFC 6455).
const (
	finalBit, deflateBit, reservedBits, maskBit = 0x80, 0x40, 0x30, 0x80

	opMore, opText, opBinary, opClose, opPong = 0, 1, 2, 8, 10
	maxHeader                                 = 14
)

const (
	// deflateWindow is how far back a compressed message can refer to earlier ones.
	deflateWindow = 32 << 10
	// deflateEnd is what the sender cuts off each message (RFC 7692), and a last block to end the stream.
	deflateEnd = "\x00\x00\xff\xff\x01\x00\x00\xff\xff"
)

// webSocketStream splits both directions of a WebSocket into messages.
type webSocketStream struct {
	conn     int
	sink     record.Sink
	secrets  wsrecord.Messages
	halves   [2]webSocketHalf
	inflater io.ReadCloser
	// packed and unpacked sum the sizes of the compressed messages.
	packed, unpacked int64
}

type webSocketHalf struct {
	// skip is what is left of the HTTP header.
	skip int
	// header collects a frame's until it is whole. Then left is the payload to come.
	header []byte
	frame  frameHeader
	left   uint64

	// The message so far. kind is 0 between messages, and for one whose start was lost.
	kind     record.Kind
	deflated bool
	data     []byte
	wireSize int
	// window is the end of what has been inflated so far.
	window []byte
	// astray is true from a gap or a bad header until the next good one.
	astray bool
}

type frameHeader struct {
	first byte
	size  uint64
	mask  [4]byte
}

func (f *frameHeader) opcode() byte { return f.first & 0x0f }

func newWebSocketStream(conn int, sink record.Sink, u upgrade) *webSocketStream {
	s := &webSocketStream{conn: conn, sink: sink, secrets: wsrecord.Messages{Opening: u.opening}}
	for dir := range s.halves {
		s.halves[dir].skip = u.size[dir]
	}
	return s
}

// parseFrameHeader returns the header that b starts with and its length, which is 0 if b is too short.
func parseFrameHeader(b []byte) (f frameHeader, length int) {
	if len(b) < 2 {
		return f, 0
	}
	var padded [maxHeader]byte
	copy(padded[:], b)
	f.first, f.size, length = b[0], uint64(b[1]&^maskBit), 2
	switch f.size {
	case 126:
		f.size, length = uint64(binary.BigEndian.Uint16(padded[2:])), 4
	case 127:
		f.size, length = binary.BigEndian.Uint64(padded[2:]), 10
	}
	if b[1]&maskBit != 0 {
		length += copy(f.mask[:], padded[length:])
	}
	if len(b) < length {
		return f, 0
	}
	return f, length
}

// plausible reports whether the first two bytes can start a frame that goes this way. Only a client masks.
func plausible(b []byte, dir record.Dir) bool {
	op := b[0] & 0x0f
	known := op <= opBinary || op >= opClose && op <= opPong
	return known && b[0]&reservedBits == 0 && (b[1]&maskBit != 0) == (dir == record.ToServer)
}

// Write takes the next bytes of a direction.
func (s *webSocketStream) Write(at time.Duration, dir record.Dir, data []byte) error {
	h := &s.halves[dir]
	skipped := min(h.skip, len(data))
	h.skip, data = h.skip-skipped, data[skipped:]
	for len(data) > 0 {
		if h.left == 0 {
			had := len(h.header)
			h.header = append(h.header, data[:min(len(data), maxHeader)]...)
			f, length := parseFrameHeader(h.header)
			if length == 0 {
				return nil
			}
			if !plausible(h.header, dir) || h.astray && f.size > record.MaxData {
				return s.goAstray(at, dir, len(data))
			}
			h.begin(f, length)
			data = data[length-had:]
		}
		if data = h.take(data); h.left == 0 && h.frame.first&finalBit != 0 && h.frame.opcode() < opClose {
			if err := s.finish(at, dir); err != nil {
				return err
			}
		}
	}
	return nil
}

func (h *webSocketHalf) begin(f frameHeader, length int) {
	h.header, h.frame, h.left, h.astray = h.header[:0], f, f.size, false
	if op := f.opcode(); op == opText || op == opBinary {
		h.kind, h.deflated, h.data, h.wireSize = record.Binary, f.first&deflateBit != 0, h.data[:0], 0
		if op == opText {
			h.kind = record.Text
		}
	}
	if f.opcode() < opClose {
		h.wireSize += length
	}
}

// take adds the frame's part of data to the message, and returns the rest.
func (h *webSocketHalf) take(data []byte) []byte {
	n := int(min(h.left, uint64(len(data))))
	if h.frame.opcode() < opClose {
		h.wireSize += n
		offset := h.frame.size - h.left
		for i, b := range data[:min(n, record.MaxData+1-len(h.data))] {
			h.data = append(h.data, b^h.frame.mask[(offset+uint64(i))%4])
		}
	}
	h.left -= uint64(n)
	return data[n:]
}

var errTooLarge = fmt.Errorf("it is %s of %d MiB", record.MessageTooLarge.Phrase(), record.MaxData>>20)

// finish writes the message, or a gap in its place.
func (s *webSocketStream) finish(at time.Duration, dir record.Dir) (err error) {
	h := &s.halves[dir]
	r := record.Record{Time: at, Conn: s.conn, Kind: h.kind, Dir: dir, WireSize: h.wireSize, Data: h.data}
	if h.kind = 0; r.Kind == 0 {
		return nil
	}
	if h.deflated && len(r.Data) <= record.MaxData {
		r.Data, err = s.inflate(h)
	}
	if len(r.Data) > record.MaxData {
		h.window, err = nil, errTooLarge
	}
	if err != nil {
		return s.gap(at, dir, r.WireSize, "a message can't be read: "+err.Error())
	}
	s.secrets.Mask(&r)
	return s.sink.Append(r)
}

// inflate always offers the earlier messages: a sender that doesn't use them never refers to them.
func (s *webSocketStream) inflate(h *webSocketHalf) ([]byte, error) {
	if inflation.Exceeds(s.unpacked, s.packed) {
		return nil, inflation.ErrTooLarge
	}
	packed := bytes.NewReader(append(h.data, deflateEnd...))
	if resetter, ok := s.inflater.(flate.Resetter); !ok {
		s.inflater = flate.NewReaderDict(packed, h.window)
	} else if err := resetter.Reset(packed, h.window); err != nil {
		return nil, err
	}
	plain, err := io.ReadAll(io.LimitReader(s.inflater, record.MaxData+1))
	s.packed, s.unpacked = s.packed+int64(len(h.data)), s.unpacked+int64(len(plain))
	if err != nil {
		h.window = nil
		return nil, errors.New("it is compressed, and damaged or built on a message that is missing")
	}
	h.window = append(h.window, plain[max(0, len(plain)-deflateWindow):]...)
	h.window = h.window[max(0, len(h.window)-deflateWindow):]
	return plain, nil
}

// goAstray drops the rest of a segment. The next is tried as the start of a frame.
func (s *webSocketStream) goAstray(at time.Duration, dir record.Dir, size int) error {
	told := s.halves[dir].astray
	if s.Lose(dir); told {
		return nil
	}
	return s.gap(at, dir, size, "bytes that are no WebSocket frame")
}

func (s *webSocketStream) gap(at time.Duration, dir record.Dir, size int, reason string) error {
	loss := record.Marshal(record.Loss{Bytes: int64(size), Reason: reason})
	return s.sink.Append(record.Record{Time: at, Conn: s.conn, Kind: record.Gap, Dir: dir, Data: loss})
}

// Lose follows missing bytes.
func (s *webSocketStream) Lose(dir record.Dir) { s.halves[dir] = webSocketHalf{astray: true} }

// Flush drops an unfinished message, as the game does.
func (*webSocketStream) Flush(time.Duration) error { return nil }
