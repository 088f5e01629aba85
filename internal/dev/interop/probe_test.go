//go:build interop

package interop_test

import (
	"encoding/json"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/interop"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	// pageDelay and pageFault are those of probe-page.js, whose delay is 260 ms with 60 of them on the link.
	pageDelay = 200 * time.Millisecond
	pageFault = 700 * time.Millisecond
	shipSpeed = 4
	oneFrame  = time.Second / 60
)

// probed is the game of probe-server.js behind a tap with the probe.
type probed struct {
	tap                 *interop.Process
	server, front, file string
}

func startProbed(tb testing.TB, flags ...string) probed {
	p := probed{server: interop.Next[struct{ Address string }](interop.Peer(tb, "probe-server.js")).Address, file: filepath.Join(tb.TempDir(), "game.ttap")}
	args := []string{"ws", "ws://" + p.server, "--listen", "127.0.0.1:0", "--probe", "--probe-origin", "http://" + p.server, "-o", p.file}
	p.tap = interop.Start(tb, binary, append(args, flags...)...)
	p.front = p.tap.Logged(`join ws://(127\.0\.0\.1:\d+)`)[1]
	return p
}

// visit opens pages side by side, and ends the recording when all have played.
func (p probed) visit(tb testing.TB, urls ...string) (costs []float64) {
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		tb.Fatal(err)
	}
	played := interop.Result[struct{ Costs []float64 }](interop.Peer(tb, "browser.js", append([]string{chromium}, urls...)...))
	p.tap.Interrupt()
	return played.Costs
}

// sample is the ship's x at a moment.
type sample struct {
	at time.Duration
	x  float64
}

// flight is what one connection recorded of the ship.
type flight struct {
	conn               int
	wire, seen, frames []sample
}

// flight returns the connection whose URL has the given text.
func (p probed) flight(t *testing.T, query string) (f flight) {
	t.Helper()
	eachRecorded(t, p.file, []string{"ticktap-page", "key="}, func(r record.Record) {
		if r.Kind == record.Open && strings.Contains(string(r.Data), query) {
			f.conn = r.Conn
		}
		var m struct {
			Entities, Seen []event.SeenEntity
			Ago            float64
		}
		if r.Conn != f.conn || json.Unmarshal(r.Data, &m) != nil {
			return
		}
		for _, e := range m.Entities {
			f.wire = append(f.wire, sample{r.Time, e.Pos[0]})
		}
		drawn := r.Time - time.Duration(m.Ago*float64(time.Millisecond))
		if r.Kind == record.Seen {
			f.frames = append(f.frames, sample{at: drawn})
		}
		for _, e := range m.Seen {
			f.seen = append(f.seen, sample{drawn, e.Pos[0]})
		}
	})
	if len(f.frames) < 10 {
		t.Fatalf("%s: only %d frames were seen", query, len(f.frames))
	}
	return f
}

// delay is how far the seen ship is behind the quickest snapshot. The page may be put off
// between choosing a position and reporting it, so the median counts.
func (f flight) delay() time.Duration {
	starts := func(samples []sample) (all []time.Duration) {
		for _, s := range samples {
			all = append(all, s.at-time.Duration(s.x/shipSpeed*float64(time.Second)))
		}
		slices.Sort(all)
		return all
	}
	return starts(f.seen)[len(f.seen)/2] - starts(f.wire)[0]
}

// The pages play at once, so each must find its own connection. The lag must not reach the probe.
func TestProbeRecoversAKnownDelay(t *testing.T) {
	p := startProbed(t, "--lag", "120ms")
	queries := []string{"policy=self", "policy=strict", "policy=meta", "tap=" + p.front}
	var urls []string
	for _, query := range queries[:3] {
		urls = append(urls, "http://"+p.front+"/?ms=1200&"+query)
	}
	p.visit(t, append(urls, "http://"+p.server+"/?ms=1200&"+queries[3])...)
	for _, query := range queries {
		got := p.flight(t, query).delay()
		t.Logf("%s: the delay is %v", query, got)
		if (got - pageDelay).Abs() > oneFrame {
			t.Errorf("%s: the delay is %v, want %v", query, got, pageDelay)
		}
	}
	conn := strconv.Itoa(p.flight(t, queries[0]).conn)
	flags := strings.Join(interop.Result[struct{ Flags []string }](ticktap(t, "fit", p.file, "--conn", conn, "--format", "json")).Flags, " ")
	t.Log("fit gives", flags)
	_, delay, _ := strings.Cut(flags, "delay=")
	delay, _, _ = strings.Cut(delay, "ms")
	// The client that fits may set its clock by the average snapshot, which a busy machine makes late.
	if got, err := time.ParseDuration(delay + "ms"); err != nil || (got-pageDelay).Abs() > 2*oneFrame {
		t.Errorf("fit gives %s, want a delay of %v", flags, pageDelay)
	}
}

