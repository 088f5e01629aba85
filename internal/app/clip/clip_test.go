package clip_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"ticktap/internal/app/clip"
	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/rule"
	"ticktap/model/snapshot"
	"ticktap/recordings"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "7", "rapid.checks": "6", "rapid.nofailfile": "true", "rapid.shrinktime": "1ms"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, path string) (*ttap.Log, replay.Options) {
	t.Helper()
	rec, err := replay.Open(path)
	must(t, err)
	t.Cleanup(func() { must(t, rec.Log.Close()) })
	o, err := replay.Options{}.For(rec.Log)
	must(t, err)
	return rec.Log, o
}

// eachRecording runs f on every sample and real capture.
func eachRecording(t *testing.T, f func(*testing.T, *ttap.Log, replay.Options)) {
	for _, name := range append(recordings.Names(), "mobs-1.20.1.mcpr", "village-1.16.5.mcpr", "vanilla-1.21.pcapng", "io-game.har") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := recordings.Prefix + name
			if filepath.Ext(name) != "" {
				path = testenv.Shared(t, "captures/"+name)
			}
			log, o := open(t, path)
			f(t, log, o)
		})
	}
}

func cut(t rapid.TB, log *ttap.Log, o replay.Options, w clip.Window, how clip.Redaction) (*ttap.Log, clip.Summary) {
	t.Helper()
	out := ttap.NewMemory()
	summary, err := clip.Write(out, log, o, w, how)
	must(t, err)
	must(t, out.Finish())
	return out, summary
}

func played(t rapid.TB, log *ttap.Log, o replay.Options, at time.Duration) *replay.Session {
	t.Helper()
	s := replay.NewSession(log, o)
	must(t, s.PlayTo(at))
	return s
}

func near(a, b model.Point) bool { return a.Known == b.Known && a.Sub(b.Vec).Len() < 1e-6 }

// sameWorlds compares an original with its clip, whose summary says what became of each id.
func sameWorlds(t rapid.TB, want, got *replay.Session, summary clip.Summary) {
	t.Helper()
	for _, c := range want.Connections() {
		entities := c.World.Entities(nil)
		world := got.Connection(c.ID).World
		if n := world.Status().Entities; n != len(entities) {
			t.Fatalf("at %v the clip has %d entities, want %d", want.Now(), n, len(entities))
		}
		for _, a := range entities {
			b, kept := world.Entity(summary.InClip(a.ID))
			samePlace := near(a.Wire, b.Wire) && near(a.Drawn, b.Drawn) && near(a.Predicted, b.Predicted)
			if !kept || !samePlace || a.Type != b.Type || summary.InClip(a.Parent) != b.Parent || a.State != b.State {
				t.Fatalf("at %v\n got %+v\nwant %+v", want.Now(), b, a)
			}
		}
	}
}

// sightings plays on, and lists the faults that are seen meanwhile. Like a clip, it gives the last verdicts at end.
func sightings(t rapid.TB, s *replay.Session, to, end time.Duration, ids clip.Summary) (all []string) {
	t.Helper()
	for _, c := range s.Connections() {
		c.Ledger.Watch = func(s model.Sighting, _ *model.Finding) {
			if s.Rule != rule.Undecoded && s.Rule != rule.UnusedRule {
				all = append(all, fmt.Sprint(s.Rule.Name, " ", ids.InClip(s.Entity), " ", s.At))
			}
		}
	}
	if must(t, s.PlayTo(to)); to == end {
		s.End()
	}
	slices.Sort(all)
	return all
}

func TestAClipAgreesWithItsOriginal(t *testing.T) {
	eachRecording(t, func(t *testing.T, log *ttap.Log, o replay.Options) {
		rapid.Check(t, func(t *rapid.T) {
			// Rapid favours small numbers, and late windows are the hard ones.
			moment := func(name string, from, to time.Duration) time.Duration {
				return (to - (to-from)/1000*time.Duration(rapid.IntRange(0, 1000).Draw(t, name)*617%1001)).Truncate(time.Millisecond)
			}
			end := log.Horizon()
			from := moment("from", end/10, end)
			w := clip.Window{From: from, To: moment("to", from, min(end, from+8*time.Second))}
			out, summary := cut(t, log, o, w, rapid.SampledFrom([]clip.Redaction{clip.Redact, clip.Redact, clip.Redact, clip.Redact, clip.KeepAll}).Draw(t, "redaction"))
			if len(summary.Differences) > 0 {
				t.Fatalf("%+v: the clip says that it differs in %v", w, summary.Differences)
			}
			want, got := played(t, log, o, w.From), played(t, out, replay.Options{}, w.From)
			if got.From() != w.From || out.Horizon() != w.To {
				t.Fatalf("the clip runs from %v to %v, want %+v", got.From(), out.Horizon(), w)
			}
			sameWorlds(t, want, got, summary)
			for _, at := range []time.Duration{moment("at", w.From, w.To), w.To} {
				if a, b := sightings(t, want, at, w.To, summary), sightings(t, got, at, w.To, clip.Summary{}); !slices.Equal(a, b) {
					t.Fatalf("%+v: the clip finds %v, want %v", w, b, a)
				}
				sameWorlds(t, want, got, summary)
			}
		})
	})
}

