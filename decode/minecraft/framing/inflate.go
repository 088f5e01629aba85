package framing

import (
	"bytes"
	"errors"
	"io"
	"slices"

	"github.com/klauspost/compress/zlib"
)

// maxInflated is the game's own limit on a packet's inflated size.
const maxInflated = 8 << 20

// inflater unpacks frames once compression is on, reusing its memory.
type inflater struct {
	source bytes.Reader
	reader io.Reader
	out    []byte
}

// unpack returns the packet in a frame's body. It is valid until the next call.
func (f *inflater) unpack(body []byte) (packet []byte, ok bool) {
	size, rest, ok := cutVarInt(body)
	if !ok || size < 0 || size > maxInflated {
		return nil, false
	}
	if size == 0 {
		return rest, len(rest) > 0
	}
	if f.reset(rest) != nil {
		return nil, false
	}
	// The spare byte makes the reader reach the checksum, or show that the size was a lie.
	f.out = slices.Grow(f.out[:0], size+1)[:size+1]
	for n := 0; n <= size; {
		read, err := f.reader.Read(f.out[n:])
		n += read
		if err != nil {
			// A stream that is flushed but not finished still holds the whole packet.
			ended := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
			return f.out[:n], ended && n == size
		}
	}
	return nil, false
}

func (f *inflater) reset(deflated []byte) error {
	f.source.Reset(deflated)
	if reader, ok := f.reader.(zlib.Resetter); ok {
		return reader.Reset(&f.source, nil)
	}
	reader, err := zlib.NewReader(&f.source)
	if err == nil {
		f.reader = reader
	}
	return err
}

// head returns enough of a packet for its id, from the start of its deflated bytes.
func (f *inflater) head(deflated []byte) []byte {
	if f.reset(deflated) != nil {
		return nil
	}
	id := make([]byte, maxVarInt)
	n, _ := io.ReadFull(f.reader, id) // the stream is expected to break off
	return id[:n]
}
