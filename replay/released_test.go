package replay

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ticktap/replay/record"
)

// The files are as a release wrote them, and are never written again. Beside each is what it holds.
func TestReleasedRecordingsOpenWhole(t *testing.T) {
	files, _ := filepath.Glob("testdata/released/*.ttap")
	if len(files) < 3 {
		t.Fatalf("only %v", files)
	}
	for _, file := range files {
		rec, err := Open(file)
		if err != nil || len(rec.Warnings) > 0 {
			t.Fatalf("%s: %v, %+v", file, err, rec)
		}
		defer rec.Log.Close()
		sum, s := sha256.New(), NewSession(rec.Log, Options{})
		err = rec.Log.Each(func(r *record.Record) error {
			_, err := fmt.Fprintf(sum, "%d %d %d %d %x\n", r.Time, r.Conn, r.Kind, r.Dir, r.Data)
			return err
		})
		if err != nil || s.PlayTo(rec.Log.Horizon()) != nil {
			t.Fatalf("%s doesn't play: %v", file, err)
		}
		c := s.Connections()[0]
		got := fmt.Sprintf("length %v\npackets %d\nundecoded %d\nentities %d\nrecords %x\n",
			rec.Log.Horizon(), c.Ledger.Counters.Packets, c.Ledger.Counters.Undecoded, len(c.World.Entities(nil)), sum.Sum(nil))
		if want, err := os.ReadFile(strings.TrimSuffix(file, "ttap") + "txt"); string(want) != got {
			t.Errorf("%s holds\n%swant\n%s%v", file, got, want, err)
		}
	}
}
