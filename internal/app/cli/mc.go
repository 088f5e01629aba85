package cli

import (
	"context"
	"net"

	"github.com/spf13/cobra"

	"ticktap/internal/app/account"
	"ticktap/internal/app/live"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tap/mcproxy"
)

func mcCommand() *cobra.Command {
	var l liveFlags
	var listen string
	var credentials account.Options
	var share bool
	cmd := &cobra.Command{
		Use:   "mc HOST[:PORT] [-- COMMAND]",
		Short: "Tap a Minecraft server: join the address shown and play",
		Long: "Stand between Minecraft clients and a server, record their traffic, and show what they draw.\n" +
			"For a server in online mode, run 'ticktap login' first." + commandHelp,
		Example: "  ticktap mc localhost:25565\n  ticktap mc test.example --headless --duration 60s -o walk.ttap\n" +
			"  ticktap mc localhost --listen 127.0.0.1:0 --expect 'corrections == 0' -- node bot.js",
		GroupID: groupAttach,
		RunE: func(cmd *cobra.Command, args []string) error {
			warnOfIdleFlags(cmd, record.Minecraft)
			server, err := mcproxy.Locate(cmd.Context(), net.DefaultResolver, args[0])
			if err != nil {
				return err
			}
			keyring, err := account.Open(credentials)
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
			return l.run(cmd, live.Source{Title: server, Join: listener.Addr().String(), Run: func(ctx context.Context, r *tap.Recorder, network *link.Link, notify func(error)) error {
				proxy := mcproxy.Proxy{Server: server, Recorder: r, Link: network, Notify: notify, Account: keyring, ShareAccount: share}
				return proxy.Serve(ctx, listener)
			}})
		},
	}
	l.addFlags(cmd)
	hideIdleFlags(cmd, record.Minecraft)
	l.addJudging(cmd, "HOST[:PORT]")
	cmd.Flags().StringVar(&listen, "listen", "127.0.0.1:25566", "the `ADDRESS` that clients join")
	cmd.Flags().StringVar(&credentials.Name, "account", "", "in online mode, use only the signed-in account with this `NAME`")
	cmd.Flags().StringVar(&credentials.TokenFile, "token-file", "", "in online mode, use the game access token in `FILE`")
	cmd.Flags().BoolVar(&share, "share-account", false, "let anyone who can reach --listen play as your account, when that address is not loopback")
	return cmd
}
