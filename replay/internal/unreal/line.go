package unreal

import (
	"bytes"
	"strconv"
	"time"

	"ticktap/replay/ttap"
)

// noFrame is the frame of a line without a prefix.
const noFrame = -1

// line is one line of a log, taken apart. Its slices last until the next is read.
type line struct {
	stamp, category, message []byte
	frame                    int
	warning                  bool
}

func has(text []byte, start string) bool {
	return len(text) >= len(start) && string(text[:len(start)]) == start
}

// longestField is longer than any time, category or level.
const longestField = 64

func index(text []byte, end byte) int {
	return bytes.IndexByte(text[:min(len(text), longestField)], end)
}

// split takes apart "[time][frame]LogCategory: Level: message". All but the message may be missing.
func split(text []byte) line {
	l := line{frame: noFrame}
	if end := index(text, ']'); has(text, "[") && end > 1 && isDigit(text[1]) {
		l.stamp, text = text[1:end], text[end+1:]
		if end = index(text, ']'); has(text, "[") && end > 0 {
			if frame := digits(bytes.TrimLeft(text[1:end], " ")); frame >= 0 {
				l.frame, text = frame, text[end+1:]
			}
		}
	}
	if end := index(text, ':'); has(text, "Log") && end > 0 && bytes.IndexByte(text[:end], ' ') < 0 {
		l.category, text = text[:end], bytes.TrimPrefix(text[end+1:], []byte(" "))
	}
	for _, level := range [...]string{"Warning: ", "Error: ", "Display: ", "Verbose: ", "VeryVerbose: "} {
		if has(text, level) {
			l.warning, text = level == "Warning: ", text[len(level):]
			break
		}
	}
	l.message = text
	return l
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// digits returns a small whole number, or -1.
func digits(text []byte) (n int) {
	const most = 9
	if len(text) == 0 || len(text) > most {
		return -1
	}
	for _, b := range text {
		if !isDigit(b) {
			return -1
		}
		n = n*10 + int(b-'0')
	}
	return n
}

// millis reads a date, seconds since the start, or a timecode. A timecode's frames are of an unknown length, and are left out.
func millis(stamp []byte) (ms int64, ok bool) {
	const date, timecode = "2006.01.02-15.04.05:000", "15:04:05"
	field := func(at, length int) int {
		n := digits(stamp[at : at+length])
		ok = ok && n >= 0
		return n
	}
	switch ok = true; {
	case len(stamp) == len(date) && stamp[10] == '-':
		ms = time.Date(field(0, 4), time.Month(field(5, 2)), field(8, 2), field(11, 2), field(14, 2), field(17, 2), 0, time.UTC).UnixMilli()
		ms += int64(field(20, 3))
	case len(stamp) >= len(timecode) && stamp[2] == ':':
		ms = int64(field(0, 2)*3600+field(3, 2)*60+field(6, 2)) * 1000
	default:
		seconds, err := strconv.ParseFloat(string(stamp), 64)
		ms, ok = int64(seconds*1000+0.5), err == nil && seconds < ttap.MaxTime.Seconds()
	}
	return ms, ok
}

const (
	// disorder is how far back, in milliseconds, a line of another thread may be. A larger step is a clock that was set.
	disorder = 1000
	// longestPause is what a step forward counts for at most, so that one wrong date can't use up a recording's year.
	longestPause = 24 * time.Hour
)

// clock turns the times of lines into one that starts at 0 and never goes back.
type clock struct {
	now     time.Duration
	last    int64
	started bool
}

func (c *clock) read(stamp []byte) {
	ms, ok := millis(stamp)
	step := ms - c.last
	if !ok || c.started && step < 0 && step >= -disorder {
		return
	}
	if c.started && step > 0 {
		c.now = min(c.now+time.Duration(min(step, longestPause.Milliseconds()))*time.Millisecond, ttap.MaxTime)
	}
	c.last, c.started = ms, true
}
