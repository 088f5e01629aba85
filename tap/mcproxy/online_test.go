package mcproxy

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	mcnet "github.com/Tnze/go-mc/net"
	"github.com/Tnze/go-mc/net/CFB8"
	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/framing"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/tap/link"
)

// joins stands in for an account, and collects the player and hash of each join.
type joins struct {
	calls chan string
	err   error
}

func newJoins(err error) joins { return joins{make(chan string, 8), err} }

func (j joins) Join(_ context.Context, player, hash string) error {
	j.calls <- player + " " + hash
	return j.err
}

func (j joins) use(p *Proxy, _ *rig) { p.Account = j }

// public is a loopback listener that claims to be reachable from elsewhere.
type public struct{ net.Listener }

func (public) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4zero, Port: 25566} }

// game is a login whose both ends are played with go-mc.
type game struct {
	tb             testing.TB
	protocol       int
	client, server *mcnet.Conn
	key            *rsa.PrivateKey
	publicKey      []byte
	// signature, if set, is what a client of 1.19 to 1.19.2 returns in place of the token.
	signature                  []byte
	clientSecret, serverSecret []byte
}

const verifyToken = "t0k3n-of-server"

// logIn dials front as a player, and returns once the login has reached back.
func logIn(tb testing.TB, front, back net.Listener, protocol, intent int, player string) *game {
	if p, ok := front.(public); ok {
		front = p.Listener
	}
	return logInWith(tb, front, back, framing.Handshake{Protocol: protocol, Host: "localhost\x00FORGE", Port: portOf(front), Intent: intent}, player)
}

func portOf(l net.Listener) uint16 { return l.Addr().(*net.TCPAddr).AddrPort().Port() }

func logInWith(tb testing.TB, front, back net.Listener, h framing.Handshake, player string) *game {
	client := bounded(net.Dial("tcp", front.Addr().String()))
	g := &game{tb: tb, protocol: h.Protocol, client: mcnet.WrapConn(client)}
	must(client.Write(h.Append(nil)))
	g.send(g.client, 0, pk.String(player))
	server := bounded(back.Accept())
	tb.Cleanup(func() { client.Close(); server.Close() })
	g.server = mcnet.WrapConn(server)
	var number, gotIntent pk.VarInt
	var host, name pk.String
	var port pk.UnsignedShort
	g.receive(g.server, 0, &number, &host, &port, &gotIntent)
	g.receive(g.server, 0, &name)
	_, suffix, _ := strings.Cut(h.Host, "\x00")
	if string(host) != "127.0.0.1\x00"+suffix || uint16(port) != portOf(back) || int(gotIntent) != h.Intent || string(name) != player {
		tb.Fatalf("%s arrived at %q, port %d, with intent %d", name, host, port, gotIntent)
	}
	return g
}

func (g *game) send(conn *mcnet.Conn, id int32, fields ...pk.FieldEncoder) {
	must(0, conn.WritePacket(pk.Marshal(id, fields...)))
}

func (g *game) receive(conn *mcnet.Conn, id int32, fields ...pk.FieldDecoder) pk.Packet {
	g.tb.Helper()
	var p pk.Packet
	if err := conn.ReadPacket(&p); err != nil || p.ID != id {
		g.tb.Fatalf("read packet %d, %.200q, want %d: %v", p.ID, p.Data, id, err)
	}
	must(0, p.Scan(fields...))
	return p
}

func (g *game) pass(from, to *mcnet.Conn, id int32, fields ...pk.FieldEncoder) {
	g.tb.Helper()
	g.send(from, id, fields...)
	if got, want := g.receive(to, id), pk.Marshal(id, fields...); !bytes.Equal(got.Data, want.Data) {
		g.tb.Fatalf("read %.80q, want %.80q", got.Data, want.Data)
	}
}

func (g *game) compress(threshold int) {
	g.pass(g.server, g.client, 3, pk.VarInt(threshold))
	g.server.SetThreshold(threshold)
	g.client.SetThreshold(threshold)
}

func (g *game) flagged() bool { return g.protocol == 759 || g.protocol == 760 }

func (g *game) request(authenticate bool) {
	g.key = must(rsa.GenerateKey(rand.Reader, 1024))
	g.publicKey = must(x509.MarshalPKIXPublicKey(&g.key.PublicKey))
	fields := []pk.FieldEncoder{pk.String("id"), pk.ByteArray(g.publicKey), pk.ByteArray(verifyToken)}
	if g.protocol >= 766 {
		fields = append(fields, pk.Boolean(authenticate))
	}
	g.send(g.server, 1, fields...)
}

