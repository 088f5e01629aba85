package mcproxy

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

// transferPatience is how long a transferred client has to come back. It
// reconnects at once, but may have to look up a name first.
const transferPatience = time.Minute

// lookupPatience is how long a transfer waits for the address of the name that the client dialled.
const lookupPatience = 2 * time.Second

// traveller tells apart the clients that are between two servers.
type traveller struct{ ip, player string }

func newTraveller(client net.Conn, player string) traveller {
	ip, _, _ := net.SplitHostPort(client.RemoteAddr().String()) // without one, the name has to do
	return traveller{ip, player}
}

type ticket struct {
	server  string
	expires time.Time
}

// transfers remembers where clients were sent. The zero value is ready to use.
type transfers struct {
	mu      sync.Mutex
	tickets map[traveller]ticket
}

func (t *transfers) add(who traveller, server string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := time.Now()
	maps.DeleteFunc(t.tickets, func(_ traveller, old ticket) bool { return now.After(old.expires) })
	if t.tickets == nil {
		t.tickets = make(map[traveller]ticket)
	}
	t.tickets[who] = ticket{server, now.Add(transferPatience)}
}

func (t *transfers) take(who traveller) (server string, ok bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	found, ok := t.tickets[who]
	delete(t.tickets, who)
	return found.server, ok && time.Now().Before(found.expires)
}

func (t *transfers) empty() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.tickets) == 0
}

// Transfer sends the client back to the proxy, if it can come. The recording
// keeps the server's own packet, which says where the player went.
func (s *session) Transfer(to framing.Transfer, frame []byte) error {
	server, err := withPort(net.JoinHostPort(to.Host, strconv.Itoa(int(to.Port))))
	if err != nil {
		return s.Pass(frame) // the game has its own words for a bad address
	}
	host, _, _ := strings.Cut(s.hello.Host, "\x00")
	if !s.dialledDirectly(host) {
		s.proxy.notify(hint.With(fmt.Errorf("a player was transferred to %s and leaves the tap, because the game didn't dial ticktap itself", server),
			"to follow transfers, join ticktap's own address, with no proxy or forwarded port before it"))
		return s.Pass(frame)
	}
	s.proxy.transfers.add(newTraveller(s.client, s.playerName()), server)
	s.record(record.ToClient, frame)
	to.Host, to.Port = host, s.hello.Port
	return s.send(framing.Frame(to.Packet(), s.sieve.Compressed()))
}

// dialledDirectly reports whether the address in the handshake would bring the game straight back.
// A network's proxy passes a transfer on to its player, and Velocity writes its own public address there.
func (s *session) dialledDirectly(host string) bool {
	if s.hello.Forwarded() || s.sieve.BehindVelocity() {
		return false
	}
	ctx, stop := context.WithTimeout(s.joining, lookupPatience)
	defer stop()
	return reaches(ctx, host, s.hello.Port, s.proxy.address)
}

// follow returns the address to dial for the server that a transfer named. As
// in the game, the default port calls for a look at SRV records.
func (s *server) follow(ctx context.Context, named string) (string, error) {
	target, err := Locate(ctx, net.DefaultResolver, strings.TrimSuffix(named, ":"+defaultPort))
	if err != nil {
		return "", err
	}
	if host, port, err := splitAddress(target); err == nil && reaches(ctx, host, port, s.address) {
		// A server that is told its public address may well name the proxy.
		return s.Server, nil
	}
	return target, nil
}

// transferred returns the server that a client was sent to, if it was. It
// reads on into hello as far as the player's name.
func (s *server) transferred(client net.Conn, hello *greeting, patience time.Duration) (server string, ok bool) {
	if hello.kind != login || hello.handshake.Intent != framing.IntentTransfer || s.transfers.empty() {
		return "", false
	}
	// These only fail on a socket that is closed, which reading finds out.
	_ = client.SetReadDeadline(time.Now().Add(patience))
	defer func() { _ = client.SetReadDeadline(time.Time{}) }()
	buffer := make([]byte, maxName)
	for {
		early := hello.data[hello.handshake.Size:]
		if player, ok := framing.PlayerName(early); ok {
			return s.transfers.take(newTraveller(client, player))
		}
		if len(early) >= maxName {
			return "", false
		}
		n, err := client.Read(buffer)
		hello.data = slices.Concat(hello.data, buffer[:n])
		if err != nil {
			return "", false
		}
	}
}
