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
	"golang.org/x/sync/errgroup"

	"ticktap/internal/crowd"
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

// manyClients measures one client's delay alone, and beside others of which one never reads.
func (b *bench) manyClients(ctx context.Context) (string, error) {
	const clients, samples, movesPerTick = 200, 3000, 10
	g := b.minecraft()
	r, own, err := b.open(ctx, g, b.tap(0, "mc", ""))
	if err != nil {
		return "", err
	}
	alone, err := delays(own, samples)
	if err != nil {
		return "", err
	}
	others := make([]stream, clients-1)
	for i := range others {
		if others[i], err = r.join(ctx, g); err != nil {
			return "", err
		}
	}
	go func() { _ = others[0].send(1 << 30) }() // it blocks until the socket closes
	busy, stop := context.WithCancel(ctx)
	var players errgroup.Group
	for _, s := range others[1:] {
		players.Go(func() (err error) {
			for beat := time.Tick(crowd.Tick); busy.Err() == nil && err == nil; <-beat {
				if err = s.send(movesPerTick); err == nil {
					err = s.receive(movesPerTick)
				}
			}
			return err
		})
	}
	among, err := delays(own, samples)
	stop()
	if err := errors.Join(err, players.Wait()); err != nil {
		return "", err
	}
	return fmt.Sprintf("median %.0f µs alone and %.0f µs among %d (99th percentile %.0f and %.0f), in %.0f MB",
		quantile(alone, 0.5), quantile(among, 0.5), clients, quantile(alone, 0.99), quantile(among, 0.99), peakMB(r.cmd.Process)), r.finish()
}
