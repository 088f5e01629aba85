package live

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"strings"
	"time"

	"ticktap/internal/app/verdict"
)

const (
	// lastPackets is how long the tap outlives its command, on top of the simulated lag.
	lastPackets = 150 * time.Millisecond
	// commandGrace is how long a command has to end once it is asked to.
	commandGrace = 3 * time.Second
)

// Command is the user's bot or test.
type Command struct {
	// Args are the program and its arguments.
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// errTimeUp is why a tap ends at --duration.
var errTimeUp = errors.New("it was still running when --duration ran out")

// drive runs the user's bot or test against the tap. One that --duration cuts short
// has failed, unlike one that a signal or the tap's own end does.
func (p *Pipeline) drive(ctx context.Context) error {
	c, join := p.options.Command, p.options.Source.Join
	child := exec.CommandContext(ctx, c.Args[0], c.Args[1:]...)
	child.Stdin, child.Stdout, child.Stderr = c.Stdin, c.Stdout, c.Stderr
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
	case <-time.After(lastPackets + p.options.Link.Conditions().Lag):
	}
	switch cause := context.Cause(ctx); {
	case errors.Is(cutShort, errTimeUp):
		err = errTimeUp
	case err != nil && cause != nil && !errors.Is(cause, errTimeUp):
		p.options.Say("warning: %s was interrupted before it had finished", c.Args[0])
		err = nil
	}
	if err != nil {
		p.options.Say("%s: %v", c.Args[0], err)
		return fmt.Errorf("%w: %w", verdict.ErrFailed, err)
	}
	return nil
}
