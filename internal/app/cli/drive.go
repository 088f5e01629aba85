package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
	"ticktap/replay"
)

const (
	// lastPackets is how long the tap outlives its command, on top of the simulated lag.
	lastPackets = 150 * time.Millisecond
	// commandGrace is how long a command has to end once it is asked to.
	commandGrace = 3 * time.Second
)

// commandHelp ends the help of a tap that can judge a run.
const commandHelp = "\n\nAfter -- comes a bot or test to run against the tap, whose address is in TICKTAP_ADDR. When it ends, the\n" +
	"recording is judged as by 'ticktap check'. A command that is still running at --duration has failed."

// addJudging adds the flags, and accepts the arguments, of a tap that can judge a run.
func (l *live) addJudging(cmd *cobra.Command, target string) {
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
		return errors.Join(needs(target)(cmd, args), l.expect.compile(l.command != nil))
	}
}

// errTimeUp is why a tap ends at --duration.
var errTimeUp = errors.New("it was still running when --duration ran out")

// drive runs the user's bot or test against the tap. One that --duration cuts short
// has failed, unlike one that a signal or the tap's own end does.
func (l *live) drive(ctx context.Context, cmd *cobra.Command, join string) error {
	child := exec.CommandContext(ctx, l.command[0], l.command[1:]...)
	child.Stdin, child.Stdout, child.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(os.Interrupt) }, commandGrace
	address, isURL := strings.CutPrefix(join, "ws://")
	host, port, _ := net.SplitHostPort(address) // with --connect there is no address, and these stay empty
	child.Env = append(os.Environ(), "TICKTAP_ADDR="+address, "TICKTAP_HOST="+host, "TICKTAP_PORT="+port)
	if isURL {
		child.Env = append(child.Env, "TICKTAP_URL="+join, "TICKTAP_HTTP_URL=http://"+address)
	}
	err := child.Run()
	cutShort := context.Cause(ctx)
	select {
	case <-ctx.Done():
	case <-time.After(lastPackets + l.link.Conditions().Lag):
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cutShort, errTimeUp):
		err = errTimeUp
	case err != nil && cause != nil && !errors.Is(cause, errTimeUp):
		say(cmd, "warning: %s was interrupted before it had finished", l.command[0])
		err = nil
	}
	if err != nil {
		say(cmd, "%s: %v", l.command[0], err)
		return fmt.Errorf("%w: %w", errFailed, err)
	}
	return nil
}

// judge tries the expectations on the finished recording.
func (l *live) judge(r *liveRun) error {
	if len(l.expect.conditions) == 0 {
		return nil
	}
	options, err := r.options.For(r.log)
	if err != nil {
		return err
	}
	in := input{&replay.Recording{Log: r.log}, r.path, options}
	s := in.session()
	if err := in.finish(s); err != nil {
		return err
	}
	if err := l.expect.judge(r.cmd.OutOrStdout(), s); err != nil {
		return err
	}
	return l.expect.pass(r.cmd, s)
}
