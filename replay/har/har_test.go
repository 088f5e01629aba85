package har

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

// listing is a sink that keeps a line for each record, and insists on order.
type listing struct {
	strings.Builder
	last time.Duration
}

func (l *listing) Append(r record.Record) error {
	if r.Time < l.last {
		panic("time ran backwards")
	}
	l.last = r.Time
	_, err := fmt.Fprintf(l, "%v #%d %d %v %s\n", r.Time, r.Conn, r.Kind, r.Dir, r.Data)
	return err
}

func list(file string) (string, []string, error) {
	var l listing
	warnings, err := Import(strings.NewReader(file), fstest.MapFS{}, &l)
	return l.String(), warnings, err
}

const (
	sent     = `{"type":"send","time":1767225600.02,"opcode":1,"data":"40{\"token\":\"secret\"}"}`
	received = `{"type":"receive","time":1767225600.05,"opcode":2,"data":"aGk="}`
	inline   = `"_webSocketMessages":[` + sent + "," + received + "]"
	chrome   = `{"log":{"creator":{"name":"WebInspector"},"entries":[
{"startedDateTime":"2026-01-01T00:00:00Z","time":30,"request":{"method":"GET","url":"http://h/?EIO=4&transport=polling"},"response":{"content":{"text":"0{\"sid\":\"s\"}\u001e2"}}},
{"startedDateTime":"2026-01-01T00:00:00.01Z","request":{"url":"ws://h/?EIO=4&sid=s","headers":[{"name":"Authorization","value":"secret"}]},` + inline + `}]}}`
	want = `0s #1 1 s2c {"game":"websocket","source":"har","server":"h","url":"ws://h/?EIO=4\u0026sid=s","headers":[{"name":"Authorization","value":"MASKED"}]}
20ms #1 4 c2s 40{"token":"MASKED"}
30ms #1 4 s2c 0{"sid":"s"}
30ms #1 4 s2c 2
50ms #1 3 s2c hi
50ms #1 2 s2c ` + "\n"
)

func TestEveryFormGivesTheSameRecords(t *testing.T) {
	var compressed bytes.Buffer
	z := zlib.NewWriter(&compressed)
	if _, err := io.WriteString(z, chrome); err != nil || z.Close() != nil {
		t.Fatal("can't compress")
	}
	for name, file := range map[string]string{
		"chrome":       chrome,
		"milliseconds": strings.NewReplacer("600.02", "600020", "600.05", "600050").Replace(chrome),
		"dates":        strings.NewReplacer("01T", "01 ", "00Z", "00+0000").Replace(chrome),
		"zhar":         compressed.String(),
		"windows":      "\ufeff" + strings.ReplaceAll(chrome, "\n", "\r\n"),
		"utf-16":       "\xff\xfe" + strings.Join(strings.Split(chrome, ""), "\x00") + "\x00",
		"capitals":     strings.NewReplacer("log", "LOG", "entries", "Entries", "send", "SEND", "url", "URL").Replace(chrome),
		"key order":    strings.NewReplacer(","+inline, "", `{"startedDateTime":"2026-01-01T00:00:00.01Z"`, "{"+inline+`,"startedDateTime":"2026-01-01T00:00:00.01Z"`).Replace(chrome),
	} {
		if got, warnings, err := list(file); got != want || warnings != nil || err != nil || !Recognise([]byte(file)) {
			t.Errorf("%s: %v %v\n%s", name, warnings, err, got)
		}
	}
}

var attaching = strings.Replace(chrome, inline, `"response":{"content":{"_file":"a.jsonl"}}`, 1)

func TestArchive(t *testing.T) {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	if z.AddFS(fstest.MapFS{archived: {Data: []byte(attaching)}, "a.jsonl": {Data: []byte(sent + "\n" + received + "\n")}}) != nil || z.Close() != nil {
		t.Fatal("can't archive")
	}
	var got listing
	if _, err := ImportArchive(Archive(bytes.NewReader(file.Bytes()), int64(file.Len())), &got); err != nil || got.String() != want {
		t.Errorf("%v\n%s", err, &got)
	}
}

func TestCutFileYieldsWhatItHolds(t *testing.T) {
	for end := strings.Index(chrome, received); end < len(chrome); end++ {
		got, warnings, err := list(chrome[:end])
		if err != nil || !strings.Contains(got, "20ms") || !strings.Contains(fmt.Sprint(warnings), "cut short") {
			t.Fatalf("at %d: %v %v\n%s", end, warnings, err, got)
		}
	}
}

func TestCausesAreNamed(t *testing.T) {
	stripped := strings.Replace(chrome, ","+inline, "", 1)
	for cause, file := range map[string]string{
		"Firefox":      strings.Replace(stripped, "WebInspector", "Firefox", 1),
		"sanitiser":    stripped,
		"no times":     strings.NewReplacer("1767225600.02", "-1", "1767225600.05", "-1").Replace(chrome),
		"no WebSocket": `{"log":{"entries":[{"request":{"url":"http://h/"}}]}}`,
		"a.jsonl":      attaching,
		"cut short":    chrome[:40],
	} {
		if _, _, err := list(file); err == nil || !strings.Contains(err.Error(), cause) || hint.Of(err) == "" {
			t.Errorf("%s: %v", cause, err)
		}
	}
}

func FuzzImport(f *testing.F) {
	f.Add(chrome)
	f.Add(attaching)
	f.Fuzz(func(t *testing.T, file string) {
		if got, _, err := list(file); (err == nil) == (got == "") {
			t.Errorf("error %v with records %q", err, got)
		}
	})
}
