package tui

import (
	"testing"
	"time"
)

func TestViews(t *testing.T) {
	const afterCorrection = 6900 * time.Millisecond
	goldenAtBothSizes(t, "overview", "faults", afterCorrection, "")
	goldenAtBothSizes(t, "map", "faults", afterCorrection, "2")
	goldenAtBothSizes(t, "map-side", "village", afterCorrection, "2v")
	goldenAtBothSizes(t, "entity", "jitter", 9800*time.Millisecond, ":select runner\r3")
	goldenAtBothSizes(t, "frames", "rider", 3500*time.Millisecond, "4")
	goldenAtBothSizes(t, "findings", "faults", afterCorrection, "5kk")
	goldenAtBothSizes(t, "packets", "faults", 0, "5j\rp")
	goldenAtBothSizes(t, "connections", "course", 10*time.Second, "7")
}
