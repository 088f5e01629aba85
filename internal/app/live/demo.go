package live

import (
	"context"
	"fmt"
	"net/url"

	"golang.org/x/sync/errgroup"

	"ticktap/internal/app/demo"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tap/mcproxy"
	"ticktap/tap/wsproxy"
)

// Demo is the source that plays a built-in scene through the real tap.
func Demo(scene demo.Scene) Source {
	return Source{Title: "demo " + scene.Name, Run: func(ctx context.Context, r *tap.Recorder, network *link.Link, notify func(error)) error {
		return playScene(ctx, scene, r, network, notify)
	}}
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
		switch scene.Game {
		case record.WebSocket:
			target := &url.URL{Scheme: "ws", Host: server.Addr().String()}
			return (&wsproxy.Proxy{Target: target, Recorder: r, Link: network, Notify: notify}).Serve(ctx, front)
		case record.Minecraft:
			return (&mcproxy.Proxy{Server: server.Addr().String(), Recorder: r, Link: network, Notify: notify}).Serve(ctx, front)
		default:
			return fmt.Errorf("there is no proxy for a scene of the kind %q", scene.Game)
		}
	})
	group.Go(func() error {
		defer stop()
		return scene.Play(ctx, front.Addr().String())
	})
	return group.Wait()
}
