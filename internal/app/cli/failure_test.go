//go:build unix

package cli

import (
	"bufio"
	"bytes"
	"crypto/aes"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"io"
	"math/big"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	mcnet "github.com/Tnze/go-mc/net"
	"github.com/Tnze/go-mc/net/CFB8"
	pk "github.com/Tnze/go-mc/net/packet"
	"github.com/gorilla/websocket"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// sure is for steps that only a broken test machine fails.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// tapProcess is a real ticktap with one player on it.
type tapProcess struct {
	t    *testing.T
	cmd  *exec.Cmd
	path string
	// said has the lines of standard error, and is closed at their end.
	said chan string
	// relay takes a message from the server to the client.
	relay func([]byte) []byte
	sent  int
}

// overEveryTap runs test on each kind of tap. fileLimit is for ulimit -f.
func overEveryTap(t *testing.T, fileLimit string, test func(*testing.T, *tapProcess)) {
	for name, join := range map[string]func(*tapProcess, string){
		"minecraft": func(p *tapProcess, limit string) { p.joinMinecraft(limit, false) },
		"encrypted": func(p *tapProcess, limit string) { p.joinMinecraft(limit, true) },
		"websocket": (*tapProcess).joinWebSocket,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := &tapProcess{t: t, path: filepath.Join(t.TempDir(), "game.ttap"), said: make(chan string, 1000)}
			join(p, fileLimit)
			test(t, p)
		})
	}
}

// start returns the address to join.
func (p *tapProcess) start(fileLimit, command, server string) string {
	p.cmd = exec.Command("sh", "-c", `ulimit -f "$0" && exec ticktap "$@"`, fileLimit,
		command, server, "--listen", "127.0.0.1:0", "--headless", "--duration", "1:00", "-o", p.path)
	home := p.t.TempDir()
	p.cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "XDG_STATE_HOME=" + home}
	lines := bufio.NewScanner(sure(p.cmd.StderrPipe()))
	sure(0, p.cmd.Start())
	go func() {
		defer close(p.said)
		for lines.Scan() {
			p.said <- lines.Text()
		}
	}()
	p.t.Cleanup(func() {
		_ = p.cmd.Process.Kill() // it has ended, unless the test failed
		_ = p.cmd.Wait()
	})
	return p.await("ticktap: join ")
}

// await returns what follows text in the next line that has it.
func (p *tapProcess) await(text string) string {
	p.t.Helper()
	var lines []string
	for line := range p.said {
		if _, rest, ok := strings.Cut(line, text); ok {
			return rest
		}
		lines = append(lines, line)
	}
	p.t.Fatalf("ticktap never said %q, only %q", text, lines)
	return ""
}

func (p *tapProcess) joinWebSocket(fileLimit string) {
	accepted := make(chan *websocket.Conn, 1)
	back := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		accepted <- sure(new(websocket.Upgrader).Upgrade(w, r, nil))
	}))
	p.t.Cleanup(back.Close)
	client, _, err := new(websocket.Dialer).Dial(p.start(fileLimit, "ws", "ws://"+back.Listener.Addr().String()), nil)
	sure(0, err)
	server := <-accepted
	p.t.Cleanup(func() { client.Close(); server.Close() })
	p.relay = func(data []byte) []byte {
		sure(0, server.WriteMessage(websocket.BinaryMessage, data))
		_, got, _ := client.ReadMessage() // a failure shows as other bytes
		return got
	}
}

func (p *tapProcess) joinMinecraft(fileLimit string, encrypted bool) {
	back := sure(net.Listen("tcp", "127.0.0.1:0"))
	defer back.Close()
	client := mcnet.WrapConn(sure(net.Dial("tcp", p.start(fileLimit, "mc", back.Addr().String()))))
	sure(back.Accept()).Close() // ticktap's check of the address
	sure(client.Write(framing.Handshake{Protocol: 767, Host: "ticktap.test", Port: 1, Intent: 2}.Append(nil)))
	server := mcnet.WrapConn(sure(back.Accept()))
	p.t.Cleanup(func() { client.Close(); server.Close() })
	sure(0, server.ReadPacket(new(pk.Packet)))
	passPacket(client, server, 0, pk.String("Alex"), pk.UUID{})
	if encrypted {
		exchangeKeys(client, server)
	}
	passPacket(server, client, 2, pk.UUID{}, pk.String("Alex"), pk.VarInt(0), pk.Boolean(false))
	passPacket(client, server, 3)
	p.relay = func(data []byte) []byte {
		return passPacket(server, client, 0x70, bytes.NewReader(data)).Data
	}
}

