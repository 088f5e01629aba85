package cli

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ticktap/tap"
	"ticktap/tap/link"
)

// screenFlags are those of every command that opens the screen.
type screenFlags struct{ ascii bool }

func (f *screenFlags) addFlags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.ascii, "ascii", false, "draw with ASCII only, as when the locale names another character set than UTF-8")
}

func (f *screenFlags) onlyASCII() bool {
	_, charset, named := strings.Cut(strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG"))), ".")
	return f.ascii || named && !strings.HasPrefix(charset, "utf")
}

// controls lets the screen steer a live tap.
type controls struct {
	link *link.Link
	// recorder is nil until the tap has started.
	recorder atomic.Pointer[tap.Recorder]
}

func (c *controls) Mark(name string) {
	if r := c.recorder.Load(); r != nil {
		r.Mark(name)
	}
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
