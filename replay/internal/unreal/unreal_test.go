package unreal

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticktap/internal/helper/uelog"
	"ticktap/model"
	"ticktap/model/owner"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	prefix     = "[2024.01.02-03.04.05:678][  9]"
	correction = prefix + "LogNetPlayerMovement: Warning: *** Client: Error for Hero at Time=1.000 is 2.000 ClientLoc(X=3 Y=0 Z=0) ServerLoc(X=1 Y=0 Z=0) NewBase: None NewBone: None SavedMoves 7\n"
	rollback   = prefix + "LogNetworkPrediction: Warning: Reconcile required due to Sync/Aux mismatch. LocalFrame: 1\nReceived:\nLoc: X=1 Y=2 Z=3\nLocal:\nLoc: X=2 Y=2 Z=3\n"
)

func TestTheClockNeverGoesBack(t *testing.T) {
	var c clock
	for _, step := range []struct {
		stamp string
		want  time.Duration
	}{
		{"2023.12.31-23.59.59:500", 0}, {"2024.01.01-00.00.00:500", time.Second},
		{"2023.12.31-23.59.59:500", time.Second}, {"2024.01.01-00.00.01:500", 2 * time.Second}, // another thread
		{"2024.01.01-00.00.00:499", 2 * time.Second}, {"2024.01.01-00.00.01:499", 3 * time.Second}, // a clock that was set
		{"2024.0x.01-00.00.09:000", 3 * time.Second}, {"9999.01.01-00.00.00:000", 3*time.Second + longestPause},
	} {
		if c.read([]byte(step.stamp)); c.now != step.want {
			t.Fatalf("at %s it is %v, want %v", step.stamp, c.now, step.want)
		}
	}
}

func TestFollowGoesOnAcrossRestarts(t *testing.T) {
	path, log := filepath.Join(t.TempDir(), "Game.log"), ttap.NewMemory()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	add := func(flag int, text string) func() {
		return func() {
			f, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|flag, 0o600)
			must(err)
			_, err = f.WriteString(text)
			must(err)
			must(f.Close())
		}
	}
	rest := func() {}
	// Each step has the connections of the faults that must be visible before it.
	steps := []struct {
		seen string
		do   func()
	}{
		{"", add(os.O_APPEND, "Log file open, 1\n"+correction[:90])},
		{"", add(os.O_APPEND, correction[90:])},
		{"1", func() { add(os.O_APPEND, correction)(); must(os.Rename(path, path+".old")) }},
		{"11", add(os.O_APPEND, "Log file open, 2\n"+correction)},
		{"112", add(os.O_TRUNC, "Log file open, 3\n"+correction+correction)},
		{"11233", add(os.O_APPEND, rollback)},
		{"11233", rest}, {"11233", rest}, {"11233", rest}, {"11233", rest},
		{"112333", nil},
	}
	must(Follow(path, log, func() bool {
		seen, step := "", steps[0]
		must(log.Each(func(r *record.Record) error {
			if e, _ := uelog.Parse(string(r.Data)); e.Distance != nil {
				seen += fmt.Sprint(r.Conn)
			}
			return nil
		}))
		if steps = steps[1:]; seen != step.seen {
			t.Errorf("%d steps before the end: saw %q, want %q", len(steps), seen, step.seen)
		}
		if step.do != nil {
			step.do()
		}
		return step.do != nil
	}, func(text string) { t.Error(text) }))
}

type sinkFunc func(record.Record)

func (f sinkFunc) Append(r record.Record) error {
	f(r)
	return nil
}

func FuzzImport(f *testing.F) {
	f.Add(correction + strings.Replace(correction, "Client:", "Server:", 1) + rollback + "ticktap mark a\nLogNet: PktLag set to 5\nPIE: Client logged in\n")
	f.Add("PIE: New page: PIE session\n[0001.00][  1]Simulated HARD SNAP\nCurrent Pos - X=1 Y=-nan(ind)\nAdvanceToNextMode: a (b) from c to d\nClientMove Time 1 Position X=1 Y=1 Z=1 Mode a\n")
	f.Add("ServerMove: TimeStamp expired: 1, CurrentTimeStamp: 3\nCreateSavedMove: Hit limit of 9\np.NetShowCorrections = \"1\"\nJoin succeeded: a\nLog file open, \n")
	f.Fuzz(func(t *testing.T, text string) {
		worlds := map[int]model.World{}
		_, err := Import(strings.NewReader(text), sinkFunc(func(r record.Record) {
			if open := worlds[r.Conn] != nil; open == (r.Kind == record.Open) {
				t.Fatalf("a record of kind %d, and open is %t", r.Kind, open)
			} else if !open {
				worlds[r.Conn] = owner.Logged(model.NewLedger())
			}
			if (uelog.Decoder{}).Decode(&r, 1, worlds[r.Conn].Apply); r.Kind == record.Close {
				worlds[r.Conn].End()
				delete(worlds, r.Conn)
			}
		}))
		if err != nil || len(worlds) > 0 {
			t.Fatalf("%d connections stay open: %v", len(worlds), err)
		}
	})
}

// BenchmarkImport reads a log in which one line in a thousand is a correction.
func BenchmarkImport(b *testing.B) {
	other := prefix + "LogStreaming: Display: Flushing async loaders for /Game/Maps/Arena, 12 packages are left in the queue\r\n"
	text := strings.Repeat(strings.Repeat(other, 999)+correction, 200)
	b.SetBytes(int64(len(text)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Import(strings.NewReader(text), sinkFunc(func(record.Record) {})); err != nil {
			b.Fatal(err)
		}
	}
}
