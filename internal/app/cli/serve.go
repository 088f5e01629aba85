package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"

	"github.com/spf13/cobra"

	"ticktap/internal/app/kind"
	"ticktap/internal/app/load"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/replay"
	"ticktap/tap"
	"ticktap/tap/serve"
)

// A speed outside these is a slip, and far outside them times overflow.
const slowestShow, fastestShow = 0.01, 1000

// serving holds the flags of serve.
type serving struct {
	listen   string
	speed    float64
	conn     int
	duration timeFlag
	origins  []string
}

func serveCommand() *cobra.Command {
	var s serving
	cmd := &cobra.Command{
		Use:     "serve FILE",
		Short:   "Play a recording to a real client, with no server",
		Long:    "Play what the server sent to each Minecraft or WebSocket client that joins, from the start and with the original timing.",
		Example: "  ticktap serve walk.ttap\n  ticktap serve walk.mcpr --speed 0.25",
		GroupID: groupProve,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !(s.speed >= slowestShow && s.speed <= fastestShow) {
				return hint.With(fmt.Errorf("--speed %v is not from %v to %v", s.speed, slowestShow, fastestShow), "1 is the original timing, and 0.5 is half as fast")
			}
			rec, err := replay.Open(args[0])
			if err != nil {
				return err
			}
			return errors.Join(s.run(cmd, args[0], rec), rec.Log.Close())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&s.listen, "listen", "", "the `ADDRESS` that clients join (default 127.0.0.1:25566 for Minecraft, 127.0.0.1:8081 for WebSocket games)")
	flags.Float64Var(&s.speed, "speed", 1, "play at `N` times the original speed")
	flags.IntVar(&s.conn, "conn", 0, "play connection `N`, in place of the first")
	flags.Var(&s.duration, "duration", "stop after this long")
	flags.StringArrayVar(&s.origins, "origin", nil, "let the web page at `ORIGIN` join, such as https://game.example (repeatable)")
	return cmd
}

func (s *serving) run(cmd *cobra.Command, path string, rec *replay.Recording) error {
	warn(cmd, path, rec.Warnings)
	if err := load.NeedConnection(path, rec.Log, s.conn); err != nil {
		return err
	}
	show, err := serve.Choose(rec.Log, s.conn)
	if err == nil {
		err = show.Playable()
	}
	if err != nil {
		return fmt.Errorf("can't serve %s: %w", path, err)
	}
	warn(cmd, path, show.Lacks())

	k := kind.Of(show.Opening.Game)
	if k.Serving == nil {
		return fmt.Errorf("can't serve %s: there is no server for %s", path, k.Games)
	}
	game := k.Serving.Name
	if show.Version != nil {
		game += " " + serve.Releases(show.Version)
	}
	ctx, stop := interruptible(cmd)
	defer stop()
	if s.duration.set {
		ctx, stop = context.WithTimeout(ctx, s.duration.Duration)
		defer stop()
	}
	listener, err := tap.Listen(cmp.Or(s.listen, k.Serving.Address))
	if err != nil {
		return err
	}
	if local, ok := listener.Addr().(*net.TCPAddr); ok && !local.IP.IsLoopback() {
		say(cmd, "warning: anyone who can reach %s gets all that the server sent, chat included", local)
	}
	say(cmd, "serving connection %d of %s: %s, %s long", show.Conn, path, game, timecode.Format(show.Length()))
	say(cmd, "join %s%s", k.Serving.Scheme, listener.Addr())
	server := serve.Server{Show: show, Speed: s.speed, Origins: s.origins, Tell: func(line string) { say(cmd, "%s", line) }}
	return server.Serve(ctx, listener)
}
