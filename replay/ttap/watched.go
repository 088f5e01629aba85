package ttap

import (
	"errors"
	"io"
	"time"
)

// Watched returns a view of l that is only for reading, and needs no closing. Its cursors call check with the time
// of each chunk that they come to, and fail with its error. So work can tell its progress, and be cancelled.
// For [io.EOF] they find no more records.
func (l *Log) Watched(check func(at time.Duration) error) *Log {
	return &Log{source: l, check: check, start: l.start, cut: l.cut}
}

func (l *Log) watchedBlock(i int, scratch *buffers) (block, error) {
	b, err := l.source.block(i, scratch)
	if err == nil {
		err = l.check(b.from)
	}
	switch {
	case errors.Is(err, io.EOF):
		return block{from: b.from}, nil
	case err != nil:
		return block{}, err
	}
	return b, nil
}
