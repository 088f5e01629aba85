package cli

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/live"
	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap"
	"ticktap/tap/link"
	"ticktap/tap/wsproxy"
)

// wsFlags holds the flags of the WebSocket tap.
type wsFlags struct {
	liveFlags
	listen, ca        string
	insecure, connect bool
	headers, texts    []string
	probe             bool
	probeOrigins      []string
}

func wsCommand() *cobra.Command {
	var w wsFlags
	cmd := &cobra.Command{
		Use:   "ws URL [-- COMMAND]",
		Short: "Tap a WebSocket game: point its client at the address shown",
		Long: "Stand between WebSocket clients and a server, record their messages, and show what they draw.\n" +
			"Plain HTTP passes too, so a browser game loads through the same address." + commandHelp,
		Example: "  ticktap ws ws://localhost:3000\n  ticktap ws wss://game.example/play --lag 150ms --loss 5%\n" +
			"  ticktap ws ws://localhost:3000 --probe\n  ticktap ws ws://localhost:3000 --connect --send '{\"join\":\"lobby\"}'",
		GroupID: groupAttach,
		RunE: func(cmd *cobra.Command, args []string) error {
			warnOfIdleFlags(cmd, record.WebSocket)
			target, err := wsproxy.ParseURL(args[0])
			if err != nil {
				return err
			}
			trust, err := wsproxy.Trust(w.ca, w.insecure)
			if err != nil {
				return err
			}
			if w.connect {
				return w.join(cmd, target, trust)
			}
			return w.proxy(cmd, target, trust)
		},
	}
	w.addFlags(cmd)
	hideIdleFlags(cmd, record.WebSocket)
	w.addJudging(cmd, "URL")
	flags := cmd.Flags()
	flags.StringVar(&w.listen, "listen", "127.0.0.1:8081", "the `ADDRESS` that clients join")
	flags.StringVar(&w.ca, "ca", "", "also trust the certificates in this PEM `FILE`")
	flags.BoolVar(&w.insecure, "insecure", false, "accept any certificate")
	flags.BoolVar(&w.probe, "probe", false, "add a script to the game's pages, which reports what they really draw")
	flags.StringArrayVar(&w.probeOrigins, "probe-origin", nil, "turn on --probe, and also let pages of this `ORIGIN` load the script themselves (repeatable)")
	flags.BoolVar(&w.connect, "connect", false, "join as a client, instead of waiting for one")
	flags.StringArrayVar(&w.headers, "header", nil, "with --connect, add a `'NAME: VALUE'` line to the request (repeatable)")
	flags.StringArrayVar(&w.texts, "send", nil, "with --connect, send this `TEXT` on joining (repeatable)")
	return cmd
}

func (w *wsFlags) probing() bool { return w.probe || len(w.probeOrigins) > 0 }

func (w *wsFlags) proxy(cmd *cobra.Command, target *url.URL, trust *tls.Config) error {
	if len(w.headers)+len(w.texts) > 0 {
		return hint.With(errors.New("--header and --send need --connect"), "through the proxy, the game's client sends its own")
	}
	proxy := wsproxy.Proxy{Target: target, TLS: trust, Probe: w.probing()}
	for _, text := range w.probeOrigins {
		origin, err := wsproxy.ParseOrigin(text)
		if err != nil {
			return err
		}
		proxy.ProbeOrigins = append(proxy.ProbeOrigins, origin)
	}
	if err := wsproxy.Check(cmd.Context(), target, trust); err != nil {
		return err
	}
	name, _, err := net.SplitHostPort(w.listen)
	if err != nil {
		return hint.With(fmt.Errorf("can't listen on %q: not a host and a port", w.listen), "write it as --listen 127.0.0.1:8081; port 0 picks a free one")
	}
	listener, err := tap.Listen(w.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	return w.run(cmd, live.Source{
		Title: credential.URL(target.String()), Join: "ws://" + listener.Addr().String(),
		Run: func(ctx context.Context, r *tap.Recorder, network *link.Link, notify func(error)) error {
			proxy.Name, proxy.Recorder, proxy.Link, proxy.Notify = name, r, network, notify
			return proxy.Serve(ctx, listener)
		},
	})
}

func (w *wsFlags) join(cmd *cobra.Command, target *url.URL, trust *tls.Config) error {
	if cmd.Flags().Changed("listen") {
		return hint.With(errors.New("--listen has no use with --connect"), "leave out --connect to let the game's client join")
	}
	if w.probing() {
		return hint.With(errors.New("the probe has no use with --connect"), "leave out --connect, and open the game's page through the tap")
	}
	header, err := parseHeaders(w.headers)
	if err != nil {
		return err
	}
	client, err := wsproxy.Connect(cmd.Context(), target, trust, header)
	if err != nil {
		return err
	}
	defer client.Close()
	return w.run(cmd, live.Source{
		Title: credential.URL(target.String()),
		Run: func(ctx context.Context, r *tap.Recorder, network *link.Link, _ func(error)) error {
			client.Run(ctx, r, network, w.texts)
			return nil
		},
	})
}

var headerLine = regexp.MustCompile("^([\\w!#$%&'*+.^`|~-]+):([^\r\n]*)$")

func parseHeaders(lines []string) (http.Header, error) {
	header := http.Header{}
	for i, line := range lines {
		parts := headerLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			// The line is not quoted, for it may be a credential.
			return nil, hint.With(fmt.Errorf("--header number %d is not a name and a value", i+1), "write it as --header 'Origin: http://localhost:5173'")
		}
		header.Add(parts[1], strings.TrimSpace(parts[2]))
	}
	return header, nil
}
