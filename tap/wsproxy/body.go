package wsproxy

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"errors"
	"io"
)

// peek reads a body and puts back one that reads the same, failure included.
// whole is false if it broke off or is over limit.
func peek(body *io.ReadCloser, limit int64) (data []byte, whole bool) {
	data, err := io.ReadAll(io.LimitReader(*body, limit+1))
	rest := io.Reader(*body)
	if err != nil {
		rest = brokenReader{err}
	}
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(data), rest), *body}
	return data, err == nil && int64(len(data)) <= limit
}

type brokenReader struct{ err error }

func (b brokenReader) Read([]byte) (int, error) { return 0, b.err }

// inflate undoes gzip or deflate, and returns other data as it is. It goes by
// the first bytes, with which neither JSON nor an Engine.IO packet can start.
func inflate(data []byte, limit int64) ([]byte, error) {
	var plain io.Reader
	var err error
	switch {
	case bytes.HasPrefix(data, []byte("\x1f\x8b")):
		plain, err = gzip.NewReader(bytes.NewReader(data))
	case bytes.HasPrefix(data, []byte("\x78")):
		plain, err = zlib.NewReader(bytes.NewReader(data))
	default:
		return data, nil
	}
	if err != nil {
		return nil, err
	}
	if data, err = io.ReadAll(io.LimitReader(plain, limit+1)); int64(len(data)) > limit {
		return nil, errors.New("it is too large")
	}
	return data, err
}
