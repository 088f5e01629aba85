//go:build linux

package main

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// A relay is a program that stands between client and server.
type relay struct {
	name string
	// burst is how many messages it takes about a second or two to carry.
	burst int
	args  func(r *route) []string
}

// A game is a protocol and the relays that speak it. socat comes first and ticktap last.
type game struct {
	relays []relay
	join   func(client, server net.Conn) (stream, error)
}

// A stream carries updates from a server to its client.
type stream interface {
	send(count int) error
	receive(count int) error
}

func socat(burst int) relay {
	return relay{"socat", burst, func(r *route) []string {
		return []string{"socat", "TCP-LISTEN:" + r.port + ",bind=127.0.0.1,nodelay,fork", "TCP:" + r.server.Addr().String() + ",nodelay"}
	}}
}

// tap is ticktap with recording and analysis on.
func (b *bench) tap(burst int, command, scheme string) relay {
	return relay{"ticktap", burst, func(r *route) []string {
		return []string{b.ticktap, command, scheme + r.server.Addr().String(), "--listen", r.address(), "-o", r.file}
	}}
}

// A route is a running relay, and our own server behind it.
type route struct {
	server     net.Listener
	port, file string
	cmd        *exec.Cmd
}

func (r *route) address() string { return net.JoinHostPort("127.0.0.1", r.port) }

// prepare returns a route whose process has yet to start.
func (b *bench) prepare(ctx context.Context, through relay) (*route, error) {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { server.Close() })
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	r := &route{server: server, port: strconv.Itoa(free.Addr().(*net.TCPAddr).Port)}
	r.file = filepath.Join(b.scratch, r.port+strconv.FormatInt(time.Now().UnixNano(), 36)+".ttap")
	r.cmd = command(ctx, through.args(r)...)
	return r, free.Close()
}

// open starts a relay and joins a game through it.
func (b *bench) open(ctx context.Context, g game, through relay) (*route, stream, error) {
	r, err := b.prepare(ctx, through)
	if err == nil {
		err = r.cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	s, err := r.join(ctx, g)
	return r, s, err
}

// join connects one more client, once the relay listens.
func (r *route) join(ctx context.Context, g game) (stream, error) {
	const patience = 20 * time.Second
	client, err := net.Dial("tcp", r.address())
	for began := time.Now(); err != nil && ctx.Err() == nil && time.Since(began) < patience; {
		time.Sleep(20 * time.Millisecond)
		client, err = net.Dial("tcp", r.address())
	}
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, func() { client.Close() })
	return g.join(client, &lateConn{ctx: ctx, listener: r.server})
}

// finish ends ticktap as a user would, and waits until it has recorded and analysed everything.
func (r *route) finish() error { return errors.Join(r.cmd.Process.Signal(os.Interrupt), r.cmd.Wait()) }

// lateConn is accepted at its first read, for most relays only dial once the client has spoken.
type lateConn struct {
	net.Conn
	ctx      context.Context
	listener net.Listener
}

func (c *lateConn) Read(p []byte) (int, error) {
	for c.Conn == nil {
		conn, err := c.listener.Accept()
		if err != nil {
			return 0, err
		}
		context.AfterFunc(c.ctx, func() { conn.Close() })
		// ticktap first checks that the server is there, with a connection that says nothing.
		if n, _ := conn.Read(p); n > 0 {
			c.Conn = conn
			return n, nil
		}
	}
	return c.Conn.Read(p)
}
