package replay

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// withFirstChunkDamaged saves a sample in chunks as a live tap does, and flips a byte of the first.
func withFirstChunkDamaged(t *testing.T, sample string) string {
	source := mustOpen(t, "sample:"+sample).Log
	f, err := os.Create(filepath.Join(t.TempDir(), "damaged.ttap"))
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	log, err := ttap.Create(f, source.Start())
	if err != nil {
		t.Fatal(err)
	}
	if err := source.Each(func(r *record.Record) error { log.Advance(r.Time); return log.Append(*r) }); err != nil || log.Finish() != nil {
		t.Fatal(err)
	}
	if _, err := f.WriteAt([]byte("damage"), 90); err != nil {
		t.Fatal(err)
	}
	return f.Name()
}

func TestAConnectionOutlivesTheLossOfItsOpening(t *testing.T) {
	version, _ := protocol.Named("1.21.4")
	for _, test := range []struct {
		sample, warning string
		as              *protocol.Version
		conns           int
	}{
		{"course", "read without its address", nil, 1},
		{"village", "read as Minecraft 1.21.4", version, 1},
		{"village", "name its release with --as-version", nil, 0},
	} {
		rec, err := OpenAs(withFirstChunkDamaged(t, test.sample), test.as)
		if err != nil {
			t.Fatal(err)
		}
		defer rec.Log.Close()
		s := NewSession(rec.Log, Options{AsVersion: test.as})
		if err := rec.Play(s); err != nil || len(s.Connections()) != test.conns || s.Gap() == "" || !strings.Contains(strings.Join(rec.Warnings, " "), test.warning) {
			t.Fatalf("%s: %d connections, %v, %q", test.sample, len(s.Connections()), err, rec.Warnings)
		}
		for _, c := range s.Connections() {
			if n := c.Ledger.Counters; n.Packets < 500 || n.Undecoded > 0 || c.World.Status().Entities == 0 {
				t.Errorf("%s: %+v, %+v", test.sample, n, c.World.Status())
			}
		}
	}
}
