//go:build interop

package minecraft

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

func TestPacketsFromMinecraftProtocol(t *testing.T) {
	numbers := protocol.Numbers()
	checkPackets(t, "encode.js", numbers[slices.Index(numbers, 762):slices.Index(numbers, 776)], 45)
	// minecraft-data has no 1.14.2.
	checkPackets(t, "encode-older.js", slices.DeleteFunc(numbers, func(n int) bool { return n >= 762 || n == 485 }), 25)
}

func checkPackets(t *testing.T, script string, numbers []int, atLeast int) {
	node := exec.CommandContext(t.Context(), "node", script)
	node.Dir, node.Stderr = "../../internal/dev/interop/peers", os.Stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("%s (run npm ci beside it): %v", script, err)
	}
	lines := slices.Collect(bytes.Lines(out))
	if len(lines) != len(numbers) {
		t.Fatalf("%s wrote %d protocols, want %v", script, len(lines), numbers)
	}
	for i, line := range lines {
		number := numbers[i]
		var c struct {
			Protocol int
			Samples  []struct {
				Name, Hex string
				Client    bool
				Want      json.RawMessage
			}
		}
		if err := json.Unmarshal(line, &c); err != nil || c.Protocol != number || len(c.Samples) < atLeast {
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
	}
}