// respond plays the client, and sends first ahead of its response.
func (g *game) respond(first ...pk.Packet) {
	g.tb.Helper()
	var id pk.String
	var der, token pk.ByteArray
	var authenticate pk.Boolean
	fields := []pk.FieldDecoder{&id, &der, &token}
	if g.protocol >= 766 {
		fields = append(fields, &authenticate)
	}
	g.receive(g.client, 1, fields...)
	if bytes.Equal(der, g.publicKey) || string(token) != verifyToken || bool(authenticate) {
		g.tb.Fatalf("the client got key %x, token %q, authenticate %v", der, token, authenticate)
	}
	key := must(x509.ParsePKIXPublicKey(der)).(*rsa.PublicKey)
	g.clientSecret = []byte(rand.Text()[:16])
	response := []pk.FieldEncoder{pk.ByteArray(must(encryptTo(key, g.clientSecret)))}
	if g.flagged() {
		response = append(response, pk.Boolean(g.signature == nil))
	}
	if g.signature != nil {
		response = append(response, pk.Long(77), pk.ByteArray(g.signature))
	} else {
		response = append(response, pk.ByteArray(must(encryptTo(key, token))))
	}
	for _, p := range first {
		must(0, g.client.WritePacket(p))
	}
	g.send(g.client, 1, response...)
	setCipher(g.client, g.clientSecret)
}

// accept plays the server.
func (g *game) accept() {
	g.tb.Helper()
	var secret, proof pk.ByteArray
	var salt pk.Long
	hasToken := pk.Boolean(true)
	fields := []pk.FieldDecoder{&secret}
	if g.flagged() {
		fields = append(fields, &hasToken)
	}
	if g.signature != nil {
		fields = append(fields, &salt)
	}
	g.receive(g.server, 1, append(fields, &proof)...)
	if bool(hasToken) && string(must(g.key.Decrypt(nil, proof, nil))) != verifyToken || !bool(hasToken) && (salt != 77 || !bytes.Equal(proof, g.signature)) {
		g.tb.Fatalf("the server got salt %d and proof %q", salt, proof)
	}
	g.serverSecret = must(g.key.Decrypt(nil, secret, nil))
	setCipher(g.server, g.serverSecret)
}

func (g *game) encrypt(authenticate bool) {
	g.request(authenticate)
	g.respond()
	g.accept()
}

func setCipher(conn *mcnet.Conn, secret []byte) {
	block := must(aes.NewCipher(secret))
	conn.SetCipher(CFB8.NewCFB8Encrypt(block, secret), CFB8.NewCFB8Decrypt(block, secret))
}

// kicked checks that the disconnect screen and the terminal give the same reason and advice.
func (g *game) kicked(r *rig, want string) {
	g.tb.Helper()
	var screen pk.String
	g.receive(g.client, 0, &screen)
	notice := <-r.trouble
	if text := "ticktap: " + notice.Error() + `\n\n` + hint.Of(notice); string(screen) != `{"text":"`+text+`"}` || hint.Of(notice) == "" || !strings.Contains(text, want) {
		g.tb.Errorf("the screen says %s and the terminal %q, want %q", screen, text, want)
	}
	if rest, err := io.ReadAll(g.client.Socket); len(rest) > 0 || err != nil {
		g.tb.Errorf("then came %q: %v", rest, err)
	}
}

func TestOnlineMode(t *testing.T) {
	for name, c := range map[string]struct {
		protocol  int
		signature []byte
		offline   bool
	}{
		"1.8": {protocol: 47}, "1.19 with a token": {protocol: 759}, "1.19.2 signed": {protocol: 760, signature: []byte("signature")},
		"1.19.3": {protocol: 761}, "1.21": {protocol: 767}, "1.21 offline": {protocol: 767, offline: true},
		"unknown": {protocol: 9000}, "snapshot": {protocol: 1<<30 + 300},
	} {
		t.Run(name, func(t *testing.T) {
			account := newJoins(nil)
			r := newRig(t, nil, 0, account.use)
			g := logIn(t, r.front, r.back, c.protocol, 2, "Alex")
			g.signature = c.signature
			g.encrypt(!c.offline)
			if c.offline && len(account.calls) > 0 {
				t.Error("joined for an offline server")
			}
			if want := "Alex " + serverHash(slices.Concat([]byte("id"), g.serverSecret, g.publicKey)); !c.offline && <-account.calls != want {
				t.Errorf("didn't join as %s", want)
			}
			g.compress(64)
			g.pass(g.server, g.client, 2, pk.String("welcome"))
			g.pass(g.server, g.client, 0x70, pk.String(strings.Repeat(rand.Text(), 9000)))
			g.pass(g.client, g.server, 0x71, pk.String("signed chat"))
			r.stop()

			var ids []byte
			for _, rec := range r.records {
				if rec.Kind == record.Binary || rec.Kind == record.Opaque {
					ids = append(ids, rec.Data[0])
				}
				for _, secret := range [][]byte{g.clientSecret, g.serverSecret, g.publicKey, []byte(verifyToken)} {
					if bytes.Contains(rec.Data, secret) {
						t.Errorf("recorded %q", secret)
					}
				}
			}
			if want := []byte{0, 0, 3, 2, 0x70, 0x71}; !bytes.Equal(ids, want) || len(r.trouble) > 0 {
				t.Errorf("recorded packets %x, want %x, with %d notices", ids, want, len(r.trouble))
			}
		})
	}
}

