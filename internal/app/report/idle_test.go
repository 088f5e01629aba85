package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/testlog"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// idle is a stream that places its entities once. Then an empty snapshot comes at every interval.
func idle(tb testing.TB, entities int, length, interval time.Duration) *ttap.Log {
	placed := make([]string, entities)
	for i := range placed {
		placed[i] = fmt.Sprintf(`{"id":%d,"pos":[%d,0,%d]}`, i, i%40*3, i/40*3)
	}
	records := []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Text, Data: []byte(`{"time":0,"entities":[` + strings.Join(placed, ",") + `]}`)},
	}
	for at := interval; at <= length; at += interval {
		records = append(records, record.Record{Time: at, Conn: 1, Kind: record.Text, Data: fmt.Appendf(nil, `{"time":%d,"entities":[]}`, at.Milliseconds())})
	}
	return testlog.Of(tb, records)
}

// BenchmarkIdle has 1,000 entities at rest for 12 minutes. A document should take at most 3 times as long as the text.
func BenchmarkIdle(b *testing.B) {
	for _, interval := range []time.Duration{50 * time.Millisecond, time.Second, 12 * time.Minute} {
		log := idle(b, 1000, 12*time.Minute, interval)
		for _, format := range []string{"text", "md", "html"} {
			b.Run(fmt.Sprintf("every=%v/%s", interval, format), func(b *testing.B) {
				write, err := Writer(format)
				for err == nil && b.Loop() {
					var r *Report
					o, _ := replay.Options{}.For(log) // playing fails too if this does
					if r, err = Of("idle", "idle", &replay.Recording{Log: log}, replay.NewSession(log, o)); err == nil {
						err = write(io.Discard, r, Source{Path: "idle", Log: log, Options: o})
					}
				}
				if err != nil {
					b.Fatal(err)
				}
			})
		}
	}
}

func TestARestHidesNoFrameOfTheMotionAfterIt(t *testing.T) {
	const wakes = 10*time.Minute + 1250*time.Millisecond // inside a bucket
	records := []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Text, Data: []byte(`{"time":0,"entities":[{"id":"cart","pos":[0,0,0]},{"id":"rider","parent":"cart","pos":[0,1,0]}]}`)},
	}
	for at := 250 * time.Millisecond; at < 12*time.Minute; at += 250 * time.Millisecond {
		update := ""
		if at >= wakes && at < wakes+time.Second {
			update = fmt.Sprintf(`{"id":"cart","pos":[%v,0,0]}`, (at-wakes).Seconds()+0.25)
		}
		records = append(records, record.Record{Time: at, Conn: 1, Kind: record.Text, Data: fmt.Appendf(nil, `{"time":%d,"entities":[%s]}`, at.Milliseconds(), update)})
	}
	log := testlog.Of(t, records)
	for id, findings := range map[string][]Finding{"cart": {{}}, "rider": nil} {
		got := &trace{conn: 1, id: id, until: log.Horizon(), waiting: true, findings: findings}
		want, s := *got, replay.NewSession(log, replay.Options{})
		for at := time.Duration(0); at <= want.until; at += frame {
			if err := s.PlayTo(at); err != nil {
				t.Fatal(err)
			}
			e, present := s.Connection(1).World.Entity(id)
			want.sample(at, e, present)
		}
		if err := follow(Source{Log: log}, []*trace{got}); err != nil {
			t.Fatal(err)
		}
		if want.start < wakes || !slices.Equal(got.closeUp, want.closeUp) {
			t.Errorf("%s: %d frames from %v, want %d from %v", id, len(got.closeUp), got.start, len(want.closeUp), want.start)
		}
		if a, b := overall(got.depths[:]), overall(want.depths[:]); findings != nil && (a.high != b.high || a.low-b.low > b.size()/restSamples) {
			t.Errorf("%s: the depth is %v, want %v", id, a, b)
		}
		if !slices.EqualFunc(got.depths[:], want.depths[:], func(a, b extent) bool { return a.known == b.known }) {
			t.Errorf("%s: a bucket has no sample", id)
		}
	}
}