// passPacket returns an empty packet if none arrives.
func passPacket(from, to *mcnet.Conn, id int32, fields ...pk.FieldEncoder) (got pk.Packet) {
	sure(0, from.WritePacket(pk.Marshal(id, fields...)))
	_ = to.ReadPacket(&got)
	return got
}

// exchangeKeys encrypts as a server in offline mode may.
func exchangeKeys(client, server *mcnet.Conn) {
	key := sure(rsa.GenerateKey(rand.Reader, 1024))
	var der, token, sealed pk.ByteArray
	sure(0, passPacket(server, client, 1, pk.String(""), pk.ByteArray(sure(x509.MarshalPKIXPublicKey(&key.PublicKey))),
		pk.ByteArray("1234"), pk.Boolean(false)).Scan(new(pk.String), &der, &token))
	offered := sure(x509.ParsePKIXPublicKey(der)).(*rsa.PublicKey)
	seal := func(message []byte) pk.ByteArray {
		block := slices.Concat([]byte{0, 2}, bytes.Repeat([]byte{1}, offered.Size()-len(message)-3), []byte{0}, message)
		return new(big.Int).Exp(new(big.Int).SetBytes(block), big.NewInt(int64(offered.E)), offered.N).FillBytes(block)
	}
	own := []byte(rand.Text()[:aes.BlockSize])
	sure(0, passPacket(client, server, 1, seal(own), seal(token)).Scan(&sealed))
	for conn, secret := range map[*mcnet.Conn][]byte{client: own, server: sure(key.Decrypt(nil, sealed, nil))} {
		block := sure(aes.NewCipher(secret))
		conn.SetCipher(CFB8.NewCFB8Encrypt(block, secret), CFB8.NewCFB8Decrypt(block, secret))
	}
}

// messagesASecond is the pace of play. A busy machine slows it, so counting
// messages gives the recording at least as long as a clock would.
const messagesASecond = 200

// play relays numbered messages, which don't compress, until done.
func (p *tapProcess) play(done func() bool) {
	p.t.Helper()
	ticker := time.NewTicker(time.Second / messagesASecond)
	defer ticker.Stop()
	for ; !done(); p.sent++ {
		<-ticker.C
		message := fmt.Appendf(nil, "move %d ", p.sent)
		message = append(message, sure(io.ReadAll(io.LimitReader(rand.Reader, 200)))...)
		if got := p.relay(message); !bytes.Equal(got, message) {
			p.t.Fatalf("message %d arrived as %q", p.sent, got)
		}
	}
}

// saved returns how many messages the file has. It checks that none is missing
// before the last, and that opening it warns of the lost end.
func (p *tapProcess) saved() (count int) {
	p.t.Helper()
	data := sure(os.ReadFile(p.path))
	log, warnings, err := ttap.Open(ttap.Bytes(data), int64(len(data)))
	if err != nil || len(warnings) == 0 {
		p.t.Fatalf("opening warns of %q: %v", warnings, err)
	}
	defer log.Close()
	sure(0, log.Each(func(r *record.Record) error {
		if r.Kind == record.Binary && bytes.Contains(r.Data, fmt.Appendf(nil, "move %d ", count)) {
			count++
		}
		return nil
	}))
	return count
}

func TestKilledTapLosesUnderASecond(t *testing.T) {
	overEveryTap(t, "100000", func(t *testing.T, p *tapProcess) {
		p.play(func() bool { return p.sent == messagesASecond*7/4 })
		sure(0, p.cmd.Process.Kill())
		_ = p.cmd.Wait() // it reports the signal
		if saved := p.saved(); p.sent-saved > messagesASecond {
			t.Errorf("%d of %d messages were saved", saved, p.sent)
		}
	})
}

// A limit on the size of files fails writes as a full disk does, half-way through a chunk.
func TestGameOutlivesAFullDisk(t *testing.T) {
	overEveryTap(t, "64", func(t *testing.T, p *tapProcess) {
		p.play(func() bool {
			select {
			case line := <-p.said:
				return strings.Contains(line, "the game goes on, but the recording isn't being saved")
			default:
				return false
			}
		})
		before, goal := p.saved(), p.sent+messagesASecond/2
		p.play(func() bool { return p.sent == goal })
		sure(0, p.cmd.Process.Signal(os.Interrupt))
		p.await("the end of the recording was not saved")
		if _ = p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != exitBadInput {
			t.Errorf("ticktap ended with %v", p.cmd.ProcessState)
		}
		if after := p.saved(); before == 0 || after != before {
			t.Errorf("the file had %d messages when the disk filled, and has %d", before, after)
		}
	})
}