func TestOfflineEncryptionNeedsNoAccount(t *testing.T) {
	r := newRig(t, nil, 0)
	g := logIn(t, r.front, r.back, 767, 2, "Alex")
	g.compress(0)
	g.encrypt(false)
	g.pass(g.server, g.client, 2, pk.String("welcome"))
}

func TestPluginResponseCrossesTheRequest(t *testing.T) {
	r := newRig(t, nil, 0, newJoins(nil).use)
	g := logIn(t, r.front, r.back, 767, 2, "Alex")
	g.pass(g.server, g.client, 4, pk.VarInt(1), pk.String("a:b"))
	g.request(true)
	g.respond(pk.Marshal(2, pk.VarInt(1), pk.Boolean(false)))
	g.receive(g.server, 2)
	g.accept()
	g.pass(g.server, g.client, 2, pk.String("welcome"))
}

func TestAccountIsSharedOnlyOnPurpose(t *testing.T) {
	for _, share := range []bool{false, true} {
		account := newJoins(nil)
		r := newRig(t, nil, 0, account.use, func(p *Proxy, r *rig) { p.ShareAccount, r.front = share, public{r.front} })
		g := logIn(t, r.front, r.back, 767, 2, "Alex")
		if share {
			g.encrypt(true)
		} else {
			g.request(true)
			g.kicked(r, "--share-account")
		}
		if joined := len(account.calls) > 0; joined != share {
			t.Errorf("share is %v, and joined is %v", share, joined)
		}
	}
}

func TestFailedLoginsSayWhy(t *testing.T) {
	refusing := newJoins(hint.With(errors.New("the token has expired"), "sign in again"))
	for name, c := range map[string]struct {
		account Account
		play    func(*game)
		want    string
	}{
		"no account":   {nil, func(g *game) { g.request(true) }, "ticktap login"},
		"join refused": {refusing, func(g *game) { g.request(true); g.respond() }, "sign in again"},
		"bad key": {refusing, func(g *game) {
			g.send(g.server, 1, pk.String(""), pk.ByteArray("key"), pk.ByteArray("1234"), pk.Boolean(true))
		}, "not an RSA key"},
		"asked twice":         {nil, func(g *game) { g.encrypt(false); g.request(false) }, "twice"},
		"gone at once":        {nil, func(g *game) { g.server.Close() }, "during login"},
		"gone in mid-frame":   {nil, func(g *game) { must(g.server.Write([]byte{9, 2})); g.server.Close() }, "during login"},
		"gone after asking":   {nil, func(g *game) { g.request(false); g.server.Close(); g.respond() }, "during login"},
		"gone once encrypted": {nil, func(g *game) { g.encrypt(false); g.compress(0); g.server.Close() }, "during login"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, nil, 0, func(p *Proxy, _ *rig) { p.Account = c.account })
			g := logIn(t, r.front, r.back, 767, 2, "Alex")
			c.play(g)
			g.kicked(r, c.want)
		})
	}
}

func TestServerLeavesBeforeTheLoginStarts(t *testing.T) {
	r := newRig(t, nil, 0)
	client, server := r.join(t)
	server.Close()
	(&game{tb: t, client: mcnet.WrapConn(client)}).kicked(r, "during login")
}

