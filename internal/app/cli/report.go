package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/report"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/safetext"
)

// formatOf gives the format of a report by its file's extension.
var formatOf = map[string]string{
	"": "text", ".txt": "text", ".text": "text", ".log": "text", ".out": "text", ".json": "json",
	".md": "md", ".markdown": "md", ".html": "html", ".htm": "html",
}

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
			if !cmd.Flags().Changed("format") {
				if format = formatOf[strings.ToLower(filepath.Ext(out.Path))]; format == "" {
					return hint.With(fmt.Errorf("the name %s doesn't say which format to write", out.Path), "end it in .txt, .json, .md or .html, or give --format")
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
				if out.Path == "" || out.Path == "-" {
					return fill(cmd.OutOrStdout())
				}
				return out.Write(func(w io.Writer) error { return fill(safetext.NewWriter(w)) })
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
	add("--components", a.components)
	add("--proto", a.proto)
	add("--decoder", a.decoder)
	add("--as-version", a.asVersion)
	return args
}
