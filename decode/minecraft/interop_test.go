//go:build interop

package minecraft

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strconv"
	"testing"

	"ticktap/replay/record"
)

func TestPacketsFromMinecraftProtocol(t *testing.T) {
	node := exec.CommandContext(t.Context(), "node", "encode.js")
	node.Dir, node.Stderr = "../../internal/interop/peers", os.Stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("encode.js (run npm ci beside it): %v", err)
	}
	number := 762
	for line := range bytes.Lines(out) {
		var c struct {
			Protocol int
			Samples  []struct {
				Name, Hex string
				Client    bool
				Want      json.RawMessage
			}
		}
		if err := json.Unmarshal(line, &c); err != nil || c.Protocol != number || len(c.Samples) < 45 {
			t.Fatalf("want protocol %d, got %d with %d packets: %v", number, c.Protocol, len(c.Samples), err)
		}
		t.Run(strconv.Itoa(number), func(t *testing.T) {
			l := &link{tb: t, d: New(record.Opening{})}
			for _, s := range c.Samples {
				dir := s2c
				if s.Client {
					dir = c2s
				}
				data := unhex(s.Hex)
				checkCuts(t, l.d, dir, data)
				got := l.feed(record.Binary, dir, data)
				if len(got) != 1 || got[0].Name != s.Name {
					t.Fatalf("%s: got %+v", s.Name, got)
				}
				expect(t, got, string(s.Want))
			}
		})
		number++
	}
	if number != 776 {
		t.Errorf("stopped before protocol %d", number)
	}
}
