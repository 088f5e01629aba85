package har

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
)

// maxValue bounds one JSON value, such as a response with its body, which the decoder holds whole.
const maxValue = 100 << 20

func newStream(r io.Reader) stream {
	source := &valueLimit{text: r, most: maxValue}
	source.decoder = json.NewDecoder(source)
	return stream{source.decoder}
}

// valueLimit fails once its decoder has read too far ahead of what it has decoded.
type valueLimit struct {
	text       io.Reader
	decoder    *json.Decoder
	read, most int64
}

// Read fills p, for the decoder scans a run of spaces again after every read.
func (v *valueLimit) Read(p []byte) (int, error) {
	room := v.most - (v.read - v.decoder.InputOffset())
	if room <= 0 {
		return 0, fmt.Errorf("one value is over the limit of %d MiB", v.most>>20)
	}
	n, err := io.ReadFull(v.text, p[:min(int64(len(p)), room)])
	if v.read += int64(n); n > 0 && errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // the next read tells a cut from the end
	}
	return n, err
}

// counted counts the bytes that are read.
type counted struct {
	io.Reader
	read int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.read += int64(n)
	return n, err
}
