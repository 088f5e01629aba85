// Package live runs a tap: from a source of traffic, through the recorder, any
// external decoder and the guessing of a mapping, to a finished recording.
package live

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/replay/external"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
	"ticktap/tap"
	"ticktap/tap/link"
)

// Source is a tap that is ready to run.
type Source struct {
	// Title names the server, and Join is the address that clients use.
	Title, Join string
	// Run taps until ctx ends or there is no more to come. Trouble that doesn't stop it goes to notify.
	Run func(ctx context.Context, recorder *tap.Recorder, network *link.Link, notify func(error)) error
}

// Options describe one run of a tap.
type Options struct {
	Source   Source
	Log      *ttap.Log
	Analysis replay.Options
	// Decoder is the command of an external decoder, or empty.
	Decoder string
	// Link is the simulated network.
	Link *link.Link
	// Duration, unless it is nil, ends the run after that long.
	Duration *time.Duration
	// Command, unless it is nil, runs against the tap, and its end ends the run.
	Command *Command
	// Say tells the user a line of progress.
	Say func(format string, args ...any)
}

// maxNotices is how many notices may wait for a reader.
const maxNotices = 16

// Pipeline is one run of a tap, from its first record to the finished recording.
type Pipeline struct {
	options Options
	notices chan string
	// recorder is nil until the tap has started.
	recorder atomic.Pointer[tap.Recorder]
}

// New returns a pipeline that has yet to run.
func New(o Options) *Pipeline { return &Pipeline{options: o, notices: make(chan string, maxNotices)} }

// Notices tells of trouble that doesn't stop the tap.
func (p *Pipeline) Notices() chan string { return p.notices }

// Mark starts a named segment, or ends one when name is empty.
func (p *Pipeline) Mark(name string) {
	if r := p.recorder.Load(); r != nil {
		r.Mark(name)
	}
}

// Set writes a setting into the recording.
func (p *Pipeline) Set(key, value string) {
	if r := p.recorder.Load(); r != nil {
		r.Set(key, value)
	}
}

// Run records until show returns, and then finishes the recording. The context of show ends with ctx, the
// duration or the command. commandErr is how the command fared, and err is trouble with the tap or with show.
func (p *Pipeline) Run(ctx context.Context, show func(context.Context) error) (commandErr, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if d := p.options.Duration; d != nil {
		defer time.AfterFunc(*d, func() { stop(errTimeUp) }).Stop()
	}
	var running sync.WaitGroup
	var tapErr error
	running.Go(func() { tapErr = p.tap(ctx) })
	if p.options.Command != nil {
		running.Go(func() {
			defer stop(nil)
			commandErr = p.drive(ctx)
		})
	}
	err = show(ctx)
	stop(nil)
	running.Wait()
	return commandErr, errors.Join(err, tapErr)
}

// tap runs the source and then finishes the recording.
func (p *Pipeline) tap(ctx context.Context) error {
	var log tap.Log = &watchedLog{Log: p.options.Log, notify: p.notify}
	finishDecoding := func() error { return nil }
	if p.options.Decoder != "" {
		tee := external.NewTee(log, p.options.Decoder, p.notify)
		log, finishDecoding = tee, tee.Close
	}
	recorder := tap.NewRecorder(log)
	p.recorder.Store(recorder)
	p.options.Link.NoteTo(recorder.Set)
	if m := p.options.Analysis.Mapping; m != nil {
		recorder.Set(record.MappingKey, m.Source)
	}
	for _, setting := range p.options.Analysis.Types() {
		recorder.Set(setting.Key, setting.Value)
	}
	guess := guesser{log: p.options.Log, notify: p.notify, surveyor: replay.NewSurveyor(p.options.Log), done: p.options.Analysis.Mapping != nil}
	watching, stopWatching := context.WithCancel(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() { guess.watch(watching, recorder.Set) })

	err := p.options.Source.Run(ctx, recorder, p.options.Link, p.notify)
	stopWatching()
	watcher.Wait()
	err = errors.Join(err, recorder.Close(), finishDecoding())
	guess.look(func(key, value string) {
		err = errors.Join(err, p.options.Log.Append(record.NewSetting(p.options.Log.Horizon(), key, value)))
	}, true)
	if lost := p.options.Log.Finish(); lost != nil && !errors.Is(lost, ttap.ErrCapped) {
		err = errors.Join(err, hint.With(fmt.Errorf("the end of the recording was not saved: %w", lost), "the file opens up to that point"))
	}
	return err
}

// notify never blocks the tap: when notices pile up, the newest are dropped.
func (p *Pipeline) notify(err error) {
	select {
	case p.notices <- hint.Line(err):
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
