//go:build linux

package main

import (
	"archive/zip"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ticktap/internal/dev/crowd"
	"ticktap/replay/ttap"
)

// report gives the median of some runs of each whole process.
func (b *bench) report(ctx context.Context) (string, error) {
	const runs = 7
	if b.replay == "" {
		return "not measured: name a file with -replay", nil
	}
	// The peer is spared the inflating.
	archive, err := zip.OpenReader(b.replay)
	if err != nil {
		return "", err
	}
	unpacked := filepath.Join(b.scratch, "replay")
	if err := errors.Join(os.CopyFS(unpacked, archive), archive.Close()); err != nil {
		return "", err
	}
	var costs [2][]cost
	for range runs {
		for i, args := range [][]string{{"node", filepath.Join(b.peers, "parse-replay.js"), unpacked}, {b.ticktap, "report", b.replay}} {
			c, err := costOf(command(ctx, args...))
			if err != nil {
				return "", err
			}
			costs[i] = append(costs[i], c)
		}
	}
	for _, all := range costs {
		slices.SortFunc(all, func(a, b cost) int { return cmp.Compare(a.time, b.time) })
	}
	peer, own := costs[0][runs/2], costs[1][runs/2]
	return fmt.Sprintf("minecraft-protocol %v, ticktap %v (%.1f× faster)", peer, own, float64(peer.time)/float64(own.time)), nil
}

// longRecordings reports on, and loads into the debugger, 600 mobs, which is 4,000 packets a second.
func (b *bench) longRecordings(ctx context.Context) (string, error) {
	var results []string
	script := filepath.Join(b.scratch, "seek.ticktap")
	if err := os.WriteFile(script, []byte("seek end\nseek 30:00\nexpect undecoded == 0\n"), 0o600); err != nil {
		return "", err
	}
	for _, length := range []time.Duration{time.Hour, 10 * time.Hour} {
		file, err := os.CreateTemp(b.scratch, "*.ttap")
		if err != nil {
			return "", err
		}
		log, err := ttap.Create(file, time.Now())
		if err != nil {
			return "", err
		}
		if err := errors.Join(crowd.Crowd{Mobs: 600, Length: length}.Write(log), log.Close()); err != nil {
			return "", err
		}
		c, err := costOf(command(ctx, b.ticktap, "report", file.Name()))
		if err != nil {
			return "", err
		}
		seeking, err := costOf(command(ctx, b.ticktap, "check", file.Name(), "--script", script))
		if err != nil {
			return "", err
		}
		results = append(results, fmt.Sprintf("%.0f h: report %v, debugger %v", length.Hours(), c, seeking))
	}
	return strings.Join(results, "; "), nil
}
