package tui

import (
	"testing"
	"time"
)

func TestOverview(t *testing.T) {
	goldenAtBothSizes(t, "overview", "faults", 6700*time.Millisecond, "")
}
