//go:build interop

package interop_test

import (
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"ticktap/internal/dev/interop"
)

type position [3]float64

func (p position) distance(q position) float64 {
	return math.Hypot(math.Hypot(p[0]-q[0], p[1]-q[1]), p[2]-q[2])
}

// walk is what walk.js reports.
type walk struct {
	UUID           string
	Start, End     position
	WatcherPackets int
}

type entity struct {
	Type, Label, UUID string
	Wire              *position
}

type report struct {
	Connections []struct {
		Protocol int
		Counters struct{ Packets, Undecoded int }
		Findings []struct{ Rule, Severity, Message string }
	}
}

func TestWatchAWalkingPlayer(t *testing.T) {
	for release, protocol := range map[string]int{"1.8.8": 47, "1.12.2": 340, "1.16.5": 754, "1.19.4": 762, "1.20.2": 764, "1.21.4": 769} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			server := interop.Next[struct{ Address string }](interop.Peer(t, "server.js", release)).Address
			file := filepath.Join(t.TempDir(), "walk.ttap")
			tap := ticktap(t, "mc", server, "--listen", "127.0.0.1:0", "--headless", "-o", file)
			tapped := tap.Logged(`join (127\.0\.0\.1:\d+)`)[1]

			// The bots stay on, so that the walker is still there when the recording ends.
			walked := interop.Next[walk](interop.Peer(t, "walk.js", release, server, tapped))
			tap.Interrupt()

			checkWalker(t, protocol, walked, interop.Result[struct{ Entities []entity }](ticktap(t, "state", file)).Entities)
			checkHealthy(t, protocol, walked, interop.Result[report](ticktap(t, "report", file, "--format", "json")))
		})
	}
}

// grain is how far off a position may be.
func grain(protocol int) float64 {
	if protocol == 47 {
		return math.Sqrt(3) / 32 // all that 1.8 can say
	}
	return 0.001
}

func checkWalker(t *testing.T, protocol int, walked walk, entities []entity) {
	t.Helper()
	if d := walked.End.distance(walked.Start); d < 3 {
		t.Fatalf("the walker went only %.2f blocks, which proves little", d)
	}
	i := slices.IndexFunc(entities, func(e entity) bool { return e.UUID == walked.UUID })
	if i < 0 {
		t.Fatalf("no entity has the walker's UUID %s: %+v", walked.UUID, entities)
	}
	walker := entities[i]
	if walker.Type != "player" || walker.Label != "Walker" || walker.Wire == nil {
		t.Fatalf("the walker is %+v", walker)
	}
	off := walker.Wire.distance(walked.End)
	t.Logf("wire is %.6f blocks from the walker's own position", off)
	if off > grain(protocol) {
		t.Errorf("wire is %v, but the walker is at %v", *walker.Wire, walked.End)
	}
}

func checkHealthy(t *testing.T, protocol int, walked walk, r report) {
	t.Helper()
	if len(r.Connections) != 1 {
		t.Fatalf("want one connection, got %+v", r.Connections)
	}
	c := r.Connections[0]
	if c.Protocol != protocol || c.Counters.Undecoded != 0 || c.Counters.Packets < walked.WatcherPackets {
		t.Errorf("got %+v, want protocol %d, at least the %d packets that the watcher read, and none undecoded", c, protocol, walked.WatcherPackets)
	}
	for _, f := range c.Findings {
		if slices.Contains([]string{"undecoded", "open-bundle", "unknown-version", "encrypted", "recording-gap"}, f.Rule) {
			t.Errorf("the tap is unhealthy: %+v", f)
		}
	}
}

func TestJudgeABotsRun(t *testing.T) {
	server := interop.Next[struct{ Address string }](interop.Peer(t, "server.js", "1.21.4")).Address
	tap := exec.CommandContext(t.Context(), binary, "mc", server, "--listen", "127.0.0.1:0", "-o", filepath.Join(t.TempDir(), "run.ttap"), "--duration", "90s",
		"--expect", "packets > 20 && undecoded == 0", "--expect", "packets == 0", "--", "node", "peers/bot.js", "1.21.4")
	out, err := tap.CombinedOutput()
	if tap.ProcessState.ExitCode() != 1 || !regexp.MustCompile(`ok +packets > 20.*\nFAIL +packets == 0`).Match(out) {
		t.Errorf("%v\n%s", err, out)
	}
}
