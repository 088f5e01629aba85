package inflation

import (
	"errors"
	"io"
	"testing"
)

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestTheLimitGrowsWithTheFile(t *testing.T) {
	for packed, want := range map[int64]error{1 << 10: ErrTooLarge, 10 << 20: nil} {
		_, err := io.Copy(io.Discard, Limit(io.LimitReader(endless{}, 1<<30), func() int64 { return packed }))
		if !errors.Is(err, want) {
			t.Errorf("1 GiB from %d bytes: %v", packed, err)
		}
	}
}
