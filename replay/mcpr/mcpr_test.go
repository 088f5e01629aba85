package mcpr_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/internal/dev/testenv"
	"ticktap/internal/helper/hint"
	"ticktap/replay/mcpr"
	"ticktap/replay/record"
)

type sinkFunc func(record.Record) error

func (f sinkFunc) Append(r record.Record) error { return f(r) }

var discard = sinkFunc(func(record.Record) error { return nil })

type file struct{ name, content string }

func meta(text string) file { return file{"metaData.json", text} }

var healthyMeta = meta(`{"protocol":763,"serverName":"lobby"}`)

func packet(millis int32, data string) string {
	b := binary.BigEndian.AppendUint32(nil, uint32(millis))
	return string(binary.BigEndian.AppendUint32(b, uint32(len(data)))) + data
}

func packets(entries ...string) file { return file{"recording.tmcpr", strings.Join(entries, "")} }

// pack writes sizes after each entry's data, as Java does.
func pack(tb testing.TB, files ...file) []byte {
	tb.Helper()
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, f := range files {
		w, err := z.Create(f.name)
		if err != nil {
			tb.Fatal(err)
		}
		if _, err := w.Write([]byte(f.content)); err != nil {
			tb.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		tb.Fatal(err)
	}
	return b.Bytes()
}

type result struct {
	opening  record.Opening
	lines    []string // every record between the opening and the close
	closed   bool
	warnings string
	err      error
}

// load imports data and checks what must hold for any input.
func load(tb testing.TB, data []byte) result {
	tb.Helper()
	var res result
	var now time.Duration
	opened := false
	warnings, err := mcpr.Import(bytes.NewReader(data), int64(len(data)), sinkFunc(func(r record.Record) (err error) {
		if r.Time < now || r.Conn != 1 || r.Dir != record.ToClient || (r.Kind == record.Open) == opened || res.closed {
			tb.Fatalf("record %+v is out of place at %v", r, now)
		}
		now, opened = r.Time, true
		switch r.Kind {
		case record.Open:
			res.opening, err = record.Unmarshal[record.Opening](r.Data)
		case record.Close:
			res.closed = true
		case record.Mark:
			res.lines = append(res.lines, fmt.Sprintf("%v mark %s", r.Time, r.Data))
		default:
			res.lines = append(res.lines, fmt.Sprintf("%v %s", r.Time, r.Data))
		}
		return err
	}))
	if err != nil && hint.Of(err) == "" {
		tb.Fatalf("error %q has no hint", err)
	}
	res.warnings, res.err = strings.Join(warnings, "\n"), err
	return res
}

func (r result) expect(t *testing.T, warning string, lines ...string) {
	t.Helper()
	if r.err != nil {
		t.Fatal(r.err)
	}
	if !strings.Contains(r.warnings, warning) || (warning == "") != (r.warnings == "") {
		t.Errorf("warnings are %q, want %q", r.warnings, warning)
	}
	if !r.closed {
		t.Error("the connection is left open, so its last faults would never be judged")
	}
	if !slices.Equal(r.lines, lines) {
		t.Errorf("records are %q, want %q", r.lines, lines)
	}
}

func TestPacketsAndMarkersComeInOrder(t *testing.T) {
	got := load(t, pack(t, healthyMeta,
		packets(packet(-5, "a"), packet(50, "b"), packet(60, ""), packet(40, "c"), packet(200, "d")),
		file{"markers.json", `[{"realTimestamp":900,"value":{}},{"realTimestamp":100,"value":{"name":"vault"}},
			{"realTimestamp":0,"value":{"name":"_RM_START_CUT"}}]`}))
	got.expect(t, "", "0s a", "50ms b", "50ms c", "100ms mark vault", "200ms d", "900ms mark marker")
	if want := (record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Server: "lobby", Protocol: 763}); !reflect.DeepEqual(got.opening, want) {
		t.Errorf("opening is %+v, want %+v", got.opening, want)
	}
}

func TestProtocol(t *testing.T) {
	for text, want := range map[string]int{
		`{"protocol":767,"mcversion":"1.20.1"}`: 767,
		`{"protocol":"775"}`:                    775,
		`{"mcversion":"1.20.1"}`:                763,
		`{"protocol":0,"mcversion":"1.21.4"}`:   769,
		`{"mcversion":"b1.7.3"}`:                0,
		`{"protocol":`:                          0,
	} {
		t.Run(text, func(t *testing.T) {
			got, warning := load(t, pack(t, meta(text), packets(packet(0, "a")))), ""
			if want == 0 {
				warning = "version is unknown"
			}
			got.expect(t, warning, "0s a")
			if got.opening.Protocol != want {
				t.Errorf("protocol is %d, want %d", got.opening.Protocol, want)
			}
		})
	}
}

func TestDamageKeepsWhatCameBefore(t *testing.T) {
	good := packet(0, "a")
	for warning, files := range map[string][]file{
		"claims 4294967295 bytes":  {healthyMeta, packets(good, "\x00\x00\x00\x00\xff\xff\xff\xff")},
		"after 1 packet":           {healthyMeta, packets(good, packet(1, "b")[:8])},
		"ends in mid-stream":       {healthyMeta, packets(good, "\x00")},
		"markers are left out":     {healthyMeta, packets(good), {"markers.json", "{"}},
		"metaData.json is missing": {packets(good)},
	} {
		t.Run(warning, func(t *testing.T) { load(t, pack(t, files...)).expect(t, warning, "0s a") })
	}
}

