package cli

import (
	"github.com/spf13/cobra"

	"ticktap/internal/app/report"
	"ticktap/model/rule"
	"ticktap/replay"
)

func stateCommand() *cobra.Command {
	var a analysis
	var at timeFlag
	cmd := &cobra.Command{
		Use:     "state FILE",
		Short:   "Print the world at one moment as JSON",
		Long:    "Print every entity of the first connection, or of --conn, with its wire, drawn and predicted positions.",
		Example: "  ticktap state session.ttap --at 12.5s\n  ticktap state session.ttap | jq '.entities[] | select(.type == \"player\")'",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.with(cmd, args[0], func(in input) error {
				s := in.session()
				if err := s.PlayTo(in.moment(cmd, at)); err != nil {
					return err
				}
				state := report.NewState(s)
				if len(s.Connections()) > 0 {
					warnIfBlind(cmd, s.Connections()[0])
				}
				return state.Write(cmd.OutOrStdout())
			})
		},
	}
	a.addFlags(cmd)
	cmd.Flags().Var(&at, "at", "the moment to show (default: the end)")
	return cmd
}

// warnIfBlind says why a connection's world is empty, if it could not be decoded.
func warnIfBlind(cmd *cobra.Command, c *replay.Connection) {
	for _, f := range c.Ledger.Findings() {
		if f.Rule == rule.UnknownVersion || f.Rule == rule.Encrypted || f.Rule == rule.Unmapped {
			say(cmd, "warning: connection %d: %s. %s", c.ID, f.Message, f.Fix)
		}
	}
}