func TestAClipOfAFindingIsSmallAndShowsIt(t *testing.T) {
	eachRecording(t, func(t *testing.T, log *ttap.Log, o replay.Options) {
		var err error
		o.Client, err = snapshot.Choose("", []string{"delay=20ms"}) // so that healthy streams have a fault too
		must(t, err)
		number := 0
		for _, c := range played(t, log, o, log.Horizon()).Connections() {
			for _, f := range c.Ledger.Findings() {
				if number++; number > 12 || f.Rule == rule.Undecoded {
					continue
				}
				w, err := clip.Finding(log, o, number)
				must(t, err)
				out, size := saved(t, log, o, w)
				t.Logf("%s at %v: %d bytes", f.Rule.Name, f.At, size)
				found := played(t, out, replay.Options{}, out.Horizon()).Connection(c.ID).Ledger.Findings()
				if size > 100_000 || !slices.ContainsFunc(found, func(g model.Finding) bool { return g.Rule == f.Rule && g.At <= f.At && g.Until >= f.At }) {
					t.Errorf("%s at %v: the clip has %d bytes, and finds %v", f.Rule.Name, f.At, size, found)
				}
			}
		}
	})
}

func saved(t *testing.T, log *ttap.Log, o replay.Options, w clip.Window) (*ttap.Log, int64) {
	t.Helper()
	f, err := os.Create(filepath.Join(t.TempDir(), "clip.ttap"))
	must(t, err)
	out, err := ttap.Create(f, time.UnixMilli(0))
	must(t, err)
	t.Cleanup(func() { must(t, out.Close()) })
	_, err = clip.Write(out, log, o, w, clip.Redact)
	must(t, err)
	must(t, out.Finish())
	info, err := f.Stat()
	must(t, err)
	return out, info.Size()
}

func TestNothingCountsBeforeTheWindow(t *testing.T) {
	log, o := open(t, "sample:faults")
	end := log.Horizon() - time.Millisecond // the close settles findings of its own
	if len(played(t, log, o, end).Connection(1).Ledger.Findings()) == 0 {
		t.Fatal("the sample has no fault")
	}
	for _, how := range []clip.Redaction{clip.Redact, clip.KeepAll} {
		out, _ := cut(t, log, o, clip.Window{From: end, To: end}, how)
		ledger := played(t, out, o, end).Connection(1).Ledger
		if c := ledger.Counters; len(ledger.Findings()) > 0 || c != (model.Counters{Packets: c.Packets, Buffered: c.Buffered}) {
			t.Errorf("redaction %v: got %+v and %v", how, c, ledger.Findings())
		}
	}
}

func TestAClipCarriesTheClient(t *testing.T) {
	log, o := open(t, "sample:jitter")
	var err error
	o.Client, err = snapshot.Choose("", []string{"delay=230ms", "clock=average"})
	must(t, err)
	w := clip.Window{From: log.Horizon() - 2*time.Second, To: log.Horizon() - time.Second}
	out, summary := cut(t, log, o, w, clip.Redact)
	got := played(t, out, replay.Options{}, w.To)
	sameWorlds(t, played(t, log, o, w.To), got, summary)
	if assumes := got.Connection(1).World.Status().Assumes; !strings.Contains(assumes, "230") {
		t.Errorf("the clip assumes %q", assumes)
	}
}

func TestAClipOfAClipKeepsToTheFirstWindow(t *testing.T) {
	log, o := open(t, "sample:village")
	first, _ := cut(t, log, o, clip.Window{From: 20 * time.Second, To: 25 * time.Second}, clip.Redact)
	second, summary := cut(t, first, o, clip.Window{To: time.Hour}, clip.Redact)
	if summary.From != 20*time.Second || summary.To != 25*time.Second {
		t.Errorf("got %+v", summary.Window)
	}
	sameWorlds(t, played(t, log, o, 21*time.Second), played(t, second, o, 21*time.Second), summary)
}

func TestAClipOfAGuessIsStillAGuess(t *testing.T) {
	log, o := open(t, testenv.Shared(t, "captures/io-game.har"))
	out, _ := cut(t, log, o, clip.Window{From: time.Second, To: 2 * time.Second}, clip.Redact)
	if !played(t, out, replay.Options{}, out.Horizon()).Connection(1).World.Status().Guessed {
		t.Error("the clip passes its tick rate and client off as the game's own")
	}
}

func TestTheSamplesKeepTheirNames(t *testing.T) {
	for _, name := range recordings.Names() {
		log, o := open(t, recordings.Prefix+name)
		if _, summary := cut(t, log, o, clip.Window{From: log.Horizon(), To: log.Horizon()}, clip.Redact); summary.IDs+summary.Words > 0 {
			t.Errorf("%s: %s", name, summary)
		}
	}
}
