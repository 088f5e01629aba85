package replay

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"ticktap/internal/helper/hint"
	"ticktap/recordings"
	"ticktap/replay/mcpr"
	"ticktap/replay/ttap"
)

type files = map[string][]byte

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func through(data []byte, wrap func(io.Writer) io.WriteCloser) []byte {
	var out bytes.Buffer
	w := wrap(&out)
	must(w.Write(data))
	must(0, w.Close())
	return out.Bytes()
}

func gzipped(data []byte) []byte {
	return through(data, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func zstded(data []byte) []byte {
	return through(data, func(w io.Writer) io.WriteCloser { return must(zstd.NewWriter(w)) })
}

func zipped(all files) []byte {
	var out bytes.Buffer
	z := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		must(must(z.Create(name)).Write(all[name]))
	}
	must(0, z.Close())
	return out.Bytes()
}

func tarred(all files) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	for name, data := range all {
		must(0, w.WriteHeader(&tar.Header{Name: name, Size: int64(len(data))}))
		must(w.Write(data))
	}
	must(0, w.Close())
	return out.Bytes()
}

func unpacked(archive []byte, under string) files {
	all := files{}
	for _, f := range must(zip.NewReader(bytes.NewReader(archive), int64(len(archive)))).File {
		all[under+f.Name] = must(io.ReadAll(must(f.Open())))
	}
	return all
}

