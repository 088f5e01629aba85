package cli

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/tui"
)

func replayCommand() *cobra.Command {
	var a analysis
	var at timeFlag
	var screen screenFlags
	var script scriptFlags
	cmd := &cobra.Command{
		Use:     "replay FILE",
		Short:   "Open a recording in the debugger",
		Example: "  ticktap replay session.ttap\n  ticktap replay capture.pcapng --at 1:02.5",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.with(cmd, args[0], func(in input) error {
				// The screen takes its keys from the terminal itself when the recording came through standard input.
				if piped := args[0] == "-" && term.IsTerminal(int(os.Stdout.Fd())); !piped && !hasTerminal() {
					return hint.With(errors.New("replay needs a terminal"), "in a script, use 'ticktap report', 'state' or 'events'")
				}
				ctx, stop := interruptible(cmd)
				defer stop()
				view := tui.New(tui.Options{
					Timeline: replay.NewTimeline(in.Log, in.options), Title: filepath.Base(in.path),
					At: max(in.WindowStart(), min(at.Duration, in.Log.Horizon())), Paused: at.set || script.path != "", Warnings: in.Warnings, ASCII: screen.onlyASCII(),
				})
				// A failed expectation is what a bug report's script is for.
				if script.path != "" {
					if _, err := script.run(cmd, view); err != nil {
						return err
					}
				}
				view.OnClip(saveBundle(in.Log))
				return view.Run(ctx)
			})
		},
	}
	a.addFlags(cmd)
	screen.addFlags(cmd)
	script.addFlags(cmd, "run the debugger's commands in `FILE` first, and open where they end")
	cmd.Flags().Var(&at, "at", "start paused at this moment")
	return cmd
}
