package cli

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"ticktap/internal/app/demo"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tap/mcproxy"
	"ticktap/tap/wsproxy"
)

func demoCommand() *cobra.Command {
	var l live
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
			scene.Length = max(scene.Length, l.duration.Duration)
			warnOfIdleFlags(cmd, scene.Game)
			l.fallBackOn(cmd, scene.Link)
			return l.run(cmd, source{title: "demo " + scene.Name, run: func(ctx context.Context, r *tap.Recorder, notify func(error)) error {
				return playScene(ctx, scene, r, l.link, notify)
			}})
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

// playScene runs a scene's server, the proxy and the scene's client, all on loopback.
func playScene(ctx context.Context, scene demo.Scene, r *tap.Recorder, network *link.Link, notify func(error)) error {
	const anyPort = "127.0.0.1:0"
	server, err := tap.Listen(anyPort)
	if err != nil {
		return err
	}
	defer server.Close()
	front, err := tap.Listen(anyPort)
	if err != nil {
		return err
	}
	defer front.Close()

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return scene.Serve(ctx, server) })
	group.Go(func() error {
		if scene.Game == record.WebSocket {
			target := &url.URL{Scheme: "ws", Host: server.Addr().String()}
			return (&wsproxy.Proxy{Target: target, Recorder: r, Link: network, Notify: notify}).Serve(ctx, front)
		}
		return (&mcproxy.Proxy{Server: server.Addr().String(), Recorder: r, Link: network, Notify: notify}).Serve(ctx, front)
	})
	group.Go(func() error {
		defer stop()
		return scene.Play(ctx, front.Addr().String())
	})
	return group.Wait()
}
