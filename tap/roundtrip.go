package tap

import (
	"context"
	"net"
	"syscall"
	"time"
)

const sampleEvery = time.Second

// WatchRoundTrip passes the round trip of a TCP socket to sample at once, and
// then every second until ctx ends. Where the system doesn't tell, it passes
// connect, the time that dialling took.
func WatchRoundTrip(ctx context.Context, socket net.Conn, connect time.Duration, sample func(time.Duration)) {
	ticker := time.NewTicker(sampleEvery)
	defer ticker.Stop()
	for last := connect; ; {
		if measured, ok := RoundTrip(socket); ok {
			last = measured
		}
		sample(last)
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// RoundTrip returns the round trip of a TCP socket, where the system tells.
func RoundTrip(socket net.Conn) (rtt time.Duration, ok bool) {
	conn, isSocket := socket.(syscall.Conn)
	if !isSocket {
		return 0, false
	}
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, false
	}
	err = raw.Control(func(fd uintptr) { rtt, ok = kernelRoundTrip(fd) })
	return rtt, ok && err == nil
}
