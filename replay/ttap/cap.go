package ttap

import (
	"errors"
	"fmt"

	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
)

// ErrCapped is in what [Log.Err] and [Log.Finish] return once the file has reached its cap.
var ErrCapped = errors.New(record.SizeCap.Phrase())

// capReserve is room for the chunk that ends a capped file.
const capReserve = 256

// Cap keeps the file within a size. There it is ended with a gap that says why,
// and the log goes on as it does without a disk. Only the writer may call it.
func (l *Log) Cap(size int64) { l.limit = size }

func (l *Log) overCap(more int) bool { return l.limit > 0 && l.size+int64(more)+capReserve > l.limit }

// endAtCap writes the last chunk in place of c.
func (l *Log) endAtCap(c chunk) error {
	c.size, c.loss = 0, ErrCapped.Error()
	c.data = gapBlock(c).data
	c.size, c.records, c.flags, c.to = uint32(len(c.data)), 1, flagLast, c.from
	if err := l.pack(&c); err != nil {
		return err
	}
	if _, err := l.file.WriteAt(l.scratch, l.size); err != nil {
		return err
	}
	l.capped = fmt.Errorf("%w at %s", ErrCapped, timecode.Format(c.from))
	return l.capped
}
