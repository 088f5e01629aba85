package mcproxy

import (
	"bytes"
	"context"
	"net"
	"slices"
	"strings"
	"testing"

	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

// zone stands in for DNS, and keeps the questions.
type zone struct {
	records map[string][]*net.SRV
	asked   []string
}

func (z *zone) LookupSRV(_ context.Context, service, proto, name string) (string, []*net.SRV, error) {
	name = "_" + service + "._" + proto + "." + name
	if z.asked = append(z.asked, name); z.records[name] == nil {
		return "", nil, &net.DNSError{Name: name, IsNotFound: true}
	}
	return name, z.records[name], nil
}

func TestLocate(t *testing.T) {
	records := map[string][]*net.SRV{
		"_minecraft._tcp.play.test":   {{Target: "node1.test.", Port: 25601}, {Target: "spare.test.", Port: 1, Priority: 9}},
		"_minecraft._tcp.closed.test": {{Target: "."}},
	}
	for _, c := range []struct {
		given, want string
		lookups     int
	}{
		{"play.test", "node1.test:25601", 1},
		{"plain.test", "plain.test:25565", 1},
		{"closed.test", "", 1},
		{"play.test:25565", "play.test:25565", 0},
		{"localhost", "localhost:25565", 0},
		{"mc.localhost", "mc.localhost:25565", 0},
		{"127.0.0.1", "127.0.0.1:25565", 0},
		{"[127.0.0.1]", "127.0.0.1:25565", 0},
		{"::1", "[::1]:25565", 0},
		{"a b.test", "", 0},
	} {
		dns := &zone{records: records}
		got, err := Locate(t.Context(), dns, c.given)
		if got != c.want || (c.want == "") != (hint.Of(err) != "") || len(dns.asked) != c.lookups {
			t.Errorf("%q: %q, %v, after asking for %q", c.given, got, err, dns.asked)
		}
	}
}

func TestHandshakeNamesTheVirtualHost(t *testing.T) {
	for _, intent := range []int{1, 2, 3} {
		for _, marker := range []string{"", "\x00FML\x00", "\x00FORGE"} {
			client, proxy := net.Pipe()
			go func() { must(client.Write(hello(intent, marker))) }()
			got := must(framing.ParseHandshake(rewrite(must(readGreeting(proxy, handshakeTimeout)), "lobby.play.test:25601")))
			if got.Host != "lobby.play.test"+marker || got.Port != 25601 || got.Intent != intent || got.Protocol != 767 {
				t.Errorf("intent %d with %q: %+v", intent, marker, got)
			}
		}
	}
}

// recorded stops the rig and returns the packets in its recording.
func (r *rig) recorded() (packets []string) {
	r.stop()
	for _, rec := range r.records {
		if rec.Kind == record.Binary || rec.Kind == record.Opaque {
			packets = append(packets, string(rec.Data))
		}
	}
	return packets
}

func TestHandshakeSuffixesReachOnlyTheServer(t *testing.T) {
	stars := func(secret string) string { return "\x00" + strings.Repeat("*", len(secret)) }
	const address, id = "203.0.113.7", "069a79f444e94726a5befca90e38aaf5"
	const properties = `[{"name":"bungeeguard-token","value":"hunter2"}]`
	for sent, kept := range map[string]string{
		"\x00FML\x00": "\x00FML\x00", "\x00FML2\x00": "\x00FML2\x00", "\x00FML3\x00": "\x00FML3\x00", "\x00FORGE": "\x00FORGE",
		"\x00" + address + "\x00" + id + "\x00" + properties: stars(address) + stars(id) + stars(properties),
		"\x00" + address + "\x00" + id + "\x00FML\x00":       stars(address) + stars(id) + "\x00FML\x00",
	} {
		r := newRig(t, nil, 0)
		client := r.dial()
		must(client.Write(hello(2, sent)))
		server := bounded(r.back.Accept())
		expect(t, server, r.rewritten(2, sent))
		if got := r.recorded(); len(got) != 1 || !bytes.HasSuffix(r.rewritten(2, kept), []byte(got[0])) || !strings.Contains(got[0], kept) {
			t.Errorf("%q is recorded as %q", sent, got)
		}
		client.Close()
		server.Close()
	}
}

func TestVelocityForwardingReachesOnlyTheServer(t *testing.T) {
	const question = "\x07\x14velocity:player_info\x04"
	signed := strings.Repeat("\xa5", 32) + "\x01\x0b203.0.113.7" + strings.Repeat("textures", 60)
	for _, threshold := range []int{-1, 64} {
		r := newRig(t, nil, 0)
		client, server := r.join(t)
		pass := func(from, to net.Conn, frame []byte) {
			must(from.Write(frame))
			expect(t, to, frame)
		}
		pass(client, server, pack(-1, 0, []byte("\x04Alex")))
		if threshold >= 0 {
			pass(server, client, pack(-1, 3, []byte{byte(threshold)}))
		}
		pass(server, client, pack(threshold, 4, []byte(question)))
		pass(client, server, pack(threshold, 2, []byte("\x07\x01"+signed)))
		got := r.recorded()
		if want := []string{"\x04" + question, "\x02\x07\x01" + strings.Repeat("*", len(signed))}; !slices.Equal(got[len(got)-2:], want) {
			t.Errorf("threshold %d: recorded %q", threshold, got)
		}
	}
}

// A pinging client keeps its socket open for the answer, so the proxy can't wait for more bytes.
func TestLegacyPingsPassInSilence(t *testing.T) {
	r := newRig(t, nil, 0)
	const kick = "\xff\x00\x03\x00\xa7\x001\x00\x00"
	for _, ping := range []string{"\xfe", "\xfe\x01", "\xfe\x01\xfa\x00\x0b\x00M\x00C\x00|\x00P\x00i\x00n\x00g\x00H\x00o\x00s\x00t"} {
		client := r.dial()
		must(client.Write([]byte(ping)))
		server := bounded(r.back.Accept())
		expect(t, server, []byte(ping))
		must(server.Write([]byte(kick)))
		server.Close()
		expect(t, client, []byte(kick))
		client.Close()
	}
	if r.stop(); len(r.records)+len(r.trouble) != 0 {
		t.Errorf("%d records and %d notices", len(r.records), len(r.trouble))
	}
}

func TestATransferPassesUnchangedBehindAnotherProxy(t *testing.T) {
	for name, c := range map[string]struct {
		host, channel string
		otherPort     bool
	}{
		"the public port":         {host: "127.0.0.1\x00FML\x00", otherPort: true},
		"the public host":         {host: "127.0.0.2\x00FML\x00"},
		"BungeeCord's forwarding": {host: "127.0.0.1\x00203.0.113.7\x00069a79f444e94726a5befca90e38aaf5"},
		"Velocity's forwarding":   {host: "127.0.0.1\x00FML\x00", channel: "velocity:player_info"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil, 0)
			h := framing.Handshake{Protocol: 767, Host: c.host, Port: portOf(r.front), Intent: 2}
			if c.otherPort {
				h.Port = 25577
			}
			g := logInWith(t, r.front, r.back, h, "Alex")
			g.pass(g.server, g.client, 4, pk.VarInt(7), pk.String(c.channel))
			g.pass(g.server, g.client, 2)
			g.pass(g.server, g.client, 0x0b, pk.String("127.0.0.1"), pk.VarInt(1))
			logIn(t, r.front, r.back, 767, 3, "Alex") // nobody is expected back
			if r.stop(); len(r.trouble) != 1 {
				t.Errorf("%d notices", len(r.trouble))
			}
		})
	}
}
