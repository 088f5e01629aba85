package external

import (
	"context"
	"os/exec"
	"syscall"
)

// shell hands the command line to cmd.exe as it was typed, for Go's quoting isn't cmd's.
func shell(ctx context.Context, command string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /S /C "` + command + `"`}
	return cmd
}
