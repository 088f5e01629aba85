package mcpr

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"ticktap/replay/record"
)

// entryHeader is the size of a packet's time and length.
const entryHeader = 8

// packetReader reads recording.tmcpr, where each packet follows its time in
// milliseconds and its length, both 32-bit and big-endian.
type packetReader struct {
	r      *bufio.Reader
	header [entryHeader]byte
	buf    []byte
	// left is how many more entries may be read.
	left int64
}

// next returns a packet that is valid until the next call, or io.EOF.
func (p *packetReader) next() (time.Duration, []byte, error) {
	// Most packets lie whole in the buffer, and needn't be copied.
	if held, _ := p.r.Peek(p.r.Buffered()); len(held) > len(p.header) && p.left > 0 {
		rest := held[len(p.header):]
		if size := binary.BigEndian.Uint32(held[4:]); size > 0 && int64(size) <= int64(len(rest)) {
			p.left--
			_, err := p.r.Discard(len(p.header) + int(size))
			return timeIn(held), rest[:size], err
		}
	}
	var size uint32
	for size == 0 { // ReplayMod itself skips empty entries
		if _, err := io.ReadFull(p.r, p.header[:]); err != nil {
			return 0, nil, err
		}
		if p.left--; p.left < 0 {
			return 0, nil, errTooMany
		}
		size = binary.BigEndian.Uint32(p.header[4:])
	}
	if size > record.MaxData {
		return 0, nil, fmt.Errorf("a packet claims %d bytes", size)
	}
	p.buf = slices.Grow(p.buf[:0], int(size))[:size]
	if _, err := io.ReadFull(p.r, p.buf); err != nil {
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		return 0, nil, err
	}
	return timeIn(p.header[:]), p.buf, nil
}

func timeIn(header []byte) time.Duration {
	return time.Duration(int32(binary.BigEndian.Uint32(header))) * time.Millisecond
}

// RecognisePackets reports whether a file that starts with head is a bare recording.tmcpr:
// packets with times that start early and never go back.
func RecognisePackets(head []byte) bool {
	const latestStart = 24 * time.Hour
	var last time.Duration
	packets := 0
	for ; len(head) > entryHeader; packets++ {
		at, size := timeIn(head), binary.BigEndian.Uint32(head[4:])
		if at < last || at > latestStart || size > record.MaxData {
			return false
		}
		if size == 0 && packets == 0 {
			return false
		}
		last, head = at, head[min(len(head), entryHeader+int(size)):]
	}
	return packets > 0
}

// A sample of this many packets or bytes reaches well into play.
const samplePackets, sampleBytes = 4000, 32 << 20

// sample returns the first packets of a replay, as far as they can be read.
func sample(open func() (io.ReadCloser, error)) (packets []record.Record) {
	content, err := open()
	if err != nil {
		return nil
	}
	defer content.Close()
	r := packetReader{r: bufio.NewReader(io.LimitReader(content, sampleBytes)), left: samplePackets}
	for {
		at, data, err := r.next()
		if err != nil {
			return packets
		}
		packets = append(packets, record.Record{Time: at, Conn: conn, Kind: record.Binary, Data: slices.Clone(data)})
	}
}
