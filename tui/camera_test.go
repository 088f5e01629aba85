package tui

import (
	"math"
	"testing"
)

func TestFitHoldsStillAndKeepsAllInView(t *testing.T) {
	var c camera
	moves := 0
	for i := range 1000 {
		var b bounds
		b.add(0, 0)
		b.add(20+math.Sin(float64(i)), 10+math.Cos(float64(i)))
		before := c
		c.fit(b, 80, 40)
		if c != before {
			moves++
		}
		if x, y := c.offset(b.maxX, b.maxZ); x >= 40 || y >= 20 {
			t.Fatalf("step %d: the corner is out of view, at %d, %d", i, x, y)
		}
	}
	if moves != 1 {
		t.Errorf("the camera moved %d times, want once", moves)
	}
}
