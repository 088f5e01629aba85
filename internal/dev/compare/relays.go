//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The relays take turns, so that the machine's moods fall on all alike.
const rounds, perRound = 12, 250

// delays sends a thousand updates a second, and returns how long each took.
func delays(s stream, count int) ([]time.Duration, error) {
	sent, took := make(chan time.Time, count), make([]time.Duration, count)
	received := make(chan error, 1)
	go func() {
		for i := range took {
			if err := s.receive(1); err != nil {
				received <- err
				return
			}
			now := time.Now()
			took[i] = now.Sub(<-sent)
		}
		received <- nil
	}()
	beat := time.Tick(time.Millisecond)
	for range count {
		<-beat
		sent <- time.Now()
		if err := s.send(1); err != nil {
			return nil, err
		}
	}
	return took, <-received
}

// quantile is in microseconds.
func quantile(all []time.Duration, q float64) float64 {
	slices.Sort(all)
	return float64(all[int(q*float64(len(all)))]) / float64(time.Microsecond)
}

func (b *bench) delay(ctx context.Context, g game) (string, error) {
	streams, took := make([]stream, len(g.relays)), make([][]time.Duration, len(g.relays))
	var last *route
	for i, through := range g.relays {
		var err error
		if last, streams[i], err = b.open(ctx, g, through); err != nil {
			return "", fmt.Errorf("%s: %w", through.name, err)
		}
	}
	for range rounds {
		for i, s := range streams {
			more, err := delays(s, perRound)
			if err != nil {
				return "", fmt.Errorf("%s: %w", g.relays[i].name, err)
			}
			took[i] = append(took[i], more...)
		}
	}
	var results []string
	for i, through := range g.relays {
		median := quantile(took[i], 0.5)
		results = append(results, fmt.Sprintf("%s %.0f µs (%.2f×)", through.name, median, median/quantile(took[0], 0.5)))
	}
	if err := last.finish(); err != nil {
		return "", err
	}
	return strings.Join(results, ", "), b.checkRecorded(ctx, last.file, rounds*perRound)
}

func (b *bench) burst(ctx context.Context, g game) (string, error) {
	var results []string
	for i, through := range g.relays {
		r, s, err := b.open(ctx, g, through)
		if err != nil {
			return "", fmt.Errorf("%s: %w", through.name, err)
		}
		began, sent := time.Now(), make(chan error, 1)
		rate := func() float64 { return float64(through.burst) / time.Since(began).Seconds() / 1000 }
		go func() { sent <- s.send(through.burst) }()
		if err := errors.Join(s.receive(through.burst), <-sent); err != nil {
			return "", fmt.Errorf("%s: %w", through.name, err)
		}
		results = append(results, fmt.Sprintf("%s %.0f k/s", through.name, rate()))
		if i < len(g.relays)-1 {
			continue
		}
		err = r.finish()
		results = append(results, fmt.Sprintf("or %.0f k/s until all are on disk and analysed", rate()))
		if err := errors.Join(err, b.checkRecorded(ctx, r.file, through.burst)); err != nil {
			return "", err
		}
	}
	return strings.Join(results, ", "), nil
}