func folderOf(t *testing.T, all files) string {
	dir := t.TempDir()
	for name, data := range all {
		must(0, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(0, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	return dir
}

func saved(t *testing.T, data []byte) string {
	return filepath.Join(folderOf(t, files{"f": data}), "f")
}

func played(t *testing.T, path string) (*Recording, *Session) {
	t.Helper()
	rec := mustOpen(t, path)
	s := NewSession(rec.Log, must(Options{}.For(rec.Log)))
	must(0, rec.Play(s))
	return rec, s
}

func analysis(t *testing.T, path string) string {
	t.Helper()
	rec, s := played(t, path)
	if len(rec.Warnings) > 0 || rec.Incomplete != "" {
		t.Errorf("warnings %q, incomplete %v", rec.Warnings, rec.Incomplete)
	}
	return dump(s)
}

func replayOf(t *testing.T, sample string) []byte {
	var out bytes.Buffer
	must(0, mcpr.Export(&out, mustOpen(t, recordings.Prefix+sample).Log, 1))
	return out.Bytes()
}

const (
	snapshotText = `{"tick":1,"entities":[{"id":"a","pos":[1,2]}]}`
	lines        = `{"t":0,"dir":"s2c","data":` + snapshotText + "}\n"
	harText      = `{"log":{"creator":{"name":"NAME"},"entries":[{"request":{"url":"ws://game/"}MESSAGES}]}}`
)

var notes = files{
	"bug/notes.txt": []byte(`it stutters at {"t":5}`), "bug/report.json": []byte(`{"schema":1,"cost":[{"name":"a","dir":"s2c"}]}`),
	"bug/pack.zip": zipped(files{"pack.mcmeta": []byte("{}")}), "__MACOSX/bug/._run.ttap": {0, 5, 22, 7},
}

func with(all files, name string, data []byte) files {
	all = maps.Clone(all)
	all[name] = data
	return all
}

func TestEveryFormatOpensInEveryWrapping(t *testing.T) {
	messages := `,"_webSocketMessages":[{"type":"receive","time":1.5,"opcode":1,"data":"` + strings.ReplaceAll(snapshotText, `"`, `\"`) + `"}]`
	for name, data := range (files{
		"run.ttap": must(recordings.Read("ghost")), "run.mcpr": replayOf(t, "ghost"),
		"run.jsonl": []byte(lines), "run.har": []byte(strings.Replace(harText, "MESSAGES", messages, 1)),
	}) {
		want := analysis(t, saved(t, data))
		if !strings.Contains(want, `"wire":[`) {
			t.Fatalf("%s places nothing:\n%s", name, want)
		}
		for wrapping, path := range map[string]string{
			"gzip": saved(t, gzipped(data)), "zstd": saved(t, zstded(data)), "zip": saved(t, zipped(files{name: data})),
			"a zipped folder":  saved(t, zipped(with(notes, "bug/"+name, data))),
			"a folder":         folderOf(t, with(notes, "bug/"+name, data)),
			"tar.gz":           saved(t, gzipped(tarred(with(notes, "bug/"+name, data)))),
			"gzip in a zip":    saved(t, zipped(with(notes, "bug/"+name+".gz", gzipped(data)))),
			"a zip in another": saved(t, zipped(files{"inner.zip": zipped(files{name: data})})),
		} {
			if got := analysis(t, path); got != want {
				t.Errorf("%s in %s:\n%s\nwant\n%s", name, wrapping, got, want)
			}
		}
	}
}

func TestARecordingFromAPipe(t *testing.T) {
	r, w, err := os.Pipe()
	must(0, err)
	defer func(stdin *os.File) { os.Stdin = stdin; r.Close() }(os.Stdin)
	os.Stdin = r
	must(w.Write(gzipped(must(recordings.Read("ghost")))))
	must(0, w.Close())
	if got, want := analysis(t, "-"), analysis(t, "sample:ghost"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAnUnpackedReplay(t *testing.T) {
	replay := replayOf(t, "village")
	want, parts := analysis(t, saved(t, replay)), unpacked(replay, "")
	for name, path := range map[string]string{
		"its folder": folderOf(t, parts), "its packets": filepath.Join(folderOf(t, parts), "recording.tmcpr"),
		"its folder, zipped": saved(t, zipped(unpacked(replay, "lobby/"))),
	} {
		if got := analysis(t, path); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, want)
		}
	}
	_, whole := played(t, saved(t, replay))
	rec, bare := played(t, saved(t, parts["recording.tmcpr"]))
	if got, want := bare.Connections()[0].Ledger.Counters, whole.Connections()[0].Ledger.Counters; got != want || !strings.Contains(rec.Warnings[0], "Its packets fit") {
		t.Errorf("bare packets give %+v and %q, want %+v", got, rec.Warnings, want)
	}
}

func TestACutFileIsIncompleteInAnyWrapping(t *testing.T) {
	whole := must(recordings.Read("village"))
	for name, data := range (files{
		"ttap": whole, "gzip": gzipped(whole), "zip": zipped(files{"a.ttap": whole}), "tar": tarred(files{"a.ttap": whole}),
		"mcpr": replayOf(t, "village"), "jsonl": []byte(lines + lines),
	}) {
		if rec := mustOpen(t, saved(t, data[:len(data)*3/4])); rec.Incomplete == "" || len(rec.Warnings) == 0 {
			t.Errorf("%s: incomplete %v, warnings %q", name, rec.Incomplete, rec.Warnings)
		}
	}
}

func TestWhatCannotBeReadIsRefusedByItsName(t *testing.T) {
	deep := []byte(lines)
	for range 6 {
		deep = gzipped(deep)
	}
	locked := zipped(files{"a.ttap": {1}})
	locked[bytes.Index(locked, []byte("PK\x01\x02"))+8] |= 1
	for want, data := range (files{
		"Flashback":                         zipped(files{"metadata.json": []byte("{}"), "c0.flashback": {1}}),
		"Safari":                            []byte(strings.NewReplacer("NAME", "WebKit Web Inspector", "MESSAGES", "").Replace(harText)),
		"7-Zip":                             []byte("7z\xbc\xaf\x27\x1c"),
		"a video":                           []byte("\x00\x00\x00\x20ftypisom"),
		"Git LFS":                           gzipped([]byte("version https://git-lfs.github.com/spec/v1\n")),
		"needs a password":                  locked,
		`2 recordings: "a.jsonl", "b.ttap"`: zipped(files{"a.jsonl": []byte(lines), "b.ttap": must(recordings.Read("ghost"))}),
		`no recording, only "notes.txt"`:    zipped(files{"notes.txt": []byte("hello")}),
		"gzip file can't be unpacked":       []byte("\x1f\x8b\x08"),
		"packed more than 5 times":          deep,
	}) {
		if _, err := Open(saved(t, data)); err == nil || !strings.Contains(err.Error(), want) || hint.Of(err) == "" {
			t.Errorf("got %v, want %q and a hint", err, want)
		}
	}
}

func FuzzWrappings(f *testing.F) {
	for _, seed := range [][]byte{gzipped([]byte(lines)), zstded([]byte(lines)), zipped(with(notes, "a", []byte(lines))), tarred(files{"a": []byte(lines)})} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if rec, err := Open(saved(t, data)); err == nil {
			if rec.Log.Horizon() > ttap.MaxTime || rec.Log.Close() != nil {
				t.Error("the log is not whole")
			}
		}
	})
}
