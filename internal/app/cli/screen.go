package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ticktap/internal/app/bundle"
	"ticktap/internal/app/live"
	"ticktap/replay/ttap"
	"ticktap/tap/link"
	"ticktap/tui"
)

// screenFlags are those of every command that opens the screen.
type screenFlags struct{ ascii bool }

func (f *screenFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.ascii, "ascii", false, "draw with ASCII only (the default when the locale names a character set other than UTF-8)")
}

func (f *screenFlags) onlyASCII() bool {
	_, charset, named := strings.Cut(strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))), ".")
	return f.ascii || named && !strings.HasPrefix(charset, "utf")
}

// controls lets the screen steer a live tap.
type controls struct {
	*live.Pipeline
	link *link.Link
}

func (c *controls) SetLink(key, value string) error {
	now := c.link.Conditions()
	flags := map[string]pflag.Value{"lag": (*delayFlag)(&now.Lag), "jitter": (*delayFlag)(&now.Jitter), "loss": (*lossFlag)(&now.Loss)}
	if err := flags[key].Set(value); err != nil {
		return fmt.Errorf("%q is %w", value, err)
	}
	c.link.Set(now)
	return nil
}

// saveBundle is what the screen calls to make a bug report in the current folder.
func saveBundle(log *ttap.Log) tui.Saver {
	return func(ctx context.Context, e tui.Excerpt, progress func(float64)) (string, error) {
		return bundle.Writer{Log: log, Progress: progress}.Save(ctx, bundle.Excerpt(e))
	}
}
