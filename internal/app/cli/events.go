package cli

import (
	"bufio"
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"ticktap/internal/app/eventjson"
	"ticktap/internal/app/query"
	"ticktap/model/event"
	"ticktap/replay"
)

// eventBatch is how many records are played between two checks of the output.
const eventBatch = 2000

func eventsCommand() *cobra.Command {
	var a analysis
	var where string
	cmd := &cobra.Command{
		Use:   "events FILE",
		Short: "Print the decoded events as JSON lines",
		Long: "Print one line for each decoded event. --where takes an expression over\n" +
			"kind, name, dir, conn, packet, at_ms, bytes, and the entity's id, type, label, error and so on.",
		Example: "  ticktap events session.ttap | head\n  ticktap events session.ttap --where 'kind == \"teleport\" && type == \"item_display\"'",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			filter, err := query.CompileForEvents(where)
			if err != nil {
				return err
			}
			return a.with(cmd, args[0], func(in input) error {
				out := bufio.NewWriter(cmd.OutOrStdout())
				return errors.Join(printEvents(out, in, filter), out.Flush())
			})
		},
	}
	a.addFlags(cmd)
	cmd.Flags().StringVar(&where, "where", "", "print only the events for which `EXPR` is true")
	return cmd
}

func printEvents(out *bufio.Writer, in input, filter *query.Filter[query.Subject]) error {
	var failure error
	checked := false
	s := in.session()
	s.Observe(func(c *replay.Connection, p *event.Packet) {
		if !checked {
			checked, failure = true, cmp.Or(filter.Suits(c), query.SuitsPackets(filter, c, nil))
		}
		for _, e := range p.Events {
			wanted := failure == nil
			if wanted && filter != nil {
				_, wanted, failure = query.MatchEvent(filter, c, p, e)
			}
			if wanted {
				failure = eventjson.WriteLine(out, c.ID, p, e)
			}
		}
	})
	for done := false; !done; {
		var err error
		if done, err = s.Play(in.Log.Horizon(), eventBatch); err != nil || failure != nil {
			return errors.Join(err, failure)
		}
	}
	if err := in.finish(s); err != nil || len(s.Connections()) == 0 {
		return err
	}
	return query.SuitsPackets(filter, s.Connections()[0], s.Connections())
}
