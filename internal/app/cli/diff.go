package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"ticktap/internal/app/report"
	"ticktap/internal/app/verdict"
)

func diffCommand() *cobra.Command {
	a := analysis{onePass: true}
	var format string
	var allowGaps bool
	var ignoreFlags []string
	cmd := &cobra.Command{
		Use:     "diff A B",
		Short:   "Compare two recordings: what got better and what got worse",
		Example: "  ticktap diff before.ttap after.ttap\n  ticktap diff sample:ghost sample:ghost-fixed --format json",
		GroupID: groupProve,
		Args:    needs("A", "B"),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, err := report.DiffWriter(format)
			if err != nil {
				return err
			}
			ignores, err := verdict.Ignores{}.With(ignoreFlags...)
			if err != nil {
				return err
			}
			var reports [2]*report.Report
			for i, path := range args {
				if err := a.with(cmd, path, func(in input) (err error) {
					if reports[i], err = in.report(path); err != nil {
						return err
					}
					if reports[i].Smoothness, err = report.MeasureSmoothness(in.session(), in.Log.Horizon()); err != nil {
						return err
					}
					ignores.Rewind = in.session
					return reports[i].Ignore(ignores)
				}); err != nil {
					return err
				}
			}
			diff := report.Compare(reports[0], reports[1])
			warnings, unanswered := diff.Judge(allowGaps)
			for _, warning := range warnings {
				say(cmd, "warning: %s", warning)
			}
			return cmp.Or(write(cmd.OutOrStdout(), diff), unanswered)
		},
	}
	a.addFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	addIgnoreFlag(cmd, &ignoreFlags)
	cmd.Flags().BoolVar(&allowGaps, "allow-gaps", false, "compare although a recording is cut short or has gaps")
	return cmd
}
