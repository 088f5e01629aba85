package probe

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"testing/iotest"
	"time"
)

const ms = time.Millisecond

var tag = regexp.MustCompile(`<script src="/\.ticktap/.*?</script>`)

// served returns a page after Inject, with @ for the script, and any notice.
func served(t *testing.T, body io.Reader, header http.Header, accept string) (page, notice string) {
	t.Helper()
	header.Set("Content-Type", "text/html; charset=utf-8")
	response := &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(body), Request: &http.Request{Header: http.Header{"Accept": {accept}}}}
	New(nil, func(err error) { notice = err.Error() }).Inject(response, "tap:1")
	data, _ := io.ReadAll(response.Body) // some bodies break off on purpose
	return tag.ReplaceAllString(string(data), "@"), notice
}

func TestScriptComesFirstInTheHead(t *testing.T) {
	for _, want := range []string{
		"<!DOCTYPE html>\n<HTML lang=en>\n<HEAD data-x='>'>@<meta charset=utf-8>" + strings.Repeat("long ", maxPreamble),
		"<!-- <head> --><!doctype html>@<script>'<head>'</script>",
		utf8Mark + "<!doctype html><html>@<header>", utf8Mark + "@text", "@<canvas></canvas>", "@",
	} {
		body := iotest.OneByteReader(strings.NewReader(strings.Replace(want, "@", "", 1)))
		if got, notice := served(t, body, http.Header{}, "text/html"); got != want || notice != "" {
			t.Errorf("got %.80q, want %.80q: %s", got, want, notice)
		}
	}
}

func TestAPageIsNotReadBeyondItsHead(t *testing.T) {
	body := io.MultiReader(strings.NewReader("<html><head>"), iotest.ErrReader(errors.New("not sent yet")))
	if got, notice := served(t, body, http.Header{}, "*/*"); got != "<html><head>@" || notice != "" {
		t.Errorf("got %q: %s", got, notice)
	}
}

func TestADeflatedPageIsUnpacked(t *testing.T) {
	var packed bytes.Buffer
	w, header := zlib.NewWriter(&packed), http.Header{"Content-Encoding": {"deflate"}, "Etag": {"1"}}
	fmt.Fprint(w, "<head>game")
	w.Close()
	if got, _ := served(t, &packed, header, "text/html"); got != "<head>@game" || header.Get("Content-Encoding")+header.Get("Etag") != "" {
		t.Errorf("got %q with %v", got, header)
	}
}

func TestAPageThatCantTakeItPassesWhole(t *testing.T) {
	for why, c := range map[string]struct {
		body   string
		header http.Header
	}{
		`"br"`:           {"\x1b\x00", http.Header{"Content-Encoding": {"br"}}},
		"invalid header": {"<html>this is not gzip", http.Header{"Content-Encoding": {"gzip"}}},
		"UTF-16":         {"\xff\xfe<\x00p\x00>\x00", http.Header{}},
		"sandbox":        {"<head>", http.Header{policyHeader: {"sandbox allow-scripts"}}},
		"no head":        {"<!--" + strings.Repeat(" ", maxPreamble) + "--><head>", http.Header{}},
		"":               {"<li>a part that a script asked for", http.Header{}},
	} {
		got, notice := served(t, strings.NewReader(c.body), c.header, "*/*")
		if got != c.body || !strings.Contains(notice, why) || why == "" && notice != "" {
			t.Errorf("%s: got %.40q, and the notice %q", why, got, notice)
		}
	}
}

func TestPolicyIsWidenedOnlyByTheProbe(t *testing.T) {
	short := strings.NewReplacer("http://tap:1"+scriptPath, "SCRIPT", "ws://tap:1"+framesPath, "FRAMES")
	for policy, want := range map[string]string{
		"img-src 'self'":                                   "img-src 'self'",
		"default-src 'none'":                               "default-src 'none'; script-src SCRIPT; connect-src FRAMES",
		"script-src 'unsafe-inline'; Connect-Src a":        "script-src 'unsafe-inline' SCRIPT; Connect-Src a FRAMES",
		"script-src 'nonce-a' 'strict-dynamic'":            "script-src 'nonce-a' 'strict-dynamic' 'nonce-N'",
		"script-src a; script-src-elem b, connect-src c; ": "script-src a; script-src-elem b SCRIPT, connect-src c FRAMES",
	} {
		header := http.Header{policyHeader: {policy}}
		allow(header, "tap:1", "N")
		if got := short.Replace(strings.Join(header[policyHeader], ", ")); got != want {
			t.Errorf("%q became %q, want %q", policy, got, want)
		}
	}
}

func encode(head string, numbers ...float64) []byte {
	data, _ := binary.Append(append(binary.LittleEndian.AppendUint32(nil, uint32(len(head))), head...), binary.LittleEndian, numbers)
	return data
}

func TestBatchLimits(t *testing.T) {
	frames := func(n int) []byte { return encode(`{"frames":[{}` + strings.Repeat(",{}", n-1) + `]}`) }
	positions := func(n int) []byte {
		return encode(fmt.Sprintf(`{"ids":["a"],"frames":[{"count":%d}]}`, n), make([]float64, 4*n)...)
	}
	id := func(n int) []byte { return encode(`{"ids":["` + strings.Repeat("a", n) + `"]}`) }
	for i, data := range [][]byte{frames(maxFrames), positions(maxPositions), id(maxIDBytes)} {
		if _, err := parseBatch(data); err != nil {
			t.Errorf("good batch %d: %v", i, err)
		}
	}
	for i, data := range [][]byte{
		frames(maxFrames + 1), positions(maxPositions + 1), id(maxIDBytes + 1), nil, {9, 0, 0, 0}, encode("{"),
		encode(`{"sent":1e300}`), encode(`{"sent":1,"frames":[{"at":2}]}`), encode(`{"sent":3,"frames":[{"at":2},{"at":1}]}`),
		encode(`{"frames":[{"count":-1}]}`), encode(`{"frames":[{"count":1}]}`), encode(`{"ids":["a"],"frames":[{"count":1}]}`, 1, 0, 0, 0),
	} {
		if _, err := parseBatch(data); err == nil {
			t.Errorf("bad batch %d was taken", i)
		}
	}
}

func TestPaceAllowsABacklogButNoFlood(t *testing.T) {
	for every, want := range map[time.Duration]bool{batchEvery: true, batchEvery * 3 / 4: false} {
		p, allowed := pace{}, true
		for i := range 2000 {
			allowed = allowed && p.allows(time.Unix(0, 0).Add(time.Duration(max(0, i-190))*every))
		}
		if allowed != want {
			t.Errorf("a batch every %v: allowed is %v", every, allowed)
		}
	}
}

func TestClockFollowsTheQuickestBatch(t *testing.T) {
	var c clock
	start := time.Unix(100, 0)
	c.addRoundTrip(90 * ms)
	c.addRoundTrip(20 * ms)
	for i, took := range []time.Duration{700 * ms, 10 * ms, 45 * ms} {
		sent := time.Duration(i) * time.Second
		c.addBatch(sent, start.Add(sent+took))
	}
	if got := c.frameTime(time.Second).Sub(start); got != time.Second {
		t.Errorf("the frame is at %v", got)
	}
	// The page's clock stands still for a minute, as when its computer sleeps.
	for i := range clockWindow {
		sent := time.Duration(3+i) * time.Second
		c.addBatch(sent, start.Add(time.Minute+sent+10*ms))
	}
	if got := c.start().Sub(start); got != time.Minute {
		t.Errorf("the clock starts at %v", got)
	}
}
