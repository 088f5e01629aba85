package tui

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"ticktap/internal/app/debugger"
)

const (
	// patience is how long a pane waits for what it has just asked for, so that quick work doesn't flicker.
	patience = 3 * time.Millisecond
	// followAfter is longer than the time between the repeats of a key that is held.
	followAfter = 80 * time.Millisecond
)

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

// packetCursor lets the cursor of the packet list run ahead of the position. To play a large
// snapshot takes longer than a key may, so the position follows when the keys pause.
type packetCursor struct {
	// number is the packet to go to, or 0. moves counts the moves, and timed is the last that has a timer.
	number, moves, timed int
	// early is the rows that were moved by before there was a list.
	early int
}

// followMsg comes a while after a move.
type followMsg struct{ move int }

func (c *packetCursor) later() tea.Cmd {
	if c.timed == c.moves {
		return nil
	}
	c.timed = c.moves
	msg := followMsg{c.moves}
	return tea.Tick(followAfter, func(time.Time) tea.Msg { return msg })
}

func (s *scene) goToPacket(number int) {
	s.cursor.number = number
	if s.cursor.moves++; !s.interactive || !s.debug.Player().Paused() || s.debug.Hunting() {
		s.cursor.timed = s.cursor.moves
		s.follow()
	}
}

// follow takes the position to the cursor, and reports whether that had run ahead.
func (s *scene) follow() bool {
	number := s.cursor.number
	if s.cursor.number = 0; number > 0 {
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