func TestOnlineModeOverASlowLink(t *testing.T) {
	r := newRig(t, nil, 0, newJoins(nil).use, func(p *Proxy, _ *rig) { p.Link = link.New(link.Conditions{Lag: 40 * time.Millisecond}) })
	g := logIn(t, r.front, r.back, 767, 2, "Alex")
	g.request(true)
	g.respond(pk.Marshal(2, pk.VarInt(1), pk.Boolean(false)))
	g.receive(g.server, 2)
	g.accept()
	g.pass(g.server, g.client, 2, pk.String("welcome"))
	g.pass(g.client, g.server, 3)
}

func TestServersOwnRefusalStandsAlone(t *testing.T) {
	r := newRig(t, nil, 0)
	g := logIn(t, r.front, r.back, 767, 2, "Alex")
	g.pass(g.server, g.client, 0, pk.String(`{"text":"full"}`))
	g.server.Close()
	if rest := must(io.ReadAll(g.client.Socket)); len(rest) > 0 || len(r.trouble) > 0 {
		t.Errorf("then came %q and %d notices", rest, len(r.trouble))
	}
}

// The names and their hashes are the protocol's customary examples.
func TestServerHash(t *testing.T) {
	for name, want := range map[string]string{
		"Notch": "4ed1f46bbe04bc756bcb17c0c7ce3e4632f06a48",
		"jeb_":  "-7c9d5b0044c130109a5d7b5fb5c317c02b4e28c1",
		"simon": "88e16a1019277b15d58faf0541e11910eb756f6",
	} {
		if got := serverHash([]byte(name)); got != want {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestTransfersStayOnTheProxy(t *testing.T) {
	for _, threshold := range []int{-1, 0, 256} {
		for phase, id := range map[string]int32{"configuration": 0x0b, "play": 0x73} {
			t.Run(fmt.Sprint(phase, threshold), func(t *testing.T) {
				r, next := newRig(t, nil, 0), must(net.Listen("tcp", "127.0.0.1:0"))
				defer next.Close()
				g := logIn(t, r.front, r.back, 767, 2, "Alex")
				if threshold >= 0 {
					g.encrypt(false)
					g.compress(threshold)
				}
				noise := make([]byte, 9000) // too large to be held, as a profile may be
				rand.Read(noise)
				g.pass(g.server, g.client, 2, pk.ByteArray(noise))
				named := []pk.FieldEncoder{pk.String("127.0.0.1"), pk.VarInt(next.Addr().(*net.TCPAddr).Port)}
				if phase == "play" {
					g.pass(g.server, g.client, 3, pk.Byte(0)) // go-mc can't inflate a packet without a body
					g.pass(g.server, g.client, 0x0b, named...)
				}
				g.send(g.server, id, named...)
				var host pk.String
				var port pk.VarInt
				if g.receive(g.client, id, &host, &port); host != "localhost" || uint16(port) != portOf(r.front) {
					t.Errorf("the client was sent to %s:%d", host, port)
				}
				g.pass(g.server, g.client, 0x70, pk.String("goodbye"))

				logIn(t, r.front, r.back, 767, 3, "Steve")
				logIn(t, r.front, r.back, 767, 2, "Alex")
				logIn(t, r.front, next, 767, 3, "Alex").encrypt(false)
				logIn(t, r.front, r.back, 767, 3, "Alex")
				r.stop()
				want := append([]byte{byte(id)}, pk.Marshal(id, named...).Data...)
				if !slices.ContainsFunc(r.records, func(rec record.Record) bool { return bytes.Equal(rec.Data, want) }) {
					t.Error("the server's transfer is not in the recording")
				}
			})
		}
	}
}

// BenchmarkEncrypted times the proxy's decrypting, recording and encrypting. The peers' own ciphers are left out.
func BenchmarkEncrypted(b *testing.B) {
	r := newRig(b, func(record.Record) {}, 0)
	g := logIn(b, r.front, r.back, 767, 2, "Alex")
	g.encrypt(false)
	g.pass(g.server, g.client, 2)
	g.pass(g.server, g.client, 3)
	plain := bytes.Repeat(pack(-1, 0x27, make([]byte, 1000)), 8000)
	var wire bytes.Buffer
	stream := g.server.Writer.(cipher.StreamWriter)
	stream.W = &wire
	b.SetBytes(int64(len(plain)))
	for b.Loop() {
		b.StopTimer()
		wire.Reset()
		must(stream.Write(plain))
		b.StartTimer()
		var sender sync.WaitGroup
		sender.Go(func() { must(g.server.Socket.Write(wire.Bytes())) })
		must(io.CopyN(io.Discard, g.client.Socket, int64(len(plain))))
		sender.Wait()
	}
}
