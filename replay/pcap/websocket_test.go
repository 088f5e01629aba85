package pcap_test

import (
	"bytes"
	"compress/flate"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"ticktap/replay/pcap"
	"ticktap/replay/record"
)

// loadAny returns the records of a capture, as lines.
func loadAny(t failer, packets []packet) (lines []string, err error) {
	data := writePcap(t, rawIP, packets)
	_, err = pcap.ImportAny(bytes.NewReader(data), int64(len(data)), sinkFunc(func(r record.Record) error {
		kind := map[record.Kind]string{record.Open: "open", record.Text: "text", record.Binary: "binary", record.Gap: "gap"}[r.Kind]
		if kind != "" {
			lines = append(lines, fmt.Sprintf("%s %v %s", kind, r.Dir, r.Data))
		}
		return nil
	}))
	return lines, err
}

// sniffed notes the bytes of a real connection as segments of a given size.
type sniffed struct {
	net.Conn
	client, server *end
	size           int
	packets        []packet
}

func (s *sniffed) note(from *end, data []byte) {
	for part := range slices.Chunk(data, s.size) {
		s.packets = append(s.packets, from.send(string(part)))
	}
}

func (s *sniffed) Write(p []byte) (int, error) {
	s.note(s.client, p)
	return s.Conn.Write(p)
}

func (s *sniffed) Read(p []byte) (int, error) {
	n, err := s.Conn.Read(p)
	s.note(s.server, p[:n])
	return n, err
}

func TestWebSocketsOfAnotherImplementation(t *testing.T) {
	upgrader := websocket.Upgrader{EnableCompression: true, Subprotocols: []string{"game"}}
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := upgrader.Upgrade(w, r, nil)
		for err == nil {
			var kind int
			var data []byte
			if kind, data, err = conn.ReadMessage(); err == nil {
				err = conn.WriteMessage(kind, data)
			}
		}
	}))
	defer echo.Close()
	for _, deflate := range []bool{false, true} {
		for _, size := range []int{3, 1400} {
			wire := &sniffed{size: size}
			wire.client, wire.server = pair(1)
			wire.packets = join(wire.client, wire.server)[:3]
			wire.client.next = wire.packets[2].seq
			dialer := websocket.Dialer{EnableCompression: deflate, Subprotocols: []string{"game"}, NetDial: func(network, addr string) (conn net.Conn, err error) {
				wire.Conn, err = net.Dial(network, addr)
				return wire, err
			}}
			conn, _, err := dialer.Dial("ws"+echo.URL[4:]+"/play?token=hunter2", http.Header{"Cookie": {"id=hunter2"}})
			must(t, err)
			var want []string
			for i, text := range []string{"hello", "", strings.Repeat("move", 40), strings.Repeat("long", 18_000)} {
				must(t, conn.WriteMessage(websocket.PingMessage, []byte("ping")))
				must(t, conn.WriteMessage(websocket.TextMessage+i%2, []byte(text)))
				_, _, err := conn.ReadMessage()
				must(t, err)
				kind := []string{"text", "binary"}[i%2]
				want = append(want, kind+" c2s "+text, kind+" s2c "+text)
			}
			must(t, conn.Close())
			got, err := loadAny(t, wire.packets)
			must(t, err)
			if !slices.Equal(got[1:], want) {
				t.Errorf("deflate %v, segments of %d: got %.40q", deflate, size, got)
			}
			if strings.Contains(got[0], "hunter2") || !strings.Contains(got[0], `"subprotocol":"game"`) || !strings.Contains(got[0], "/play?token=") {
				t.Errorf("the opening is %s", got[0])
			}
		}
	}
}

func upgraded(client, server *end) []packet {
	return []packet{
		client.emit(syn, ""), server.emit(syn|ack, ""),
		client.send("GET / HTTP/1.1\r\nHost: game\r\nUpgrade: websocket\r\n\r\n"), server.send("HTTP/1.1 101 Switching Protocols\r\n\r\n"),
	}
}

func TestDeflateRefersToEarlierMessages(t *testing.T) {
	const text = `{"entities":[{"id":"a","pos":[1,2,3]}],"note":"long enough for the second to refer to the first"}`
	client, server := pair(1)
	packets := upgraded(client, server)
	var packed bytes.Buffer
	w, err := flate.NewWriter(&packed, flate.BestCompression)
	must(t, err)
	for range 3 {
		_, err := w.Write([]byte(text))
		must(t, err)
		must(t, w.Flush())
		body := packed.Next(packed.Len())
		packets = append(packets, server.send(string([]byte{0xc1, byte(len(body) - 4)})+string(body[:len(body)-4])))
	}
	if got, err := loadAny(t, packets); err != nil || !slices.Equal(got[1:], slices.Repeat([]string{"text s2c " + text}, 3)) {
		t.Errorf("got %q, %v", got, err)
	}
	got, err := loadAny(t, slices.Delete(packets, 4, 5))
	if err != nil || len(got) != 4 || !strings.Contains(got[3], "built on a message that is missing") {
		t.Errorf("without the first: got %q, %v", got, err)
	}
}

func TestFramesAreFoundAgainAfterLostBytes(t *testing.T) {
	client, server := pair(1)
	packets := append(upgraded(client, server), server.send("\x81\x03one"))
	server.send("\x81\x09lost")
	got, err := loadAny(t, append(packets, server.send(" tail"), server.send("\x81\x03two")))
	if err != nil || len(got) != 4 || got[1] != "text s2c one" || !strings.HasPrefix(got[2], "gap") || got[3] != "text s2c two" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestMinecraftKeepsItsNumberBesideAWebSocket(t *testing.T) {
	got, err := loadAny(t, append(upgraded(connect("192.0.2.1:50001", "192.0.2.2:80", 9)), play(pair(1))...))
	if err != nil || !strings.Contains(got[0], "minecraft") || strings.Contains(strings.Join(got, ""), "websocket") {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestOtherWebTrafficIsNamed(t *testing.T) {
	for want, sent := range map[string]string{
		"TLS": "\x16\x03\x01\x02\x00\x01", "only uses polling": "GET /socket.io/?EIO=4&transport=polling HTTP/1.1\r\nHost: game\r\n\r\n",
		"starts with a handshake": "GET / HTTP/1.1\r\nHost: game\r\n\r\n",
	} {
		client, _ := pair(1)
		if _, err := loadAny(t, []packet{client.emit(syn, ""), client.send(sent)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzWebSocketFrames(f *testing.F) {
	f.Add("\x81\x03one\x02\x01a", "\x80\x7e\x00\x01b\xc1\x01\x00")
	f.Fuzz(func(t *testing.T, first, second string) {
		const most = 1400
		client, server := pair(1)
		packets := append(upgraded(client, server), server.send(first[:min(len(first), most)]), server.send(second[:min(len(second), most)]))
		if _, err := loadAny(t, packets); err != nil {
			t.Error(err)
		}
	})
}
