package probe

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"ticktap/internal/helper/hint"
)

const (
	// maxPreamble bounds what is read of a page to find its head. Only comments can make it long.
	maxPreamble = 256 << 10
	utf8Mark    = "\xef\xbb\xbf"
)

// MayBePage reports whether the answer to r may be shown as a page. Browsers
// say what they want only to secure and local addresses. A nil Probe wants no page.
func (p *Probe) MayBePage(r *http.Request) bool {
	return p != nil && r.Method != http.MethodHead && slices.Contains([]string{"", "document", "iframe", "frame"}, r.Header.Get("Sec-Fetch-Dest"))
}

func wantsHTML(header http.Header) bool { return strings.Contains(header.Get("Accept"), "text/html") }

// AskAfresh changes a request so that the browser can't use a copy of the page that has no probe.
func AskAfresh(header http.Header) {
	if wantsHTML(header) {
		header.Del("If-None-Match")
		header.Del("If-Modified-Since")
	}
}

// Inject adds the script to a response that is an HTML page, which goes on
// streaming. host is the proxy, as the browser knows it.
func (p *Probe) Inject(response *http.Response, host string) {
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	isDownload := strings.HasPrefix(response.Header.Get("Content-Disposition"), "attachment")
	if response.StatusCode != http.StatusOK || kind != "text/html" || isDownload {
		return
	}
	if err := p.inject(response, host); err != nil {
		// The path is left out, because it may hold a credential.
		p.warn(hint.With(fmt.Errorf("can't add the probe to a page: %w", err), "change that while you debug; the page has passed as it was"))
	}
}

// inject leaves the response as it was if it fails.
func (p *Probe) inject(response *http.Response, host string) error {
	header, body := response.Header, response.Body
	if sandboxed(header) {
		return errors.New("the sandbox of its Content-Security-Policy lacks allow-scripts or allow-same-origin")
	}
	raw := &rewinder{from: body}
	defer func() { raw.done = true }()
	plain, err := unpack(raw, header.Get("Content-Encoding"))
	var start []byte
	if err == nil {
		start, err = readPreamble(plain)
	}
	at, whole := headOf(start)
	if isFragment := !whole && !wantsHTML(response.Request.Header); err != nil || isFragment {
		response.Body = readCloser{io.MultiReader(&raw.kept, body), body}
		return err
	}

	nonce := rand.Text()
	tag := fmt.Sprintf(`<script src="%s" nonce="%s" data-key="%s"></script>`, scriptPath, nonce, p.key("http://"+host, rand.Text()))
	response.Body = readCloser{io.MultiReader(bytes.NewReader(slices.Insert(start, at, []byte(tag)...)), plain), body}
	response.ContentLength = -1
	for _, name := range []string{"Content-Length", "Content-Encoding", "Etag", "Last-Modified", "Accept-Ranges", "Content-Digest", "Repr-Digest"} {
		header.Del(name)
	}
	header.Set("Cache-Control", "no-store") // a later run would refuse the key
	allow(header, host, nonce)
	return nil
}

func unpack(body io.Reader, encoding string) (io.Reader, error) {
	switch strings.ToLower(encoding) {
	case "", "identity":
		return body, nil
	case "gzip", "x-gzip":
		return gzip.NewReader(body)
	case "deflate":
		return zlib.NewReader(body)
	}
	return nil, fmt.Errorf("it is compressed with %.20q, though ticktap asked for gzip or deflate", encoding)
}

// readPreamble reads until the place for the script is known.
func readPreamble(page io.Reader) ([]byte, error) {
	var start bytes.Buffer
	tokens := html.NewTokenizer(io.TeeReader(io.LimitReader(page, maxPreamble), &start))
	skipPreamble(tokens)
	switch err := tokens.Err(); {
	case bytes.HasPrefix(start.Bytes(), []byte("\xff\xfe")), bytes.HasPrefix(start.Bytes(), []byte("\xfe\xff")):
		return nil, errors.New("it is in UTF-16")
	case start.Len() == maxPreamble:
		return nil, fmt.Errorf("its first %d KiB have no head", maxPreamble>>10)
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	}
	return start.Bytes(), nil
}

func headOf(start []byte) (at int, whole bool) {
	return skipPreamble(html.NewTokenizer(bytes.NewReader(start)))
}

// skipPreamble returns where the head's content starts, and whether the text begins as a whole page does.
// A script there runs before the game's, and before a policy in a meta tag applies.
func skipPreamble(tokens *html.Tokenizer) (at int, whole bool) {
	for {
		kind := tokens.Next()
		size := len(tokens.Raw())
		isBlank := kind == html.TextToken && len(bytes.Trim(tokens.Raw(), utf8Mark+" \t\r\n\f")) == 0
		if at == 0 && !isBlank && bytes.HasPrefix(tokens.Raw(), []byte(utf8Mark)) {
			return len(utf8Mark), false
		}
		name, _ := tokens.TagName()
		switch isStart := kind == html.StartTagToken; {
		case isStart && string(name) == "head":
			return at + size, true
		case isStart && string(name) == "html", kind == html.DoctypeToken:
			whole = true
		case kind != html.CommentToken && !isBlank:
			return at, whole
		}
		at += size
	}
}

// rewinder keeps what is read through it, until it is done.
type rewinder struct {
	from io.Reader
	kept bytes.Buffer
	done bool
}

func (r *rewinder) Read(p []byte) (int, error) {
	if r.done {
		return r.from.Read(p)
	}
	// Compressed data can be long and still unpack to nothing.
	if r.kept.Len() > 2*maxPreamble {
		return 0, errors.New("its compressed data has no head")
	}
	return io.TeeReader(r.from, &r.kept).Read(p)
}

type readCloser struct {
	io.Reader
	io.Closer
}
