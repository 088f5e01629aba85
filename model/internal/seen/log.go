// Package seen follows the frames of a real client: when it drew, and where it drew each entity.
// Frames are uneven, may be only samples, and may be reported late.
package seen

import (
	"slices"
	"time"

	"ticktap/model/event"
	"ticktap/model/internal/slot"
)

const (
	// memory is how long frame times are kept, and maxFrames bounds them. The verdict on a stall can take 5 s.
	memory, maxFrames = 10 * time.Second, 4096
	// paceFrames gaps give the usual one.
	paceFrames = 9
	// everyFrame is the longest usual gap that shows a client to report all its frames, and not samples.
	everyFrame = 50 * time.Millisecond
	// A slow frame takes leastSlow, which a player notices, and slowRatio times the usual time.
	leastSlow, slowRatio = 100 * time.Millisecond, 4
	// LongestStep is the longest time between two positions over which the way is taken as known.
	LongestStep = 500 * time.Millisecond
)

// Span is a stretch of time.
type Span struct{ From, Until time.Duration }

// Length is how long it lasts.
func (s Span) Length() time.Duration { return s.Until - s.From }

// Overlap is how much of it lies in another.
func (s Span) Overlap(o Span) time.Duration {
	return max(0, min(s.Until, o.Until)-max(s.From, o.From))
}

type frameTime struct {
	at time.Duration
	// placed is true if it had positions, and slow if it came long after the one before.
	placed, slow bool
}

// Log holds the latest frames. The zero value is ready to use.
type Log struct {
	frames []frameTime
	// complete is true once the frames have come so fast that they can't be samples.
	complete bool
	tracks   slot.Table[Track]
}

// Clone returns an independent copy.
func (l *Log) Clone() *Log {
	return &Log{frames: slices.Clone(l.frames), complete: l.complete, tracks: l.tracks.Clone()}
}

// Last is the time of the latest frame, if there is one.
func (l *Log) Last() (at time.Duration, found bool) {
	if len(l.frames) == 0 {
		return 0, false
	}
	return l.frames[len(l.frames)-1].at, true
}

// Add takes a frame that is no older than the last. If it is slow, the span is the time in which nothing was drawn.
// One that resumes after a time out of sight is never slow.
func (l *Log) Add(at time.Duration, placed, resumed bool) (gap Span, slow bool) {
	if n := len(l.frames); n > paceFrames {
		last, usual := l.frames[n-1], l.Usual()
		gap = Span{last.at, at}
		l.complete = l.complete || usual > 0 && usual <= everyFrame
		// Nobody takes samples of bare frame times.
		bare := !placed && !last.placed
		measured := !resumed && (l.complete || bare)
		slow = measured && gap.Length() >= max(leastSlow, slowRatio*usual)
	}
	if len(l.frames) >= maxFrames || len(l.frames) > 2*paceFrames && at-l.frames[len(l.frames)/2].at > memory {
		l.frames = slices.Delete(l.frames, 0, len(l.frames)/2)
	}
	l.frames = append(l.frames, frameTime{at, placed, slow})
	return gap, slow
}

// Usual is the median time between the latest frames, or 0 if there are too few.
func (l *Log) Usual() time.Duration {
	if len(l.frames) <= paceFrames {
		return 0
	}
	var gaps [paceFrames]time.Duration
	latest := l.frames[len(l.frames)-paceFrames-1:]
	for i := range gaps {
		gaps[i] = latest[i+1].at - latest[i].at
	}
	slices.Sort(gaps[:])
	return gaps[paceFrames/2]
}

// Stalled is how much of a span was spent in slow frames.
func (l *Log) Stalled(s Span) (total time.Duration) {
	for i := 1; i < len(l.frames); i++ {
		if l.frames[i].slow {
			total += s.Overlap(Span{l.frames[i-1].at, l.frames[i].at})
		}
	}
	return total
}

// Coarsest is the longest time between two frames with positions that reaches into a span.
func (l *Log) Coarsest(s Span) (longest time.Duration) {
	before := time.Duration(-1)
	for _, f := range l.frames {
		if !f.placed {
			continue
		}
		if gap := (Span{before, f.at}); before >= 0 && s.Overlap(gap) > 0 {
			longest = max(longest, gap.Length())
		}
		before = f.at
	}
	return longest
}

// Place takes an entity's position in the latest frame.
func (l *Log) Place(key slot.Key, at time.Duration, pos event.Vec) *Track {
	t := l.tracks.Of(key)
	t.add(at, pos)
	return t
}

// Track returns nil for an entity that was never seen.
func (l *Log) Track(key slot.Key) *Track { return l.tracks.Find(key) }
