package cli

import (
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/report"
)

func reportCommand() *cobra.Command {
	a := analysis{onePass: true}
	var out output
	var format string
	cmd := &cobra.Command{
		Use:   "report FILE",
		Short: "Sum up a recording: counters, cost and findings",
		Example: "  ticktap report session.ttap\n  ticktap report capture.pcapng --format json\n" +
			"  ticktap report clip.ttap --format md\n  ticktap report session.ttap -o report.html",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if byName := strings.TrimPrefix(filepath.Ext(out.path), "."); !cmd.Flags().Changed("format") {
				if _, err := report.Writer(byName); err == nil {
					format = byName
				}
			}
			write, err := report.Writer(format)
			if err != nil {
				return err
			}
			return a.with(cmd, args[0], func(in input) error {
				fill := func(w io.Writer) error {
					r, err := in.report(filepath.Base(in.path))
					if err != nil {
						return err
					}
					return write(w, r, report.Source{Path: in.path, Flags: givenFlags(a), Log: in.Log, Options: in.options})
				}
				if out.path == "" {
					return fill(cmd.OutOrStdout())
				}
				return out.writeFile(in.path, fill)
			})
		},
	}
	a.addFlags(cmd)
	out.addFlags(cmd, "write to `FILE`, whose extension gives the format unless --format does")
	cmd.Flags().StringVar(&format, "format", "text", "text, json, md or html")
	return cmd
}

// givenFlags returns the arguments that ask another command for the same analysis.
func givenFlags(a analysis) (args []string) {
	add := func(flag, value string) {
		if value != "" {
			args = append(args, flag, value)
		}
	}
	if a.conn != 0 {
		add("--conn", strconv.Itoa(a.conn))
	}
	add("--client", a.client)
	for _, change := range a.changes {
		add("--set", change)
	}
	add("--map", a.mapFile)
	add("--decoder", a.decoder)
	add("--as-version", a.asVersion)
	return args
}
