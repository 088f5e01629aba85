package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/tui"
)

var errNoTerminal = hint.With(errors.New("replay needs a terminal"), "in a script, use 'ticktap report', 'state' or 'events'")

func replayCommand() *cobra.Command {
	var a analysis
	var at timeFlag
	var screen screenFlags
	var script scriptFlags
	var follow bool
	cmd := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Open a recording in the debugger",
		Example: "  ticktap replay session.ttap\n  ticktap replay capture.pcapng --at 1:02.5\n  ticktap replay --follow Saved/Logs/MyGame.log",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if follow {
				return followLog(cmd, args[0], &a, screen)
			}
			var given *replay.Options
			if script.path == "" {
				a.unsurveyed = func(o replay.Options) { given = &o }
			}
			return a.with(cmd, args[0], func(in input) error {
				// The screen takes its keys from the terminal itself when the recording came through standard input.
				if piped := args[0] == "-" && term.IsTerminal(int(os.Stdout.Fd())); !piped && !hasTerminal() {
					return errNoTerminal

				}
				ctx, stop := interruptible(cmd)
				defer stop()
				view := tui.New(tui.Options{
					Timeline: replay.NewTimeline(in.Log, in.options), Title: filepath.Base(in.path),
					At: max(in.WindowStart(), min(at.Duration, in.Log.Horizon())), Paused: at.set || script.path != "", Warnings: in.Warnings, ASCII: screen.onlyASCII(),
				})
				if given != nil {
					view.Debugger().Survey(*given)
				}
				// A failed expectation is what a bug report's script is for.
				if script.path != "" {
					if _, err := script.run(cmd, view); err != nil {
						return err
					}
				}
				view.OnSave(saveBundle(in.Log))
				return view.Run(ctx)
			})
		},
	}
	a.addFlags(cmd)
	screen.addFlags(cmd)
	script.addFlags(cmd, "run the debugger's commands in `FILE` first, and open where they end")
	cmd.Flags().Var(&at, "at", "start paused at this moment")
	cmd.Flags().BoolVar(&follow, "follow", false, "keep reading a log that Unreal is writing, also across restarts")
	cmd.MarkFlagsMutuallyExclusive("follow", "at")
	cmd.MarkFlagsMutuallyExclusive("follow", "script")
	return cmd
}

// followLog shows a log as it grows.
func followLog(cmd *cobra.Command, path string, a *analysis, screen screenFlags) error {
	options, err := a.options()
	if err != nil {
		return err
	}
	const mostNotices = 8 // more than the importer has
	notices := make(chan string, mostNotices)
	log, stopReading, err := replay.Follow(path, func(text string) { notices <- text })
	if err != nil {
		return err
	}
	if !hasTerminal() {
		return errors.Join(errNoTerminal, stopReading())
	}
	warnOfIdleFlags(cmd, record.Unreal)
	ctx, stop := interruptible(cmd)
	defer stop()
	view := tui.New(tui.Options{Timeline: replay.NewTimeline(log, options), Title: filepath.Base(path), Notices: notices, ASCII: screen.onlyASCII()})
	view.OnSave(saveBundle(log))
	return errors.Join(view.Run(ctx), stopReading())
}
