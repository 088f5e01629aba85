//go:build unix

package external

import (
	"context"
	"os/exec"
	"syscall"
)

// shell gives the command a process group of its own, so that a pipeline ends as a
// whole, and Ctrl-C doesn't end it before it has had the last messages.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", command)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
