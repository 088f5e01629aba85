package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"ticktap/internal/report"
)

func reportCommand() *cobra.Command {
	var a analysis
	var format string
	cmd := &cobra.Command{
		Use:     "report FILE",
		Short:   "Sum up a recording: counters, cost and findings",
		Example: "  ticktap report session.ttap\n  ticktap report capture.pcapng --format json",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, err := report.Writer(format)
			if err != nil {
				return err
			}
			return a.with(cmd, args[0], func(in input) error {
				r, err := report.New(filepath.Base(in.path), in.session(), in.finish, in.Warnings)
				if err != nil {
					return err
				}
				return write(cmd.OutOrStdout(), r)
			})
		},
	}
	a.addFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	return cmd
}
