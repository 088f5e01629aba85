package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/debugger"
	"ticktap/internal/app/query"
	"ticktap/internal/helper/hint"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/tui"
)

// errFailed is a check that didn't hold. It has said why already.
var errFailed = errors.New("the check failed")

// healthy is what is expected when nothing else is.
const healthy = "warnings + errors == 0"

// expectations holds the conditions that a recording must meet.
type expectations struct {
	sources    []string
	conditions []*query.Filter[query.Verdict]
	allowGaps  bool
}

func (e *expectations) addFlags(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&e.sources, "expect", nil, "fail unless `EXPR` holds, such as 'corrections <= 2' (repeatable)")
	cmd.Flags().BoolVar(&e.allowGaps, "allow-gaps", false, "let expectations pass although traffic is missing from the recording")
}

// compile checks the expressions before any work is done. With none, it expects health if orHealthy is set.
func (e *expectations) compile(orHealthy bool) error {
	if len(e.sources) == 0 && orHealthy {
		e.sources = []string{healthy}
	}
	for _, source := range e.sources {
		condition, err := query.Compile[query.Verdict](source)
		if condition == nil {
			return cmp.Or(err, errors.New("--expect is empty"))
		}
		e.conditions = append(e.conditions, condition)
	}
	return nil
}

// judge tries every condition on a finished session.
func (e *expectations) judge(out io.Writer, s *replay.Session) (verdict error) {
	var first *replay.Connection
	if conns := s.Connections(); len(conns) > 0 {
		first = s.Result(conns[0].ID)
	}
	v := query.VerdictOf(s, first, "")
	for _, condition := range e.conditions {
		text, holds, err := debugger.Expect(v, condition)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintln(out, text); err != nil {
			return err
		}
		if !holds {
			verdict = errFailed
		}
	}
	return verdict
}

// pass is the last word when all has held: what is missing from a recording may have held the fault.
func (e *expectations) pass(cmd *cobra.Command, s *replay.Session) error {
	switch {
	case s.Gap() == "":
	case e.allowGaps || strings.Contains(strings.Join(e.sources, " "), rule.RecordingGap.Name):
		say(cmd, "warning: only part was judged: %s", s.Gap())
	default:
		return hint.With(errors.New("an incomplete recording can't pass: "+s.Gap()), "record it again, or add --allow-gaps to judge what is there")
	}
	return nil
}

func checkCommand() *cobra.Command {
	var a analysis
	var expect expectations
	var script scriptFlags
	cmd := &cobra.Command{
		Use:   "check FILE",
		Short: "Fail until a fault is fixed",
		Long: "Judge a recording by --expect and --script, or with neither by whether it has any warning or error.\n" +
			"The exit status is 0 if all holds, 1 if not, and 2 if the question can't be answered.",
		Example: "  ticktap check session.ttap\n  ticktap check session.ttap --expect 'corrections <= 2' --expect 'found(\"orphan\") == 0'\n" +
			"  ticktap check bug.ttap --script bug.ticktap",
		GroupID: groupProve,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := expect.compile(script.path == ""); err != nil {
				return err
			}
			return a.with(cmd, args[0], func(in input) error {
				timeline := replay.NewTimeline(in.Log, in.options)
				// Only a script seeks, so only it needs the checkpoints that loading takes.
				if script.path != "" {
					if _, err := timeline.Load(math.MaxInt); err != nil {
						return fmt.Errorf("%s: %w", in.path, err)
					}
				}
				if err := in.finish(timeline.Head()); err != nil {
					return err
				}
				verdict := expect.judge(cmd.OutOrStdout(), timeline.Head())
				if script.path != "" && (verdict == nil || errors.Is(verdict, errFailed)) {
					tally, err := script.run(cmd, tui.New(tui.Options{Timeline: timeline, Title: filepath.Base(in.path), Paused: true}))
					switch {
					case err != nil:
						return err
					case tally.Failed > 0:
						return errFailed
					case tally.Tried+len(expect.conditions) == 0:
						say(cmd, "warning: nothing was checked, for %s has no expect; a bare check is 'expect %s'", script.path, healthy)
						return nil
					}
				}
				if verdict != nil {
					return verdict
				}
				return expect.pass(cmd, timeline.Head())
			})
		},
	}
	a.addFlags(cmd)
	expect.addFlags(cmd)
	script.addFlags(cmd, "run the debugger's commands in `FILE`, and fail if an expect does")
	return cmd
}
