//go:build unix

package cli

import (
	"bufio"
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// loggingTo prepares a real ticktap that writes both of its streams to log.
func loggingTo(t *testing.T, log *os.File, args ...string) *exec.Cmd {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(stop)
	cmd := exec.CommandContext(ctx, "ticktap", args...)
	cmd.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	cmd.Stdout, cmd.Stderr = log, log
	return cmd
}

func pipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	sure(0, err)
	t.Cleanup(func() { _ = errors.Join(r.Close(), w.Close()) }) // either may be closed already
	return r, w
}

func closedPipe(t *testing.T) *os.File {
	r, w := pipe(t)
	sure(0, r.Close())
	return w
}

func fullPipe(t *testing.T) *os.File {
	_, w := pipe(t)
	fd := int(w.Fd())
	sure(0, syscall.SetNonblock(fd, true))
	for err := error(nil); !errors.Is(err, syscall.EAGAIN); {
		_, err = syscall.Write(fd, []byte{'.'})
	}
	sure(0, syscall.SetNonblock(fd, false))
	return w
}

// echoServer returns the address of a WebSocket server that sends back one message.
func echoServer(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			defer socket.Close()
			if kind, data, err := socket.ReadMessage(); err == nil {
				_ = socket.WriteMessage(kind, data) // the client finds out
			}
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestATapEndsWellWhateverBecomesOfItsLog(t *testing.T) {
	t.Parallel()
	server := echoServer(t)
	for state, log := range map[string]func(*testing.T) *os.File{"closed": closedPipe, "blocked": fullPipe} {
		for _, args := range [][]string{
			{"mc", server, "--listen", "127.0.0.1:0"},
			{"ws", "ws://" + server, "--listen", "127.0.0.1:0"},
			{"demo"},
			{"serve", "sample:faults", "--listen", "127.0.0.1:0"},
		} {
			t.Run(state+" "+args[0], func(t *testing.T) {
				t.Parallel()
				if err := loggingTo(t, log(t), append(args, "--duration", "100ms")...).Run(); err != nil {
					t.Error(err)
				}
			})
		}
	}
}

func TestTheGameOutlivesTheReaderOfTheLog(t *testing.T) {
	t.Parallel()
	r, w := pipe(t)
	path := filepath.Join(t.TempDir(), "game.ttap")
	cmd := loggingTo(t, w, "ws", "ws://"+echoServer(t), "--listen", "127.0.0.1:0", "-o", path)
	sure(0, cmd.Start())
	sure(0, w.Close())
	var address string
	for lines, found := bufio.NewScanner(r), false; !found && lines.Scan(); {
		address, found = strings.CutPrefix(lines.Text(), "ticktap: join ")
	}
	sure(0, r.Close())

	client, response, err := websocket.DefaultDialer.Dial(address, nil)
	sure(0, err)
	defer response.Body.Close()
	sure(0, client.WriteMessage(websocket.TextMessage, []byte("hello")))
	if _, echo, err := client.ReadMessage(); string(echo) != "hello" {
		t.Errorf("the client got %q, %v", echo, err)
	}
	sure(0, client.Close())
	if said, _ := exec.CommandContext(t.Context(), "ticktap", "demo", "--duration", "1ms", "--force", "-o", path).CombinedOutput(); !strings.Contains(string(said), "still writing") {
		t.Errorf("a second tap on the file said %q", said)
	}
	sure(0, cmd.Process.Signal(os.Interrupt))
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestOtherProgramsStillEndAtAClosedPipe(t *testing.T) {
	t.Parallel()
	if err := loggingTo(t, closedPipe(t), "events", "sample:faults").Run(); err == nil || !strings.Contains(err.Error(), "broken pipe") {
		t.Errorf("events ended with %v", err)
	}
	r, w := pipe(t)
	cmd := loggingTo(t, w, "mc", echoServer(t), "--listen", "127.0.0.1:0", "--", "sh", "-c", "kill -PIPE $$")
	sure(0, cmd.Start())
	sure(0, w.Close())
	var said strings.Builder
	sure(r.WriteTo(&said))
	if err := cmd.Wait(); err == nil || !strings.Contains(said.String(), "sh: signal: broken pipe") {
		t.Errorf("the command ignored SIGPIPE: %v, %q", err, &said)
	}
}
