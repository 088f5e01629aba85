package vanilla

import "slices"

// maxSteps bounds the steps held for one entity. The client keeps a few; only
// one that doesn't tick collects more.
const maxSteps = 256

// step is one leg of a path.
type step struct {
	pose
	ticks int
}

// stepQueue is how 26.3 moves living entities: it plays steps in order, and
// speeds up when they pile up. It counts in 32-bit floats, as the client does.
type stepQueue struct {
	steps []step
	// start is where the first step begins, and elapsed the time into it.
	start   pose
	elapsed float32
	// backlog is the time queued but not yet played.
	backlog float32
	speed   float32
	// ticks is the length of a plain step, and the backlog that counts as normal.
	ticks int
	// emptied is the client tick in which the last step ended.
	emptied int64
}

func (q *stepQueue) push(from pose, s step) {
	if len(q.steps) == 0 {
		q.start, q.elapsed = from, 1
	}
	if len(q.steps) == maxSteps {
		q.backlog -= float32(q.steps[0].ticks)
		q.steps = slices.Delete(q.steps, 0, 1)
	}
	q.steps = append(q.steps, s)
	q.backlog += float32(s.ticks)
}

// tick returns the pose after one tick. pace is the tick rate over 20, at least 1.
func (q *stepQueue) tick(now pose, pace float32) pose {
	if len(q.steps) == 0 {
		q.backlog, q.speed = 0, 1
		return now
	}
	done := 0
	for ; done < len(q.steps) && q.elapsed >= float32(q.steps[done].ticks); done++ {
		q.elapsed -= float32(q.steps[done].ticks)
		q.start = q.steps[done].pose
	}
	q.steps = slices.Delete(q.steps, 0, done)
	now = q.start
	if len(q.steps) > 0 {
		now = now.toward(q.steps[0].pose, float64(q.elapsed/float32(q.steps[0].ticks)))
	}

	n := float32(q.ticks)
	q.speed += (max(q.backlog/n, 1) - q.speed) / n
	advance := q.speed * pace
	if advance >= q.backlog {
		advance, q.speed = q.backlog, 1
	}
	q.elapsed += advance
	q.backlog -= advance
	return now
}