// longestGap returns the start and the length of the longest time without a sample.
func longestGap(samples []sample) (from, length time.Duration) {
	for i, s := range samples[1:] {
		if gap := s.at - samples[i].at; gap > length {
			from, length = samples[i].at, gap
		}
	}
	return from, length
}

func countBetween(samples []sample, from, to time.Duration) int {
	return len(slices.DeleteFunc(slices.Clone(samples), func(s sample) bool { return s.at <= from || s.at >= to }))
}

type stallFinding struct {
	Rule, Blame, Message string
	Numbers              struct {
		Frozen float64 `json:"frozen_ms"`
	}
}

func TestProbeTellsABusyPageFromAStalledServer(t *testing.T) {
	p := startProbed(t)
	p.visit(t, "http://"+p.front+"/?ms=2200&fault=busy", "http://"+p.front+"/?ms=2200&fault=stall")
	busy, stall := p.flight(t, "fault=busy"), p.flight(t, "fault=stall")
	for name, c := range map[string]struct{ stops, goesOn []sample }{"busy": {busy.frames, busy.wire}, "stall": {stall.wire, stall.frames}} {
		from, length := longestGap(c.stops)
		if others := countBetween(c.goesOn, from, from+length); length < pageFault-oneFrame || others < 2 {
			t.Errorf("%s: one side stopped for %v, in which the other has %d samples", name, length, others)
		}
	}
	// A busy machine adds slow frames of its own, so only one as long as the fault counts.
	for conn, want := range map[int]string{busy.conn: "client", stall.conn: "server"} {
		report := interop.Result[struct {
			Connections []struct{ Findings []stallFinding }
		}](ticktap(t, "report", p.file, "--conn", strconv.Itoa(conn), "--format", "json"))
		blamed := map[string]bool{}
		for _, f := range report.Connections[0].Findings {
			isShortFrame := f.Blame == "client" && f.Numbers.Frozen < float64(pageFault.Milliseconds())*0.9
			blamed[f.Blame] = blamed[f.Blame] || f.Rule == "starved" && !isShortFrame
		}
		if !blamed[want] || blamed["client"] != (want == "client") {
			t.Errorf("blamed %v, want %s: %+v", blamed, want, report)
		}
	}
}

func TestProbeGivesUpOnAStuckTap(t *testing.T) {
	got := interop.Result[struct {
		Stopped                bool
		Backlog, Largest, Last int
	}](interop.Peer(t, "probe-backlog.js"))
	// The largest batch has 8,192 positions, and the last has only frame times.
	bounded := got.Backlog < 5<<20 && got.Largest>>16 == 4
	if !got.Stopped || !bounded || got.Last > 400 {
		t.Errorf("got %+v", got)
	}
}

// The target is under 0.2 ms. On a busy machine the mean includes time in which the page
// wasn't running, so this also gives the median of runs of frames that each hold two batches.
func BenchmarkProbeOf200Entities(b *testing.B) {
	p := startProbed(b)
	costs := p.visit(b, "http://"+p.server+"/?entities=200&tap="+p.front)
	mean := func(all []float64) (m float64) {
		for _, v := range all {
			m += v / float64(len(all))
		}
		return m
	}
	var runs []float64
	for run := range slices.Chunk(costs, 14) {
		runs = append(runs, mean(run))
	}
	slices.Sort(runs)
	b.ReportMetric(mean(costs), "mean-ms/frame")
	b.ReportMetric(runs[len(runs)/2], "median-ms/frame")
	b.ReportMetric(0, "ns/op")
}
