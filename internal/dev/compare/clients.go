//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"ticktap/internal/dev/crowd"
)

const clients, movesPerTick = 200, 10

// manyClients measures one client's delay beside others, of which one never reads.
// socat gives each a process of its own, so its delay is what the machine adds.
func (b *bench) manyClients(ctx context.Context) (string, error) {
	g := b.minecraft()
	relays := []relay{socat(0), b.tap(0, "mc", "")}
	crowds, took := make([][]stream, len(relays)), make([][]time.Duration, len(relays))
	var last *route
	for i, through := range relays {
		r, own, err := b.open(ctx, g, through)
		for crowds[i], last = []stream{own}, r; len(crowds[i]) < clients && err == nil; {
			own, err = r.join(ctx, g)
			crowds[i] = append(crowds[i], own)
		}
		if err != nil {
			return "", fmt.Errorf("%s: %w", through.name, err)
		}
		go func() { _ = crowds[i][1].send(1 << 30) }() // it blocks until the socket closes
	}
	for range rounds {
		for i, all := range crowds {
			more, err := delaysAmong(ctx, all[0], all[2:])
			if err != nil {
				return "", fmt.Errorf("%s: %w", relays[i].name, err)
			}
			took[i] = append(took[i], more...)
		}
	}
	var results []string
	for i, through := range relays {
		results = append(results, fmt.Sprintf("%s %.0f µs (99th percentile %.0f)", through.name, quantile(took[i], 0.5), quantile(took[i], 0.99)))
	}
	return fmt.Sprintf("%s, in %.0f MB", strings.Join(results, ", "), peakMB(last.cmd.Process)), last.finish()
}

// delaysAmong is a round of [delays] while the others get their moves at the same instant of every tick.
func delaysAmong(ctx context.Context, own stream, others []stream) ([]time.Duration, error) {
	busy, stop := context.WithCancel(ctx)
	var players errgroup.Group
	for _, s := range others {
		players.Go(func() (err error) {
			for beat := time.Tick(crowd.Tick); busy.Err() == nil && err == nil; <-beat {
				if err = s.send(movesPerTick); err == nil {
					err = s.receive(movesPerTick)
				}
			}
			return err
		})
	}
	took, err := delays(own, perRound)
	stop()
	return took, errors.Join(err, players.Wait())
}
