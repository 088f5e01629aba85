//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/creack/pty"

	"ticktap/internal/dev/crowd"
)

// liveDisplays measures the processor time of a tap with its screen open.
func (b *bench) liveDisplays(ctx context.Context) (string, error) {
	const displays, warmUp, ticks = 10_000, 40, 400
	r, err := b.prepare(ctx, b.tap(0, "mc", ""))
	if err != nil {
		return "", err
	}
	r.cmd.Env = append(os.Environ(), "TERM=xterm-256color")
	terminal, err := pty.StartWithSize(r.cmd, &pty.Winsize{Cols: 200, Rows: 60})
	if err != nil {
		return "", err
	}
	defer terminal.Close()
	go func() { _, _ = io.Copy(io.Discard, terminal) }() // it ends with the process
	joined, err := r.join(ctx, game{join: joinCrowd(crowd.Crowd{Displays: displays})})
	if err != nil {
		return "", err
	}
	s, beat := joined.(*minecraftStream), time.Tick(crowd.Tick)
	var before time.Duration
	var began time.Time
	for tick := 0; tick < warmUp+ticks && err == nil; tick++ {
		if <-beat; tick == warmUp {
			before, err = cpuTime(r.cmd.Process)
			began = time.Now()
		}
		err = errors.Join(err, s.carry(s.script.At(tick)))
	}
	after, failure := cpuTime(r.cmd.Process)
	result := fmt.Sprintf("%.2f of a core and %.0f MB", float64(after-before)/float64(time.Since(began)), peakMB(r.cmd.Process))
	return result, errors.Join(err, failure, r.finish(), b.checkRecorded(ctx, r.file, ticks*displays/2))
}
