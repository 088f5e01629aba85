package mcproxy

import (
	"context"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay/record"
)

// transferPatience is how long a transferred client has to come back. It
// reconnects at once, but may have to look up a name first.
const transferPatience = time.Minute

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

// Transfer sends the client back to the address that it dialled. The recording
// keeps the server's own packet, which says where the player went.
func (s *session) Transfer(to framing.Transfer, frame []byte) error {
	server, err := withPort(net.JoinHostPort(to.Host, strconv.Itoa(int(to.Port))))
	if err != nil {
		return s.Pass(frame) // the game has its own words for a bad address
	}
	s.proxy.transfers.add(newTraveller(s.client, s.playerName()), server)
	s.record(record.ToClient, frame)
	to.Host, _, _ = strings.Cut(s.hello.Host, "\x00")
	to.Port = s.hello.Port
	return s.send(framing.Frame(to.Packet(), s.sieve.Compressed()))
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
