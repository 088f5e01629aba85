package tap

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// memoryLog fails when time runs backwards.
type memoryLog struct {
	gate    chan struct{} // if set, Append waits until it is closed
	fail    error
	now     time.Duration
	records []record.Record
}

func (l *memoryLog) Advance(now time.Duration) { l.now = now }

func (l *memoryLog) Append(r record.Record) error {
	if l.gate != nil {
		<-l.gate
	}
	if r.Time < l.now {
		return fmt.Errorf("a record of %v came after %v", r.Time, l.now)
	}
	l.now, r.Data = r.Time, bytes.Clone(r.Data)
	l.records = append(l.records, r)
	return l.fail
}

// rawStream makes a record of each write.
type rawStream struct {
	conn int
	sink record.Sink
}

func openRaw(r *Recorder) *Conn {
	return r.Open(record.Opening{}, func(conn int, sink record.Sink) Stream { return rawStream{conn, sink} })
}

func (s rawStream) Write(at time.Duration, dir record.Dir, data []byte) error {
	return s.sink.Append(record.Record{Time: at, Conn: s.conn, Kind: record.Binary, Dir: dir, Data: data})
}
func (rawStream) Lose(record.Dir)           {}
func (rawStream) Flush(time.Duration) error { return nil }

func TestBusyConnectionsStayInOrder(t *testing.T) {
	log := new(memoryLog)
	r := NewRecorder(log)
	const conns, writes = 8, 200
	var all sync.WaitGroup
	for range conns {
		all.Go(func() {
			c := openRaw(r)
			for i := range writes {
				c.Traffic(record.ToClient, bytes.Repeat([]byte{byte(i)}, 1+i*50), 0)
			}
			c.Close("")
		})
	}
	all.Wait()
	if err := r.Close(); err != nil || len(log.records) != conns*(writes+2) {
		t.Fatalf("%d records, %v", len(log.records), err)
	}
	var next [conns + 1]int
	for _, rec := range log.records {
		if i := next[rec.Conn]; rec.Kind == record.Binary {
			if !bytes.Equal(rec.Data, bytes.Repeat([]byte{byte(i)}, 1+i*50)) {
				t.Fatalf("write %d of connection %d changed", i, rec.Conn)
			}
			next[rec.Conn]++
		}
	}
}

func TestOverflowLeavesAGapAndResumesOnABoundary(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := &memoryLog{gate: make(chan struct{})}
		r := newRecorder(log, 100_000)
		c := openRaw(r)
		r.hurry()
		synctest.Wait()

		c.Traffic(record.ToClient, make([]byte, 100_000), 0)
		c.Traffic(record.ToClient, make([]byte, 300), 0)
		c.Traffic(record.ToClient, make([]byte, 400), 0)
		c.RoundTrip(time.Millisecond)
		late := openRaw(r)
		late.Traffic(record.ToServer, []byte("handshake"), 0)
		late.Close("left")
		close(log.gate)
		r.hurry()
		synctest.Wait()

		c.Traffic(record.ToClient, []byte("middle"), 6)
		c.Traffic(record.ToClient, []byte("endstart"), 3)
		r.Mark("vault")
		r.Set("lag", "1s")
		if err := r.Close(); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, rec := range log.records {
			got = append(got, fmt.Sprintf("%d %d %.12s", rec.Conn, rec.Kind, bytes.Trim(rec.Data, "\x00{")))
		}
		want := []string{
			`1 1 "game":"","s`, "1 3 ", `1 6 "bytes":700,`, `2 1 "game":"","s`, "2 3 handshake", "2 2 left",
			`1 6 "bytes":9,"r`, "1 3 start", "0 8 vault", `0 9 "key":"lag",`, "1 2 the recordin",
		}
		if !slices.Equal(got, want) {
			t.Errorf("recorded\n%s", strings.Join(got, "\n"))
		}
	})
}

func TestIdleLogAdvances(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := new(memoryLog)
		r := NewRecorder(log)
		defer r.Close()
		<-time.After(10 * drainEvery)
		synctest.Wait()
		if log.now != r.now() {
			t.Errorf("the log is at %v, the recorder at %v", log.now, r.now())
		}
	})
}

func TestCloseReturnsTheLogsError(t *testing.T) {
	log := &memoryLog{fail: errors.New("disk full")}
	r := NewRecorder(log)
	openRaw(r).Traffic(record.ToClient, []byte("x"), 0)
	if err := r.Close(); !errors.Is(err, log.fail) || len(log.records) != 3 {
		t.Errorf("%d records, %v", len(log.records), err)
	}
}

func TestListenExplainsFailures(t *testing.T) {
	taken, err := Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	for addr, want := range map[string]string{
		taken.Addr().String(): "in use", "25566": "not a host and a port", "127.0.0.1:99999": "not a host and a port", "": "not a host",
	} {
		if _, err := Listen(addr); err == nil || !strings.Contains(err.Error(), want) || hint.Of(err) == "" {
			t.Errorf("%q: %v", addr, err)
		}
	}
}
