package replay

import (
	"strings"
	"testing"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/rule"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// asSnapshot returns a sample whose client claims a protocol that nobody knows.
func asSnapshot(t *testing.T) (log *ttap.Log, actual int) {
	t.Helper()
	rec, err := Open("sample:village")
	if err != nil {
		t.Fatal(err)
	}
	log = ttap.NewMemory()
	cursor := rec.Log.Cursor(ttap.Position{})
	var r record.Record
	for more, _ := cursor.Next(&r, ttap.MaxTime); more; more, _ = cursor.Next(&r, ttap.MaxTime) {
		if r.Kind == record.Binary && actual == 0 {
			actual = int(r.Data[1]&0x7f) | int(r.Data[2])<<7
			r.Data = append([]byte{0, 0xff, 0x80, 0x80, 0x80, 0x04}, r.Data[3:]...)
		}
		if err := log.Append(r); err != nil {
			t.Fatal(err)
		}
	}
	if err := log.Finish(); err != nil {
		t.Fatal(err)
	}
	return log, actual
}

func TestAsVersion(t *testing.T) {
	log, actual := asSnapshot(t)
	for number, want := range map[int]string{0: "is unknown", actual: "", 766: "don't fit"} {
		v, _ := protocol.Lookup(number)
		s := NewSession(log, Options{AsVersion: v})
		if err := s.PlayTo(log.Horizon()); err != nil {
			t.Fatal(err)
		}
		c, said := s.Connections()[0], ""
		for _, f := range c.Ledger.Findings() {
			if f.Rule == rule.UnknownVersion {
				said = f.Message
			}
		}
		if !strings.Contains(said, want) || want == "" && (said != "" || len(c.World.Entities(nil)) < 5 || c.Ledger.Counters.Undecoded > 0) {
			t.Errorf("as %d: said %q, with %d entities and %+v", number, said, len(c.World.Entities(nil)), c.Ledger.Counters)
		}
	}
}
