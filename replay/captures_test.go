package replay

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

func mustOpen(tb testing.TB, path string) *Recording {
	tb.Helper()
	rec, err := Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { rec.Log.Close() })
	return rec
}

const tick = 50 * time.Millisecond

// lostGameTime is how far the server's own clock fell behind around a finding.
func lostGameTime(t *testing.T, rec *Recording, f model.Finding) time.Duration {
	var before, after time.Duration
	s := NewSession(rec.Log, Options{})
	s.Observe(func(_ *Connection, p *event.Packet) {
		for _, e := range p.Events {
			if g, ok := e.(*event.GameTime); ok {
				if after = p.At - time.Duration(g.Ticks)*tick; p.At < f.At {
					before = after
				}
			}
		}
	})
	if err := s.PlayTo(f.Until + 3*time.Second); err != nil {
		t.Fatal(err)
	}
	return after - before
}

// The expected values come from npm minecraft-protocol.
func TestRealCaptures(t *testing.T) {
	for _, name := range []string{"vanilla-1.21.pcapng", "mobs-1.20.1.mcpr", "village-1.16.5.mcpr"} {
		t.Run(name, func(t *testing.T) {
			path := testenv.Shared(t, "captures/"+name)
			var want struct {
				Protocol, Packets int
				Probes            []struct {
					AtMs     int `json:"at_ms"`
					ID, Type string
					Wire     event.Vec
				}
			}
			text, err := os.ReadFile(strings.TrimSuffix(path, filepath.Ext(path)) + ".expected.json")
			if err != nil {
				t.Fatal(err)
			}
			if err := json.Unmarshal(text, &want); err != nil || len(want.Probes) == 0 {
				t.Fatal("no probes: ", err)
			}

			rec := mustOpen(t, path)
			timeline := loaded(t, rec.Log)
			conns := timeline.Head().Connections()
			if len(conns) != 1 || rec.Warnings != nil {
				t.Fatalf("%d connections, warnings %v", len(conns), rec.Warnings)
			}
			c := conns[0]
			if got := c.Ledger.Counters; got.Packets != want.Packets || got.Undecoded+got.Corrections != 0 || c.World.Status().Protocol != want.Protocol {
				t.Errorf("protocol %d, %+v; want %d packets", c.World.Status().Protocol, got, want.Packets)
			}
			for _, f := range c.Ledger.Findings() {
				if f.Severity > rule.Info && (f.Blame != "server" || lostGameTime(t, rec, f) < 2*tick) {
					t.Errorf("false alarm at %v: %s: %s", f.At, f.Rule.Name, f.Message)
				}
			}
			for _, probe := range want.Probes {
				s, err := timeline.Seek(time.Duration(probe.AtMs) * time.Millisecond)
				if err != nil {
					t.Fatal(err)
				}
				e, _ := s.Connections()[0].World.Entity(probe.ID)
				if e.Type != probe.Type || !e.Wire.Known || e.Wire.Sub(probe.Wire).Len() > 1e-9 {
					t.Errorf("got %s at %v, want %+v", e.Type, e.Wire, probe)
				}
			}
		})
	}
}

func TestFollowingAnImportEqualsPlayingItAfterwards(t *testing.T) {
	path := testenv.Shared(t, "captures/village-1.16.5.mcpr")
	rec, err := Begin(path, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer rec.Log.Close()
	if rec.job == nil {
		t.Error("the import was over before it could be followed")
	}
	s := NewSession(rec.Log, Options{})
	if err := rec.Play(s); err != nil {
		t.Fatal(err)
	}
	got, want := s.Connection(1), loaded(t, mustOpen(t, path).Log).Head().Connection(1)
	if got.Ledger.Counters != want.Ledger.Counters || !reflect.DeepEqual(got.Ledger.Findings(), want.Ledger.Findings()) ||
		!reflect.DeepEqual(got.World.Entities(nil), want.World.Entities(nil)) {
		t.Errorf("got %+v, want %+v, or the findings or entities differ", got.Ledger.Counters, want.Ledger.Counters)
	}
}
