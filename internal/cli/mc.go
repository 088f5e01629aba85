package cli

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	"ticktap/tap"
	"ticktap/tap/mcproxy"
)

func mcCommand() *cobra.Command {
	var l live
	var listen string
	cmd := &cobra.Command{
		Use:   "mc HOST[:PORT] [-- COMMAND]",
		Short: "Tap a Minecraft server: join the address shown and play",
		Long:  "Stand between Minecraft clients and an offline-mode server, record their traffic, and show what they draw.",
		Example: "  ticktap mc localhost:25565\n  ticktap mc test.example --headless --duration 60s -o walk.ttap\n" +
			"  ticktap mc localhost --listen 127.0.0.1:0 --expect 'corrections == 0' -- node bot.js",
		GroupID: groupAttach,
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := mcproxy.Locate(cmd.Context(), net.DefaultResolver, args[0])
			if err != nil {
				return err
			}
			if err := mcproxy.Check(cmd.Context(), server); err != nil {
				return err
			}
			listener, err := tap.Listen(listen)
			if err != nil {
				return err
			}
			defer listener.Close()
			return l.run(cmd, source{server, listener.Addr().String(), func(ctx context.Context, r *tap.Recorder, notify func(error)) error {
				return (&mcproxy.Proxy{Server: server, Recorder: r, Link: l.link, Notify: notify}).Serve(ctx, listener)
			}})
		},
	}
	l.addFlags(cmd)
	l.addJudging(cmd, "HOST[:PORT]")
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:25566", "the `ADDRESS` that clients join")
	return cmd
}
