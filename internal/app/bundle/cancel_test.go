package bundle

import (
	"context"
	"errors"
	"os"
	"testing"
	"time"

	"ticktap/internal/dev/crowd"
)

func TestACancelledBundleLeavesNoFile(t *testing.T) {
	log := crowd.Crowd{Mobs: 2, Length: 3 * time.Second}.Record(t)
	for _, share := range []float64{clipFrom, reportFrom, filmFrom} {
		ctx, cancel := context.WithCancel(t.Context())
		b := Writer{Log: log, Folder: t.TempDir(), Progress: func(done float64) {
			if done >= share {
				cancel()
			}
		}}
		_, err := b.Save(ctx, Excerpt{Conn: 1, At: 2 * time.Second})
		if left, _ := os.ReadDir(b.Folder); !errors.Is(err, context.Canceled) || len(left) > 0 {
			t.Errorf("cancelled at %g: %v, and it left %v", share, err, left)
		}
		cancel()
	}
}
