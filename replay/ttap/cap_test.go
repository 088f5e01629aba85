package ttap

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ticktap/replay/record"
)

func TestCapEndsTheFileAndNotTheLog(t *testing.T) {
	const limit, records = 20_000, 100
	file, err := os.Create(filepath.Join(t.TempDir(), "capped.ttap"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	live, err := Create(file, time.Now())
	if err != nil {
		t.Fatal(err)
	}
	live.Cap(limit)
	noise, data := rand.NewChaCha8([32]byte{}), make([]byte, 1000)
	for i := range time.Duration(records) {
		if _, err := noise.Read(data); err != nil || live.Append(record.Record{Time: i * time.Second, Conn: 1, Kind: record.Binary, Data: data}) != nil {
			t.Fatal("a record was refused")
		}
		live.Advance((i + 1) * time.Second)
	}
	if err := live.Finish(); !errors.Is(err, ErrCapped) {
		t.Fatalf("finished with %v", err)
	}
	read := func(l *Log) (count int, last string) {
		if err := l.Each(func(r *record.Record) error { count, last = count+1, string(r.Data); return nil }); err != nil {
			t.Fatal(err)
		}
		return count, last
	}
	if count, _ := read(live); count != records {
		t.Errorf("the live view has %d records", count)
	}
	info, _ := file.Stat()
	saved, warnings, err := Open(file, info.Size())
	if err != nil || len(warnings) > 0 || info.Size() > limit {
		t.Fatalf("%d bytes: %v, %v", info.Size(), warnings, err)
	}
	if count, last := read(saved); count < 18 || !strings.Contains(last, "size cap") {
		t.Errorf("the file has %d records and ends with %q", count, last)
	}
}
