package tui

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"ticktap/internal/app/debugger"
)

// patience is how long a pane waits for what it has just asked for, so that quick work doesn't flicker.
const patience = 3 * time.Millisecond

// A request is the reading of packets beside the screen. The zero value is idle.
type request[T any] struct {
	task  *debugger.Task[T]
	asked fetch
}

func (r *request[T]) pending() bool { return r.task != nil }

func (r *request[T]) cancel() {
	r.task.Cancel()
	r.task = nil
}

// keepFor cancels a request whose result would be of no use now.
func (r *request[T]) keepFor(now fetch) {
	if !now.sameSource(r.asked) {
		r.cancel()
	}
}

func (r *request[T]) start(s *scene, now fetch, count func(debugger.Reader) int, read func(context.Context, debugger.Reader, int) (T, error)) {
	reader, err := s.debug.Reader(now.search)
	if err == nil {
		now.count = count(reader)
	}
	r.asked = now
	r.task = debugger.Start(s.debug, func(ctx context.Context, _ func(float64)) (none T, _ error) {
		if err != nil {
			return none, err
		}
		return read(ctx, reader, now.count)
	})
	r.task.Done(patience)
}

// take returns the result and what it was asked for, or nil if there is none yet.
func (r *request[T]) take(s *scene) (result T, asked *fetch, err error) {
	if r.task == nil || s.interactive && !r.task.Done(0) {
		return result, nil, nil
	}
	result, err = r.task.Result()
	r.task = nil
	return result, new(r.asked), err
}

// packetCursor lets the cursor of the packet list run ahead of the position. To play a
// large snapshot takes longer than a key may, so that is done beside the screen.
type packetCursor struct {
	// number is the packet to go to, or 0. moves counts the moves.
	number, moves int
	// early is the rows that were moved by before there was a list.
	early int
	// seek prepares the way to the packet sought.
	seek   *debugger.Task[func()]
	sought int
}

func (s *scene) goToPacket(number int) {
	s.cursor.number, s.cursor.moves = number, s.cursor.moves+1
	if resting := s.debug.Player().Paused() && !s.debug.Hunting(); s.interactive && resting {
		s.pursue()
	} else {
		s.follow()
	}
}

// pursue follows the cursor if the way there is ready, and reports that. It prepares one seek at a time.
func (s *scene) pursue() bool {
	c := &s.cursor
	for c.number > 0 {
		wait := time.Duration(0)
		if c.seek == nil {
			work := s.debug.Timeline().PrepareSeek(s.debug.ConnID(), c.number)
			c.seek = debugger.Start(s.debug, func(ctx context.Context, _ func(float64)) (func(), error) { return work(ctx) })
			c.sought, wait = c.number, patience
		}
		if !c.seek.Done(wait) {
			return false
		}
		ready, err := c.seek.Result()
		if c.seek = nil; c.sought != c.number {
			continue
		}
		if err == nil { // or else the seek itself meets the error, and tells it
			ready()
		}
		return s.follow()
	}
	return false
}

// follow takes the position to the cursor, and reports whether that had run ahead.
func (s *scene) follow() bool {
	number := s.cursor.number
	s.cursor.seek.Cancel()
	if s.cursor.number, s.cursor.seek = 0, nil; number > 0 {
		s.run(fmt.Sprint("seek packet ", number))
	}
	return number > 0
}

// catchUp comes before input that needs the position.
func (a *app) catchUp() {
	if a.scene.cursor.early = 0; a.scene.follow() {
		a.refresh()
	}
}

// moveEarly makes up for the moves that came before the list, and reports whether there were any.
func (a *app) moveEarly() bool {
	list, inPackets := a.view.search.(*packetsPane)
	rows := a.scene.cursor.early
	if a.scene.cursor.early = 0; !inPackets || rows == 0 {
		return false
	}
	list.move(rows)
	return true
}

// pressInList takes the keys of the Packets view that leave the world as it is, and so need no new scene.
func (a *app) pressInList(msg tea.KeyPressMsg) bool {
	_, inPackets := a.view.search.(*packetsPane)
	if !inPackets || a.help.open || a.prompt.editing() {
		return false
	}
	moves := a.scene.cursor.moves
	if !a.view.focus.keys().press(msg) && !a.view.keys.press(msg) {
		return false
	}
	if followed := a.scene.cursor.moves != moves && a.scene.cursor.number == 0; followed {
		a.refresh()
	}
	return true
}
