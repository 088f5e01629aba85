package cli

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/app/live"
	"ticktap/internal/app/load"
	"ticktap/internal/helper/timecode"
	"ticktap/replay"
	"ticktap/replay/ttap"
	"ticktap/tap/link"
	"ticktap/tui"
)

// liveFlags holds the flags of the commands that tap a running game.
type liveFlags struct {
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
}

func (l *liveFlags) addFlags(cmd *cobra.Command) {
	l.analysis.addFlags(cmd)
	l.output.addFlags(cmd, "record to `FILE` (default: a dated file in the state folder)")
	l.linkFlags.addFlags(cmd)
	l.screenFlags.addFlags(cmd)
	cmd.Flags().BoolVar(&l.headless, "headless", false, "record without the screen (the default when there is no terminal)")
	cmd.Flags().Var(&l.duration, "duration", "stop after this long")
	l.maxSize = defaultMaxSize
	cmd.Flags().Var(&l.maxSize, "max-size", "stop saving at this size, while the game goes on; 0 means no limit")
}

// run records s and shows it until the user, a signal or --duration ends it.
func (l *liveFlags) run(cmd *cobra.Command, s live.Source) error {
	options, err := l.options()
	if err != nil {
		return err
	}
	ctx, stopSignals := interruptible(cmd)
	defer stopSignals()
	log, path, err := l.CreateLog(time.Now())
	if err != nil {
		return err
	}
	log.Cap(int64(l.maxSize))

	run := live.Options{
		Source: s, Log: log, Analysis: options, Decoder: l.decoder, Link: link.New(l.conditions),
		Say: func(format string, args ...any) { say(cmd, format, args...) },
	}
	if l.duration.set {
		run.Duration = &l.duration.Duration
	}
	if l.command != nil {
		// The user's own program gets the terminal as it is.
		run.Command = &live.Command{Args: l.command, Stdin: cmd.InOrStdin(), Stdout: os.Stdout, Stderr: os.Stderr}
	}
	pipeline := live.New(run)
	commandErr, err := pipeline.Run(ctx, func(ctx context.Context) error {
		if l.headless || l.command != nil || !hasTerminal() {
			return pipeline.Narrate()
		}
		view := tui.New(tui.Options{
			Timeline: replay.NewTimeline(log, options), Title: s.Title, Join: s.Join, File: path, Notices: pipeline.Notices(),
			Tap: &controls{pipeline, run.Link}, ASCII: l.onlyASCII(),
		})
		view.OnSave(saveBundle(log))
		return view.Run(ctx)
	})
	if errors.Is(log.Err(), ttap.ErrCapped) {
		say(cmd, "recorded to %s, but %v; the rest, up to %s, was not saved. The cap of %s is set by --max-size", path, log.Err(), timecode.Format(log.Horizon()), &l.maxSize)
	} else {
		say(cmd, "recorded %s to %s", timecode.Format(log.Horizon()), path)
	}
	if err == nil {
		err = load.NeedConnection(path, log, l.conn)
	}
	if err == nil {
		err = l.judge(cmd, input{&replay.Recording{Log: log}, path, options})
	}
	return cmp.Or(errors.Join(err, log.Close()), commandErr)
}
