package cli

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ticktap/internal/app/demo"
	"ticktap/internal/app/live"
	"ticktap/internal/app/load"
)

func demoCommand() *cobra.Command {
	var l liveFlags
	var list bool
	cmd := &cobra.Command{
		Use:     "demo [SCENE]",
		Short:   "Watch a built-in server and client through the real tap",
		Example: "  ticktap demo\n  ticktap demo --list\n  ticktap demo course --lag 300ms\n  ticktap demo steps --headless -o steps.ttap",
		GroupID: groupAttach,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if list {
				return listScenes(cmd.OutOrStdout())
			}
			scene := demo.Scenes()[0]
			if len(args) > 0 {
				var err error
				if scene, err = demo.Find(args[0]); err != nil {
					return err
				}
			}
			if l.conn > 1 { // only its own client joins
				return load.NoConnection("the demo", l.conn, 1, 1)
			}
			scene.Length = max(scene.Length, l.duration.Duration)
			warnOfIdleFlags(cmd, scene.Game)
			l.fallBackOn(cmd, scene.Link)
			return l.run(cmd, live.Demo(scene))
		},
	}
	l.addFlags(cmd)
	cmd.Flags().BoolVar(&list, "list", false, "list the scenes")
	return cmd
}

func listScenes(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, s := range demo.Scenes() {
		if _, err := fmt.Fprintf(table, "%s\t%s\t%s\n", s.Name, s.Length, s.Summary); err != nil {
			return err
		}
	}
	return table.Flush()
}
