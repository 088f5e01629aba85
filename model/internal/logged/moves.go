package logged

import (
	"math"
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

const (
	// maxMoves is more than the 96 that a client saves.
	maxMoves = 256
	// sameStamp is in seconds: a correction's line has three decimals, and a move's has six.
	sameStamp = 0.0006
	// oldestMove keeps a move apart from one with the same stamp, after the stamps were reset.
	oldestMove = 10 * time.Second
)

// moves knows the segments in which the recent moves were made.
type moves struct {
	mode string
	// logsModes is true once a line has given the mode as it changes, and byClient once the client has logged a move.
	logsModes, byClient bool
	recent              []move
}

type move struct {
	stamp      float64
	at         time.Duration
	mark, mode string
}

func (w *World) setMode(mode string) {
	w.moves.mode = mode
	w.ledger.Mode(mode, w.now)
}

// moveAt returns the move with a stamp, as it was when the log first told of it. That may be now.
func (w *World) moveAt(stamp *float64) move {
	m := move{at: w.now, mark: w.ledger.ClientMark(), mode: w.moves.mode}
	if stamp == nil {
		return m
	}
	for _, old := range slices.Backward(w.moves.recent) {
		if math.Abs(old.stamp-*stamp) <= sameStamp && w.now-old.at <= oldestMove {
			return old
		}
	}
	m.stamp = *stamp
	w.moves.recent = append(w.moves.recent[max(0, len(w.moves.recent)+1-maxMoves):], m)
	return m
}

// segments is never nil, which would stand for those under way.
func (m move) segments() []string {
	return slices.DeleteFunc(slices.Compact([]string{m.mark, m.mode}), func(name string) bool { return name == "" })
}

// move takes the line of one move. The server's modes come a trip later, so they count only if the client logs none.
func (w *World) move(p *event.Packet, e *event.Logged) {
	a, own := w.pawn(""), e.What == event.ClientMove
	if own {
		a.Drawn, a.moved, a.movedAt, w.moves.byClient = point(e.Client), true, w.now, true
	} else {
		w.place(a, point(e.Server), p.Number)
	}
	if own || !w.moves.byClient {
		w.moves.logsModes = true
		w.setMode(e.Mode)
		w.moveAt(e.Stamp)
	}
}

func point(v *event.Vec) model.Point {
	if v == nil {
		return model.Point{}
	}
	return model.At(*v)
}

func measure(v *float64) model.Measure {
	if v == nil {
		return model.Measure{}
	}
	return model.Number(*v)
}
