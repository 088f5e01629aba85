package owner

import (
	"math"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestInputsSentTogetherPredictTheUsualSpeed(t *testing.T) {
	const tick = 50 * time.Millisecond
	tracker, ledger := New(0.01), model.NewLedger()
	var at time.Duration
	for i := range 40 {
		at = time.Duration((i/4+1)*4)*tick + time.Duration(i%4)*time.Microsecond
		tracker.Input(&event.Packet{At: at}, &event.Input{Number: int64(i + 1), Pos: event.Vec{float64(i)}, HasPos: true}, ledger)
	}
	var e model.Entity
	if tracker.Describe(&e, at, tick); math.Abs(e.Predicted.Vec[0]-40) > 0.25 {
		t.Errorf("predicted %v, want 40", e.Predicted)
	}
}
