//go:build interop

package interop_test

import (
	"bytes"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ticktap/internal/dev/interop"
	"ticktap/replay"
	"ticktap/replay/record"
)

const accessToken = "access-token-of-the-test"

// visit is what online.js reports.
type visit struct {
	Secrets         []string
	Transfers, Time int
	Refused         string
}

// joinOnline sends a client through a tap that has token, and stops the tap.
func joinOnline(t *testing.T, release, token string) (server, tap *interop.Process, client visit, file string) {
	t.Helper()
	server = interop.Peer(t, "online.js", "server", release, accessToken)
	at := interop.Next[struct{ Address, Service string }](server)
	t.Setenv("TICKTAP_AUTH_URL", at.Service)
	t.Setenv("TICKTAP_ACCESS_TOKEN", token)
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	file = filepath.Join(t.TempDir(), "online.ttap")
	tap = ticktap(t, "mc", at.Address, "--listen", "127.0.0.1:0", "--headless", "-o", file)
	tapped := tap.Logged(`join (127\.0\.0\.1:\d+)`)[1]
	client = interop.Next[visit](interop.Peer(t, "online.js", "client", release, accessToken, tapped, at.Service))
	tap.Interrupt()
	return server, tap, client, file
}

func TestOnlineMode(t *testing.T) {
	for release, transfers := range map[string]int{"1.8.8": 0, "1.16.5": 0, "1.19.2": 0, "1.21.4": 1} {
		t.Run(release, func(t *testing.T) {
			server, _, client, file := joinOnline(t, release, accessToken)
			if client.Refused != "" || client.Transfers != transfers || client.Time != 6000 {
				t.Fatalf("the client reports %+v", client)
			}
			// Each connection has a secret on either side, a key and a verify token.
			secrets := slices.Concat(client.Secrets, interop.Next[visit](server).Secrets)
			if len(secrets) != 4*(transfers+1) {
				t.Fatalf("the peers report the secrets %q", secrets)
			}
			checkAbsent(t, file, append(secrets, hex.EncodeToString([]byte(accessToken))))

			connections := interop.Result[report](ticktap(t, "report", file, "--format", "json")).Connections
			if len(connections) != transfers+1 {
				t.Fatalf("recorded %+v", connections)
			}
			for _, c := range connections {
				if c.Counters.Packets < 5 || c.Counters.Undecoded > 0 || len(c.Findings) > 0 {
					t.Errorf("recorded %+v", c)
				}
			}
		})
	}
}

// checkAbsent looks for secrets, given in hexadecimal, in every record of a file.
func checkAbsent(t *testing.T, file string, secrets []string) {
	t.Helper()
	recording, err := replay.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	defer recording.Log.Close()
	var all []byte
	if err := recording.Log.Each(func(r *record.Record) error { all = append(all, r.Data...); return nil }); err != nil {
		t.Fatal(err)
	}
	if !bytes.Contains(all, []byte("Alex")) {
		t.Fatal("not even the player's name is in the recording")
	}
	for _, text := range secrets {
		if secret, err := hex.DecodeString(text); err != nil || bytes.Contains(all, secret) {
			t.Errorf("the recording holds %s: %v", text, err)
		}
	}
}

func TestOnlineModeWithoutCredentials(t *testing.T) {
	_, tap, client, _ := joinOnline(t, "1.21.4", "")
	if !strings.Contains(client.Refused, "ticktap login") {
		t.Errorf("the client reports %+v", client)
	}
	tap.Logged("ticktap login")
}
