package demo

import (
	"context"
	"errors"
	"fmt"
	"net"

	"golang.org/x/sync/errgroup"

	"ticktap/internal/app/demo/internal/harness"
	"ticktap/replay/record"
)

// Serve plays the scene from its start to each client that connects. When ctx
// ends it closes the listener and every connection, and returns nil.
func (s Scene) Serve(ctx context.Context, listener net.Listener) error {
	if s.Game == record.WebSocket {
		return s.stream.Serve(ctx, listener, s.Length)
	}
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		<-ctx.Done()
		_ = listener.Close() // the caller may have closed it already
		return nil
	})
	group.Go(func() error {
		for {
			socket, err := listener.Accept()
			if err != nil {
				return unlessDone(ctx, fmt.Errorf("demo server: %w", err))
			}
			group.Go(func() error {
				if err := s.run(ctx, socket, record.ToClient); err != nil && !errors.Is(err, errHungUp) {
					return fmt.Errorf("demo server: %w", err)
				}
				return nil
			})
		}
	})
	return group.Wait()
}

// Play runs the scene's client in real time. It returns nil when the scene is
// over or ctx ends.
func (s Scene) Play(ctx context.Context, proxyAddress string) error {
	if err := s.play(ctx, proxyAddress); err != nil {
		return unlessDone(ctx, fmt.Errorf("demo client: %w", err))
	}
	return nil
}

func (s Scene) play(ctx context.Context, address string) error {
	if s.Game == record.WebSocket {
		return s.stream.Play(ctx, address)
	}
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", address)
	if err != nil {
		return err
	}
	return s.run(ctx, socket, record.ToServer)
}

// unlessDone drops an error that the end of ctx explains.
func unlessDone(ctx context.Context, err error) error {
	select {
	case <-ctx.Done():
		return nil
	default:
		return err
	}
}

// run plays one side of the scene on a socket, and closes it.
func (s Scene) run(ctx context.Context, socket net.Conn, dir record.Dir) error {
	hangUp := func() { _ = socket.Close() }
	defer hangUp()
	defer context.AfterFunc(ctx, hangUp)()

	p, err := s.newPeer(dir)
	if err != nil {
		return err
	}
	c := newConn(socket)
	if err := c.logIn(p); err != nil {
		return err
	}
	return harness.Socket{Read: c.read, Write: c.write, HangUp: hangUp}.Run(p, tickRate)
}
