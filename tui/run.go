// Package tui is the terminal screen: an entity table, a map, details,
// findings and a timeline, over a recording that may still be growing.
//
// Each change of time yields a scene. Panes draw the scene and own their keys,
// and the help is derived from those keys.
package tui

import (
	"context"
	"errors"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"ticktap/replay"
)

// Options says what to show.
type Options struct {
	// Timeline belongs to Run until it returns.
	Timeline *replay.Timeline
	// Title is the file's name, or the server.
	Title string
	// Join is the address for a client to join. It is empty for a file.
	Join string
	// File is where a live recording is being saved.
	File string
	// At is the moment to start from.
	At     time.Duration
	Paused bool
	// Warnings are shown until they are dismissed.
	Warnings []string
	// Notices carries trouble from the tap. It may be nil.
	Notices <-chan string
}

// Run shows the screen until the user quits or ctx ends, and then returns nil.
// It handles no signals. The terminal is restored on every exit, a panic included.
func Run(ctx context.Context, o Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	program := tea.NewProgram(newApp(o), tea.WithoutSignalHandler())
	go forward(ctx, o.Notices, program)
	if _, err := program.Run(); err != nil && !errors.Is(err, tea.ErrInterrupted) {
		return fmt.Errorf("the screen failed: %w", err)
	}
	return nil
}

// forward passes notices to the program, and asks it to quit when ctx ends.
func forward(ctx context.Context, notices <-chan string, program *tea.Program) {
	for {
		select {
		case <-ctx.Done():
			program.Quit()
			return
		case text, open := <-notices:
			if !open {
				notices = nil
				continue
			}
			program.Send(noticeMsg(text))
		}
	}
}
