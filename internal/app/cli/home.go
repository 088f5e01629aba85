package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"ticktap/internal/app/demo"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/statedir"
	"ticktap/recordings"
	"ticktap/tui"
)

// recentShown is how many of the user's recordings the home screen lists.
const recentShown = 6

// interruptible returns a context that ends when the user or the system asks ticktap to.
func interruptible(cmd *cobra.Command) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// showHome runs the home screen, and comes back to it after whatever is chosen there.
func showHome(cmd *cobra.Command, screen screenFlags) error {
	if !hasTerminal() {
		return cmd.Help()
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	o := tui.HomeOptions{ASCII: screen.onlyASCII()}
	for ctx.Err() == nil {
		var commands [][]string
		o.Entries, commands = homeEntries()
		chosen, err := tui.Home(ctx, o)
		if chosen < 0 || err != nil {
			return err
		}
		again := rootCommand()
		again.SetArgs(append(commands[chosen], fmt.Sprint("--ascii=", o.ASCII)))
		o.Cursor, o.Notice = chosen, ""
		if err := again.ExecuteContext(ctx); err != nil {
			o.Notice = hint.Line(err)
		}
	}
	return nil
}

// homeEntries returns what can be opened, and the command line of each.
func homeEntries() (entries []tui.Entry, commands [][]string) {
	add := func(e tui.Entry, args ...string) { entries, commands = append(entries, e), append(commands, args) }
	add(tui.Entry{Section: "See it run", Name: "demo", Note: "a built-in server and client, through the real tap"}, "demo")
	for _, r := range statedir.Recent(recentShown) {
		add(tui.Entry{Section: "Recent recordings", Name: r.Name(), Note: sizeOf(r)}, "replay", r.Path)
	}
	for _, s := range demo.Scenes() {
		add(tui.Entry{Section: "Samples", Name: s.Name, Note: s.Summary}, "replay", recordings.Prefix+s.Name)
	}
	return entries, commands
}

func sizeOf(info fs.FileInfo) string {
	if info.Size() < 1e6 {
		return fmt.Sprintf("%.0f kB", float64(info.Size())/1e3)
	}
	return fmt.Sprintf("%.1f MB", float64(info.Size())/1e6)
}
