//go:build linux

// Compare measures a ticktap binary beside other relays and parsers, on
// loopback, and prints a Markdown table. .ci/compare builds and runs it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"regexp"
	"syscall"
	"time"
)

// limit ends the whole run, and every process that it started.
const limit = 10 * time.Minute

// bench is what the measurements share.
type bench struct {
	ticktap, peers, replay string
	// scratch is a folder for recordings.
	scratch string
}

func main() {
	var b bench
	flag.StringVar(&b.ticktap, "ticktap", "ticktap", "the `binary` to measure")
	flag.StringVar(&b.peers, "peers", "internal/dev/interop/peers", "the `folder` of the JavaScript peers")
	flag.StringVar(&b.replay, "replay", "", "a ReplayMod `file` to parse")
	only := flag.String("only", "", "run the measurements whose names match this `pattern`")
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string) error {
	chosen, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	if b.scratch, err = os.MkdirTemp("", "ticktap-compare-"); err != nil {
		return err
	}
	fmt.Print("| Measurement | Result |\n|---|---|\n")
	for _, m := range []struct {
		name    string
		measure func(context.Context) (string, error)
	}{
		{"move delay", func(ctx context.Context) (string, error) { return b.delay(ctx, b.minecraft()) }},
		{"message delay", func(ctx context.Context) (string, error) { return b.delay(ctx, b.webSocket()) }},
		{"move burst", func(ctx context.Context) (string, error) { return b.burst(ctx, b.minecraft()) }},
		{"message burst", func(ctx context.Context) (string, error) { return b.burst(ctx, b.webSocket()) }},
		{"report", b.report},
		{"live displays", b.liveDisplays},
		{"many clients", b.manyClients},
		{"long recordings", b.longRecordings},
	} {
		if !chosen.MatchString(m.name) {
			continue
		}
		own, end := context.WithCancel(ctx)
		result, failure := m.measure(own)
		if end(); failure != nil {
			result, err = "failed", errors.Join(err, fmt.Errorf("%s: %w", m.name, failure))
		}
		fmt.Printf("| %s | %s |\n", m.name, result)
	}
	return errors.Join(err, os.RemoveAll(b.scratch))
}
