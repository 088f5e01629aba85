package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/verdict"
	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/tui"
)

// expectations holds the flags that say what a recording must meet.
type expectations struct {
	sources, ignores []string
	check            verdict.Check
}

func (e *expectations) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&e.sources, "expect", nil, "fail unless `EXPR` holds, such as 'corrections <= 2' (repeatable)")
	addIgnoreFlag(cmd, &e.ignores)
	cmd.Flags().BoolVar(&e.check.AllowGaps, "allow-gaps", false, "let expectations pass although the recording is cut short or has gaps")
}

func addIgnoreFlag(cmd *cobra.Command, sources *[]string) {
	cmd.Flags().StringArrayVar(sources, "ignore", nil, "accept the findings for which `EXPR` holds, such as 'rule == \"orphan\"' (repeatable)")
}

// compile checks the expressions before any work is done. With none, it expects health if orHealthy is set.
func (e *expectations) compile(orHealthy bool) (err error) {
	if len(e.sources) == 0 && orHealthy {
		e.sources = []string{verdict.Healthy}
	}
	e.check.Ignores, err = verdict.Ignores{}.With(e.ignores...)
	return cmp.Or(err, e.check.Expect(e.sources...))
}

// judge prints the verdict on a finished session. script may be nil.
func (e *expectations) judge(cmd *cobra.Command, in input, s *replay.Session, script *verdict.Script) error {
	e.check.Incomplete, e.check.Ignores.Rewind = in.Incomplete, in.session
	warning, err := e.check.Run(cmd.OutOrStdout(), s, script)
	if warning != "" {
		say(cmd, "warning: %s", warning)
	}
	return err
}

func checkCommand() *cobra.Command {
	var a analysis
	var expect expectations
	var script scriptFlags
	var format string
	run := func(cmd *cobra.Command, path string) error {
		if err := expect.compile(script.path == ""); err != nil {
			return err
		}
		return a.with(cmd, path, func(in input) error {
			timeline := replay.NewTimeline(in.Log, in.options)
			var run *verdict.Script
			// Only a script seeks, so only it needs the checkpoints that loading takes.
			if script.path != "" {
				if _, err := timeline.Load(math.MaxInt); err != nil {
					return fmt.Errorf("%s: %w", in.path, err)
				}
				run = &verdict.Script{Name: script.path, Run: func() (verdict.Tally, error) {
					screen := tui.New(tui.Options{Timeline: timeline, Title: filepath.Base(in.path), Paused: true})
					screen.Debugger().SetIgnores(expect.check.Ignores)
					return script.run(cmd, screen)
				}}
			}
			if err := in.finish(timeline.Head()); err != nil {
				return err
			}
			return expect.judge(cmd, in, timeline.Head(), run)
		})
	}
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Fail until a fault is fixed",
		Long: "Judge a recording by --expect and --script. If neither is given, any warning or error fails the check.\n" +
			"The exit status is 0 if the check passes, 1 if it fails, and 2 if the question can't be answered.",
		Example: "  ticktap check session.ttap\n  ticktap check session.ttap --expect 'corrections <= 2' --expect 'found(\"orphan\") == 0'\n" +
			"  ticktap check session.ttap --ignore 'rule == \"starved\" && label == \"Clock\"'\n  ticktap check bug.ttap --script bug.ticktap",
		GroupID: groupProve,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch strings.ToLower(format) {
			case "text":
				return run(cmd, args[0])
			case "junit":
				out, printed := cmd.OutOrStdout(), new(strings.Builder)
				cmd.SetOut(printed)
				err := run(cmd, args[0])
				return errors.Join(err, expect.check.WriteJUnit(out, filepath.Base(args[0]), printed.String(), err))
			}
			return hint.With(fmt.Errorf("there is no format %q", format), "the formats are text and junit")
		},
	}
	a.addFlags(cmd)
	expect.addFlags(cmd)
	script.addFlags(cmd, "run the debugger's commands in `FILE`, and fail if one of its expect commands fails")
	cmd.Flags().StringVar(&format, "format", "text", "text, or junit for the test report of a CI system")
	return cmd
}
