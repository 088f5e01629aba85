//go:build interop

package interop_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ticktap/internal/dev/interop"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// echoed is what ws-server.js reports of a connection.
type echoed struct {
	URL, Cookie string
	Code        int
}

func TestWebSocketProxy(t *testing.T) {
	for _, lag := range []string{"0ms", "20ms"} {
		t.Run(lag, func(t *testing.T) {
			server := interop.Peer(t, "ws-server.js")
			url := "ws://" + interop.Next[struct{ Address string }](server).Address + "/play?token=planted"
			file := filepath.Join(t.TempDir(), "ws.ttap")
			tap := ticktap(t, "ws", url, "--listen", "127.0.0.1:0", "--lag", lag, "-o", file)
			interop.Peer(t, "ws-client.js", tap.Logged(`join (ws://127\.0\.0\.1:\d+)`)[1]).Wait()
			checkEchoed(t, server)
			tap.Interrupt()

			var want []string
			for _, message := range []string{"text 6", "text 0", "binary 10", "text 1048576", "binary 1048576", "text 9"} {
				want = append(want, "c2s "+message, "s2c "+message)
			}
			checkRecorded(t, file, append(want, "c2s text 3", "the server closed with code 4001: after last"))
		})
	}
}

func TestWebSocketConnect(t *testing.T) {
	server := interop.Peer(t, "ws-server.js")
	url := "ws://ann:planted@" + interop.Next[struct{ Address string }](server).Address + "/play?token=planted"
	file := filepath.Join(t.TempDir(), "ws.ttap")
	ticktap(t, "ws", url, "--connect", "--lag", "200ms", "--header", "Cookie: id=planted", "--send", "a,b,c", "--send", "bye", "-o", file).Wait()
	checkEchoed(t, server)
	checkRecorded(t, file, []string{"c2s text 5", "c2s text 3", "s2c text 5", "the server closed with code 4001: after last"})
}

func checkEchoed(t *testing.T, server *interop.Process) {
	t.Helper()
	if got, want := interop.Next[echoed](server), (echoed{"/play?token=planted", "id=planted", 4001}); got != want {
		t.Errorf("the server saw %+v, want %+v", got, want)
	}
}

// eachRecorded visits a file's records, and checks that none holds a secret.
func eachRecorded(t *testing.T, file string, secrets []string, visit func(record.Record)) {
	t.Helper()
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	log, _, err := ttap.Open(ttap.Bytes(data), int64(len(data)))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if err := log.Each(func(r *record.Record) error {
		for _, secret := range secrets {
			if bytes.Contains(r.Data, []byte(secret)) {
				t.Errorf("the secret %q was recorded: %q", secret, r.Data)
			}
		}
		visit(*r)
		return nil
	}); err != nil {
		t.Fatal(err)
	}
}

// checkRecorded compares the messages and the close, and looks for secrets in every record.
func checkRecorded(t *testing.T, file string, want []string) {
	t.Helper()
	var got []string
	eachRecorded(t, file, []string{"planted"}, func(r record.Record) {
		switch r.Kind {
		case record.Text:
			got = append(got, fmt.Sprint(r.Dir, " text ", len(r.Data)))
		case record.Binary:
			got = append(got, fmt.Sprint(r.Dir, " binary ", len(r.Data)))
		case record.Close, record.Gap:
			got = append(got, string(r.Data))
		}
	})
	if !slices.Equal(got, want) {
		t.Errorf("recorded %q, want %q", got, want)
	}
}
