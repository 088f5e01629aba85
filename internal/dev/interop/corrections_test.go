//go:build interop

package interop_test

import (
	"fmt"
	"path/filepath"
	"strconv"
	"testing"

	"ticktap/internal/dev/interop"
)

// Every run ends with two teleports as /tp sends them, one to where the bot just was.
func TestPushBacksCountAndTeleportsDoNot(t *testing.T) {
	for _, release := range []string{"1.19.4", "1.21.4"} {
		for _, pushes := range []int{3, 0} {
			t.Run(fmt.Sprintf("%s with %d pushes", release, pushes), func(t *testing.T) {
				t.Parallel()
				server := interop.Peer(t, "pushback.js", "server", release, strconv.Itoa(pushes))
				address := interop.Next[struct{ Address string }](server).Address
				file := filepath.Join(t.TempDir(), "pushed.ttap")
				tap := ticktap(t, "mc", address, "--listen", "127.0.0.1:0", "--headless", "-o", file)
				interop.Peer(t, "pushback.js", "bot", release, tap.Logged(`join (127\.0\.0\.1:\d+)`)[1])
				pushed := interop.Next[struct{ Pushes []position }](server).Pushes
				tap.Interrupt()

				c := interop.Result[struct {
					Connections []struct {
						Counters    struct{ Corrections int }
						Corrections []struct {
							Kind     string
							To       position
							Distance float64
						}
					}
				}](ticktap(t, "report", file, "--format", "json")).Connections[0]
				if c.Counters.Corrections != pushes || len(c.Corrections) != pushes {
					t.Fatalf("want %d corrections, got %+v", pushes, c)
				}
				for i, got := range c.Corrections {
					// Four steps of a walk are well over half a block.
					if got.Kind != "vanilla" || got.To != pushed[i] || got.Distance < 0.5 {
						t.Errorf("got %+v, want a vanilla correction to %v", got, pushed[i])
					}
				}
			})
		}
	}
}
