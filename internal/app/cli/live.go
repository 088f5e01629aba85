package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/replay"
	"ticktap/replay/external"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tui"
)

// live holds the flags of the commands that tap a running game.
type live struct {
	analysis
	output
	linkFlags
	screenFlags
	headless bool
	duration timeFlag
	maxSize  sizeFlag
	expect   expectations
	// command is what to run against the tap, if anything.
	command []string
	// link is the simulated network. It is set before a source runs.
	link *link.Link
}

func (l *live) addFlags(cmd *cobra.Command) {
	l.analysis.addFlags(cmd)
	l.output.addFlags(cmd, "record to `FILE` (default: a dated file in the state folder)")
	l.linkFlags.addFlags(cmd)
	l.screenFlags.addFlags(cmd)
	cmd.Flags().BoolVar(&l.headless, "headless", false, "record without the screen, as when there is no terminal")
	cmd.Flags().Var(&l.duration, "duration", "stop after this long")
	l.maxSize = defaultMaxSize
	cmd.Flags().Var(&l.maxSize, "max-size", "stop saving at this size, while the game goes on; 0 for no cap")
}

// source is a tap that is ready to run.
type source struct {
	// title names the server, and join is the address that clients use.
	title, join string
	// run taps until ctx ends or there is no more to come. Trouble that
	// doesn't stop it goes to notify.
	run func(ctx context.Context, recorder *tap.Recorder, notify func(error)) error
}

// liveRun is one run of a tap, from its first record to the closed file.
type liveRun struct {
	source
	cmd      *cobra.Command
	options  replay.Options
	decoder  string
	link     *link.Link
	log      *ttap.Log
	path     string
	notices  chan string
	controls *controls
}

// run records s and shows it until the user, a signal or --duration ends it.
func (l *live) run(cmd *cobra.Command, s source) error {
	options, err := l.options()
	if err != nil {
		return err
	}
	ctx, stopSignals := interruptible(cmd)
	defer stopSignals()
	log, path, err := l.createLog(time.Now())
	if err != nil {
		return err
	}
	log.Cap(int64(l.maxSize))
	ctx, stopBecause := context.WithCancelCause(ctx)
	stop := func() { stopBecause(nil) }
	defer stop()
	if l.duration.set {
		defer time.AfterFunc(l.duration.Duration, func() { stopBecause(errTimeUp) }).Stop()
	}

	l.link = link.New(l.conditions)
	r := &liveRun{s, cmd, options, l.decoder, l.link, log, path, make(chan string, 16), &controls{link: l.link}}
	tapped := make(chan error, 1)
	go func() { tapped <- r.tap(ctx) }()
	driven := make(chan error, 1)
	if l.command == nil {
		driven <- nil
	} else {
		go func() {
			defer stop()
			driven <- l.drive(ctx, cmd, s.join)
		}()
	}
	if l.headless || l.command != nil || !hasTerminal() {
		err = r.narrate(replay.NewSession(log, options))
	} else {
		view := tui.New(tui.Options{
			Timeline: replay.NewTimeline(log, options), Title: s.title, Join: s.join, File: path, Notices: r.notices,
			Tap: r.controls, ASCII: l.onlyASCII(),
		})
		view.OnClip(bundler{log: log}.save)
		err = view.Run(ctx)
	}
	stop()
	err, outcome := errors.Join(err, <-tapped), <-driven
	if errors.Is(log.Err(), ttap.ErrCapped) {
		say(cmd, "recorded to %s, but %v; the rest, up to %s, was not saved. The cap of %s is set by --max-size", path, log.Err(), timecode.Format(log.Horizon()), &l.maxSize)
	} else {
		say(cmd, "recorded %s to %s", timecode.Format(log.Horizon()), path)
	}
	if err == nil {
		err = l.judge(r)
	}
	return cmp.Or(errors.Join(err, log.Close()), outcome)
}

// tap runs the source and then finishes the recording.
func (r *liveRun) tap(ctx context.Context) error {
	var log tap.Log = &watchedLog{Log: r.log, notify: r.notify}
	finishDecoding := func() error { return nil }
	if r.decoder != "" {
		tee := external.NewTee(log, r.decoder, r.notify)
		log, finishDecoding = tee, tee.Close
	}
	recorder := tap.NewRecorder(log)
	r.controls.recorder.Store(recorder)
	r.link.NoteTo(recorder.Set)
	if m := r.options.Mapping; m != nil {
		recorder.Set(record.MappingKey, m.Source)
	}
	guess := liveGuess{liveRun: r, surveyor: replay.NewSurveyor(r.log), done: r.options.Mapping != nil}
	watching, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { guess.watch(watching, recorder.Set) })

	err := r.run(ctx, recorder, r.notify)
	stopWatching()
	watcher.Wait()
	err = errors.Join(err, recorder.Close(), finishDecoding())
	guess.look(func(key, value string) {
		err = errors.Join(err, r.log.Append(record.NewSetting(r.log.Horizon(), key, value)))
	}, true)
	if lost := r.log.Finish(); lost != nil && !errors.Is(lost, ttap.ErrCapped) {
		err = errors.Join(err, hint.With(fmt.Errorf("the end of the recording was not saved: %w", lost), "the file opens up to that point"))
	}
	return err
}

// notify never blocks the tap: when notices pile up, the newest are dropped.
func (r *liveRun) notify(err error) {
	select {
	case r.notices <- withAdvice(err):
	default:
	}
}

// watchedLog tells when the disk stops taking the recording.
type watchedLog struct {
	*ttap.Log
	notify  func(error)
	failing bool
}

func (w *watchedLog) Advance(now time.Duration) {
	w.Log.Advance(now)
	err := w.Err()
	if err != nil && !w.failing {
		w.notify(fmt.Errorf("the game goes on, but the recording isn't being saved: %w", err))
	}
	w.failing = err != nil
}
