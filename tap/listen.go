package tap

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"syscall"

	"ticktap/internal/helper/hint"
)

// winsockAddrInUse is WSAEADDRINUSE, which Go doesn't map to EADDRINUSE.
const winsockAddrInUse = syscall.Errno(10048)

// Listen opens the TCP address that clients will join.
func Listen(addr string) (net.Listener, error) {
	_, port, err := net.SplitHostPort(addr)
	if err == nil {
		_, err = strconv.ParseUint(port, 10, 16)
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("can't listen on %q: not a host and a port", addr),
			"write it as --listen 127.0.0.1:25566; port 0 picks a free one")
	}
	listener, err := net.Listen("tcp", addr)
	switch {
	case err == nil:
		return listener, nil
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, winsockAddrInUse):
		return nil, hint.With(fmt.Errorf("can't listen on %s: the port is in use", addr),
			"stop the program that holds it, or choose another port with --listen")
	case errors.Is(err, os.ErrPermission):
		return nil, hint.With(fmt.Errorf("can't listen on %s: %w", addr, Cause(err)),
			"choose a port above 1023 with --listen")
	}
	return nil, hint.With(fmt.Errorf("can't listen on %q: %w", addr, Cause(err)),
		"--listen takes an address of this computer, such as 127.0.0.1")
}

// Cause strips a network error of the operation and addresses around it, for
// messages that name those in their own words.
func Cause(err error) error {
	if call, ok := errors.AsType[*os.SyscallError](err); ok {
		return call.Err
	}
	if lookup, ok := errors.AsType[*net.DNSError](err); ok {
		return errors.New(lookup.Err)
	}
	if op, ok := errors.AsType[*net.OpError](err); ok {
		return op.Err
	}
	return err
}
