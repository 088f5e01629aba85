package mcproxy

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"time"

	"ticktap/internal/helper/hint"
)

// srvTimeout keeps a silent name server from holding up a host that needs no record.
const srvTimeout = 5 * time.Second

// Resolver looks up SRV records, as [net.Resolver] does.
type Resolver interface {
	LookupSRV(ctx context.Context, service, proto, name string) (string, []*net.SRV, error)
}

// Locate returns the host and port to dial for an address as the game's server
// list takes it. A domain without a port may point elsewhere with an SRV record.
func Locate(ctx context.Context, resolver Resolver, hostport string) (string, error) {
	direct, err := withPort(hostport)
	if err != nil || !isBareDomain(hostport) {
		return direct, err
	}
	ctx, cancel := context.WithTimeout(ctx, srvTimeout)
	defer cancel()
	// As in the game, a failed lookup means no record. Valid ones can come with an error about others.
	_, records, _ := resolver.LookupSRV(ctx, "minecraft", "tcp", hostport)
	if len(records) == 0 {
		return direct, nil
	}
	first := records[0] // they come by priority, shuffled by weight
	target := net.JoinHostPort(strings.TrimSuffix(first.Target, "."), strconv.Itoa(int(first.Port)))
	if _, _, err := splitAddress(target); err != nil {
		return "", hint.With(fmt.Errorf("the SRV record of %s names no server: %q, port %d", hostport, first.Target, first.Port),
			"add the port, as in "+direct+", to pass over the record")
	}
	return target, nil
}

// isBareDomain leaves out addresses with a port, IP addresses, and names such as localhost.
func isBareDomain(hostport string) bool {
	_, err := netip.ParseAddr(strings.Trim(hostport, "[]"))
	name := strings.ToLower(strings.TrimSuffix(hostport, "."))
	isIP, hasPort := err == nil, strings.Contains(name, ":")
	isLocal := !strings.Contains(name, ".") || strings.HasSuffix(name, ".localhost")
	return !isIP && !hasPort && !isLocal
}
