package fit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticktap/decode/mapping"
	"ticktap/internal/dev/testlog"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	ms   = time.Millisecond
	tick = 50 * ms
)

// game is entities that wander at 20 Hz, over a link with jitter and stalls. Every other one is a "Big Ball".
type game struct {
	// client is a preset and its settings.
	client   string
	entities int
	length   time.Duration
	// hello is added to the stream's first message.
	hello string
	// distort changes a frame's entity on its way into the recording.
	distort func(e *event.SeenEntity, at time.Duration)
}

func wander(id int, at time.Duration) (pos, vel event.Vec) {
	for axis := range 2 {
		rate := 1.1 + 0.37*float64(id%5) + 0.83*float64(axis)
		sin, cos := math.Sincos(rate*at.Seconds() + float64(id))
		pos[axis], vel[axis] = math.Round(1e5*sin)/1e3, math.Round(1e5*rate*cos)/1e3
	}
	return pos, vel
}

// log records the game, with what a whole world, rules and all, draws of it.
func (g game) log(tb testing.TB) *ttap.Log {
	words := strings.Fields(g.client)
	choice, err := snapshot.Choose(words[0], words[1:])
	if err != nil {
		tb.Fatal(err)
	}
	records := []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Text, Data: []byte(`{"ticktap":1,"tick_rate":20` + g.hello + "}")},
	}
	random, arrival, length := rand.New(rand.NewPCG(1, 2)), time.Duration(0), cmp.Or(g.length, 8*time.Second)
	for n := range int(length / tick) {
		text := fmt.Appendf(nil, `{"tick":%d,"entities":[`, n)
		for id := range cmp.Or(g.entities, 2) {
			pos, vel := wander(id, time.Duration(n)*tick)
			text = fmt.Appendf(text, `{"id":"%d","type":%q,"pos":[%g,%g,0],"vel":[%g,%g,0]},`, id, []string{"ship", "Big Ball"}[id%2], pos[0], pos[1], vel[0], vel[1])
		}
		late := time.Duration(random.IntN(25)) * ms
		if n%40 == 24 {
			late += 400 * ms
		}
		arrival = max(arrival+ms, time.Duration(n)*tick+late)
		records = append(records, record.Record{Time: arrival, Conn: 1, Kind: record.Text, Data: append(text[:len(text)-1], "]}"...)})
	}
	s := replay.NewSession(testlog.Of(tb, records), replay.Options{Client: choice})
	var entities []model.Entity
	for at := 100 * ms; at < length-tick; at += frame {
		at := at.Truncate(time.Microsecond)
		if err := s.PlayTo(at); err != nil {
			tb.Fatal(err)
		}
		text := []byte(`{"seen":[`)
		entities = s.Connections()[0].World.Entities(entities[:0])
		for _, e := range entities {
			seen := event.SeenEntity{ID: e.ID, Pos: e.Drawn.Vec}
			if g.distort != nil {
				g.distort(&seen, at)
			}
			text = fmt.Appendf(text, `{"id":%q,"pos":[%.3f,%.3f,0]},`, seen.ID, seen.Pos[0], seen.Pos[1])
		}
		records = append(records, record.Record{Time: at, Conn: 1, Dir: record.ToServer, Kind: record.Text, Data: append(text[:len(text)-1], "]}"...)})
	}
	slices.SortStableFunc(records, func(a, b record.Record) int { return cmp.Compare(a.Time, b.Time) })
	return testlog.Of(tb, records)
}

func try(tb testing.TB, log *ttap.Log) (*Result, error) {
	return Job{Log: log, Progress: func(float64) {}}.Run(tb.Context())
}

