//go:build interop

package interop_test

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ticktap/internal/dev/interop"
)

func TestServeAWalkToMineflayer(t *testing.T) {
	for release, protocol := range map[string]int{"1.8.8": 47, "1.16.5": 754, "1.19.4": 762, "1.20.2": 764, "1.21.4": 769} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			server := interop.Next[struct{ Address string }](interop.Peer(t, "server.js", release)).Address
			file, replay := filepath.Join(t.TempDir(), "walk.ttap"), filepath.Join(t.TempDir(), "walk.mcpr")
			tap := ticktap(t, "mc", server, "--listen", "127.0.0.1:0", "--headless", "-o", file)
			walked := interop.Next[walk](interop.Peer(t, "walk.js", release, server, tap.Logged(`join (127\.0\.0\.1:\d+)`)[1]))
			tap.Interrupt()
			ticktap(t, "convert", file, "-o", replay).Wait()

			spectate(t, file, release, protocol, walked)
			spectate(t, replay, release, protocol, walked)
		})
	}
}

func spectate(t *testing.T, file, release string, protocol int, walked walk) {
	t.Helper()
	server := ticktap(t, "serve", file, "--listen", "127.0.0.1:0", "--speed", "8")
	cue := filepath.Join(t.TempDir(), "cue")
	bot := interop.Peer(t, "spectate.js", release, server.Logged(`join (127\.0\.0\.1:\d+)`)[1], walked.UUID, cue)
	server.Logged("has had the whole recording")
	writeFile(t, cue, "")
	saw := interop.Next[struct {
		Protocol        int
		Refusal, Ground string
		Position        position
	}](bot)
	server.Interrupt()
	needs, ground := cmp.Or(map[int]string{47: "1.8 to 1.8.9", 754: "1.16.4 to 1.16.5"}[protocol], release), cmp.Or(map[int]string{47: "grass"}[protocol], "grass_block")
	if saw.Protocol != protocol || !strings.Contains(saw.Refusal, "needs Minecraft "+needs) || saw.Ground != ground {
		t.Errorf("%s: the bot saw %+v", file, saw)
	}
	if saw.Position.distance(walked.End) > grain(protocol) {
		t.Errorf("%s: the bot sees the walker at %v, but it stopped at %v", file, saw.Position, walked.End)
	}
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestServeToWS(t *testing.T) {
	file := filepath.Join(t.TempDir(), "game.jsonl")
	writeFile(t, file, `{"t":0,"url":"ws://localhost:3000","subprotocol":"game"}
{"t":10,"dir":"s2c","text":"héllo"}
{"t":20,"dir":"c2s","text":"from the client"}
{"t":30,"dir":"s2c","base64":"AQID"}
{"t":40,"dir":"s2c","text":""}`)
	listen(t, file, "ws", []string{"open game", "text héllo", "binary 010203", "text "})
}

func TestServeToSocketIO(t *testing.T) {
	tap, address, file := tapPeer(t, interop.Peer(t, "socketio-server.js", "json"))
	recorded := interop.Result[struct{ Got []emitted }](interop.Peer(t, "socketio-client.js", "http://"+address, "json", "polling", "websocket")).Got
	tap.Interrupt()
	var want []string
	for _, e := range recorded {
		want = append(want, e.Namespace+" "+e.Event)
	}
	listen(t, file, "socket.io", want)
}

func listen(t *testing.T, file, library string, want []string) {
	t.Helper()
	server := ticktap(t, "serve", file, "--listen", "127.0.0.1:0")
	client := interop.Peer(t, "listen.js", library, server.Logged(`join (ws://\S+)`)[1], strconv.Itoa(len(want)))
	if got := interop.Next[struct{ Got []string }](client).Got; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	server.Interrupt()
}
