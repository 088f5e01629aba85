package cli

import (
	"errors"
	"os/exec"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
)

// commandHelp ends the help of a tap that can judge a run.
const commandHelp = "\n\nAfter --, give a bot or test to run. It finds the tap's address in TICKTAP_ADDR. When it ends, the\n" +
	"recording is judged in the same way as by 'ticktap check'.\nThe command fails if it is still running when --duration ends."

// addJudging adds the flags, and accepts the arguments, of a tap that can judge a run.
func (l *liveFlags) addJudging(cmd *cobra.Command, target string) {
	l.expect.addFlags(cmd)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			if args, l.command = args[:dash], args[dash:]; len(l.command) == 0 {
				return errors.New("missing COMMAND after --")
			}
			if _, err := exec.LookPath(l.command[0]); err != nil {
				return hint.With(err, "after -- comes a program and its arguments; for a pipeline, write sh -c '…'")
			}
		}
		return errors.Join(needs(target)(cmd, args), l.expect.compile(l.command != nil || len(l.expect.ignores) > 0))
	}
}

// judge tries the expectations on the finished recording.
func (l *liveFlags) judge(cmd *cobra.Command, in input) (err error) {
	if len(l.expect.sources) == 0 {
		return nil
	}
	if in.options, err = in.options.For(in.Log); err != nil {
		return err
	}
	s := in.session()
	if err := in.finish(s); err != nil {
		return err
	}
	return l.expect.judge(cmd, in, s, nil)
}