func TestEveryCutYieldsAPrefix(t *testing.T) {
	var entries []string
	for i := range int32(100) {
		entries = append(entries, packet(i, fmt.Sprint(i*i*7919)))
	}
	for _, files := range [][]file{
		{{"thumb.jpg", "picture"}, healthyMeta, packets(entries...)},
		{packets(entries...), healthyMeta},
	} {
		data := pack(t, files...)
		all, most := load(t, data).lines, 0
		for n := range len(data) {
			got := load(t, data[:n])
			if got.err == nil && got.warnings == "" {
				t.Fatalf("cut at %d: no warning", n)
			}
			if len(got.lines) < most || !slices.Equal(got.lines, all[:len(got.lines)]) {
				t.Fatalf("cut at %d: got %q, after a shorter file gave %d packets", n, got.lines, most)
			}
			most = len(got.lines)
		}
		beforeDirectory, _, _ := bytes.Cut(data, []byte("PK\x01\x02"))
		got := load(t, beforeDirectory)
		got.expect(t, "directory is missing", all...)
		if len(all) != len(entries) || got.opening.Protocol != 763 {
			t.Errorf("got %d packets of protocol %d", len(all), got.opening.Protocol)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, data := range [][]byte{nil, []byte("plain text"), pack(t, file{"pack.mcmeta", "{}"})} {
		if got := load(t, data); got.err == nil || !strings.Contains(got.err.Error(), "not a ReplayMod recording") {
			t.Errorf("%q gave error %v", data, got.err)
		}
	}
}

type brokenDisk struct{ err error }

func (d brokenDisk) ReadAt([]byte, int64) (int, error) { return 0, d.err }

func TestBrokenIOIsAnError(t *testing.T) {
	broken := errors.New("broken")
	if _, err := mcpr.Import(brokenDisk{broken}, 100, discard); !errors.Is(err, broken) {
		t.Errorf("a failed read gave %v", err)
	}
	data := pack(t, healthyMeta, packets(packet(0, "a")), file{"markers.json", `[{}]`})
	for _, kind := range []record.Kind{record.Open, record.Mark, record.Binary} {
		_, err := mcpr.Import(bytes.NewReader(data), int64(len(data)), sinkFunc(func(r record.Record) error {
			if r.Kind == kind {
				return broken
			}
			return nil
		}))
		if !errors.Is(err, broken) {
			t.Errorf("a failed write of kind %d gave %v", kind, err)
		}
	}
}

func shared(tb testing.TB, name string) []byte {
	tb.Helper()
	data, err := os.ReadFile(testenv.Shared(tb, "captures/"+name))
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func TestRealReplays(t *testing.T) {
	for _, name := range []string{"mobs-1.20.1", "village-1.16.5"} {
		t.Run(name, func(t *testing.T) {
			var want struct{ Protocol, Packets int }
			if err := json.Unmarshal(shared(t, name+".expected.json"), &want); err != nil {
				t.Fatal(err)
			}
			data := shared(t, name+".mcpr")
			got := load(t, data)
			if got.err != nil || got.warnings != "" || got.opening.Protocol != want.Protocol || len(got.lines) != want.Packets {
				t.Errorf("got %d packets of protocol %d (%q, %v), want %+v", len(got.lines), got.opening.Protocol, got.warnings, got.err, want)
			}
			half := load(t, data[:len(data)/2])
			if !reflect.DeepEqual(half.opening, got.opening) || len(half.lines) < want.Packets/3 || !slices.Equal(half.lines, got.lines[:len(half.lines)]) {
				t.Errorf("half of the file gave %+v and %d packets", half.opening, len(half.lines))
			}
		})
	}
}

func TestPacketsCostNoAllocation(t *testing.T) {
	const count = 20000
	data := pack(t, healthyMeta, packets(strings.Repeat(packet(1, "a move"), count)))
	allocs := testing.AllocsPerRun(3, func() {
		if _, err := mcpr.Import(bytes.NewReader(data), int64(len(data)), discard); err != nil {
			t.Fatal(err)
		}
	})
	if allocs > count/100 {
		t.Errorf("%v allocations for %d packets", allocs, count)
	}
}

func BenchmarkImport(b *testing.B) {
	data, count := shared(b, "village-1.16.5.mcpr"), 0
	b.ReportAllocs()
	for b.Loop() {
		if _, err := mcpr.Import(bytes.NewReader(data), int64(len(data)), sinkFunc(func(record.Record) error { count++; return nil })); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(count)/b.Elapsed().Seconds(), "packets/s")
}

func FuzzImport(f *testing.F) {
	data := pack(f, healthyMeta, packets(packet(1, "a"), packet(2, "b")), file{"markers.json", `[{"realTimestamp":1}]`})
	f.Add(data)
	f.Add(data[:len(data)/2])
	f.Fuzz(func(t *testing.T, data []byte) { load(t, data) })
}

// FuzzEntries gets past the archive's compression, which stops most mutations.
func FuzzEntries(f *testing.F) {
	f.Add(healthyMeta.content, packet(9, "a")+packet(2, "b"), `[{"realTimestamp":5,"value":{"name":"x"}}]`)
	f.Fuzz(func(t *testing.T, metadata, stream, markers string) {
		if got := load(t, pack(t, meta(metadata), packets(stream), file{"markers.json", markers})); got.err != nil {
			t.Fatal(got.err)
		}
	})
}