func run(tb testing.TB, log *ttap.Log) *Result {
	tb.Helper()
	r, err := try(tb, log)
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// expectClient checks for a preset and settings, whose numbers may be 3% off, and that no other type has a client.
func expectClient(t *testing.T, r *Result, client string) {
	t.Helper()
	number := func(s string) float64 {
		v, _ := strconv.ParseFloat(strings.TrimSuffix(s, "ms"), 64)
		return v
	}
	preset, got := r.Choice.Words()
	want := strings.Fields(client)
	ok := r.Fits && preset == want[0] && strings.Count(strings.Join(got, " "), "client=") == strings.Count(client, "client=")
	for _, setting := range want[1:] {
		key, value, _ := strings.Cut(setting, "=")
		ok = ok && slices.ContainsFunc(got, func(found string) bool {
			found, sameKey := strings.CutPrefix(found, key+"=")
			return sameKey && (found == value || math.Abs(number(found)/number(value)-1) <= 0.03)
		})
	}
	if !ok {
		t.Errorf("%s; want %s", r.Summary(), client)
	}
}

func TestItRecoversTheSettingsPutIn(t *testing.T) {
	for _, client := range []string{
		"raw", "vixen delay=auto", "lerp share=0.31", "tween duration=135ms", "walk speed=170",
		"geckos delay=83ms clock=first extrapolate=0ms", "geckos delay=240ms clock=average", "geckos delay=110ms clock=resync",
		"geckos delay=70ms clock=min extrapolate=150ms", "geckos delay=130ms clock=arrival",
		"bend share=0.55 duration=140ms lead=45ms clock=min", "bend share=0.8 duration=100ms lead=-30ms clock=arrival",
		"tween duration=75ms Big+Ball:client=geckos Big+Ball:delay=180ms Big+Ball:clock=first",
		"lerp share=0.1 Big+Ball:client=lerp Big+Ball:share=0.4",
	} {
		t.Run(client, func(t *testing.T) {
			r := run(t, game{client: client}.log(t))
			if expectClient(t, r, client); r.Error.Median > 0.2 {
				t.Errorf("the error is %v", r.Error)
			}
		})
	}
}

func TestItsMappingLinesMeanTheSameAsItsFlags(t *testing.T) {
	r := run(t, game{client: "tween Big+Ball:client=lerp"}.log(t))
	m, err := mapping.Parse(r.Mapping + "rules:\n  - {id: id, pos: [x, y]}\n")
	if err != nil {
		t.Fatal(err, r.Mapping)
	}
	s := replay.NewSession(testlog.Of(t, []record.Record{
		{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})},
		{Conn: 1, Kind: record.Text, Data: []byte(`{"id":1,"x":1,"y":2}`)},
	}), replay.Options{Mapping: m})
	if err := s.PlayTo(ttap.MaxTime); err != nil {
		t.Fatal(err)
	}
	got, want := s.Connections()[0].World.Status(), snapshot.New(model.NewLedger(), r.Choice).Status()
	if got.Client != want.Client || got.Assumes != want.Assumes || !strings.Contains(got.Assumes, "Big Ball: lerp") {
		t.Errorf("the mapping gives %+v, and the flags %+v", got, want)
	}
}

func TestItTellsWhetherTheLocalPlayerIsPredicted(t *testing.T) {
	for _, entities := range []int{1, 3} {
		g := game{client: "tween duration=120ms", entities: entities, hello: `,"self":"0"`}
		if r := run(t, g.log(t)); r.Predicted == nil || *r.Predicted {
			t.Errorf("%d entities: a player like any other is taken for predicted: %s", entities, r.Summary())
		}
	}
	g := game{client: "tween duration=120ms", entities: 3, hello: `,"self":"0"`, distort: func(e *event.SeenEntity, at time.Duration) {
		if e.ID == "0" {
			e.Pos, _ = wander(0, at+80*ms)
		}
	}}
	expectClient(t, run(t, g.log(t)), g.client+" predict=yes")
}

func TestTheErrorIsOfFramesThatWereHeldOut(t *testing.T) {
	g := game{client: "tween duration=120ms", distort: func(e *event.SeenEntity, at time.Duration) {
		if at/block%heldEvery == heldEvery-1 {
			e.Pos[0] += 2
		}
	}}
	r := run(t, g.log(t))
	if expectClient(t, r, g.client); math.Abs(r.Error.Median-2) > 0.01 {
		t.Errorf("the error is %v, want 2", r.Error)
	}
}

func TestItSaysWhenNothingFits(t *testing.T) {
	for name, c := range map[string]struct {
		distort func(*event.SeenEntity, time.Duration)
		fits    bool
	}{
		"flipped":      {func(e *event.SeenEntity, _ time.Duration) { e.Pos[1] *= -1 }, false},
		"halved":       {func(e *event.SeenEntity, _ time.Duration) { e.Pos = e.Pos.Mul(0.5) }, false},
		"100 ms aside": {func(e *event.SeenEntity, _ time.Duration) { e.Pos[0] += 19 }, false},
		"25 ms aside":  {func(e *event.SeenEntity, _ time.Duration) { e.Pos[0] += 5 }, true},
	} {
		r := run(t, game{client: "tween", distort: c.distort}.log(t))
		var text bytes.Buffer
		if err := r.WriteText(&text); err != nil || r.Fits != c.fits || strings.Contains(text.String(), "nothing fits") == c.fits {
			t.Errorf("%s: %v\n%s", name, err, &text)
		}
	}
}

func TestItSaysWhatItLacks(t *testing.T) {
	rec, err := replay.Open("sample:jitter")
	if err != nil {
		t.Fatal(err)
	}
	for want, log := range map[string]*ttap.Log{
		"--probe":           rec.Log,
		"not on the wire":   game{client: "raw", distort: func(e *event.SeenEntity, _ time.Duration) { e.ID = "sprite" + e.ID }}.log(t),
		"too little motion": game{client: "raw", distort: func(e *event.SeenEntity, _ time.Duration) { e.Pos = event.Vec{} }}.log(t),
	} {
		if _, err := try(t, log); err == nil || !strings.Contains(hint.Line(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestItCanBeCancelledInTheSearch(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	job := Job{Log: game{client: "raw"}.log(t), Progress: func(done float64) {
		if done > readShare {
			cancel()
		}
	}}
	if _, err := job.Run(ctx); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// BenchmarkFit is a minute of 100 entities of two types, all seen at 60 fps.
func BenchmarkFit(b *testing.B) {
	log := game{client: "tween Big+Ball:client=geckos", entities: 100, length: time.Minute}.log(b)
	for b.Loop() {
		run(b, log)
	}
}
