// Package har imports the WebSocket and Socket.IO traffic in an HTTP archive,
// as Chrome, Playwright and mitmproxy write it.
//
// A file lists messages by request, not by time, so they are held until its end.
// The rest of the file is streamed and dropped.
package har

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"regexp"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/inflation"
	"ticktap/internal/helper/textfile"
	"ticktap/replay/record"
)

const (
	// archived is the HAR's name in Playwright's ZIP.
	archived = "har.har"
	// maxHeld bounds the memory of the messages that wait to be sorted.
	maxHeld = 256 << 20
)

var start = regexp.MustCompile(`(?is)^\s*\{.*"log"\s*:\s*\{`)

// Recognise tells a HAR, plain or compressed as mitmproxy's .zhar, by its first bytes.
func Recognise(head []byte) bool {
	if z, err := zlib.NewReader(bytes.NewReader(head)); err == nil {
		head, _ = io.ReadAll(io.LimitReader(z, 4096)) // the stream goes on past head
	}
	return start.Match(textfile.Clean(head))
}

// Archive returns the content of a ZIP that Playwright wrote, or nil for any other file.
func Archive(r io.ReaderAt, size int64) fs.FS {
	z, err := zip.NewReader(r, size)
	if err != nil {
		return nil
	}
	if _, err := fs.Stat(z, archived); err != nil {
		return nil
	}
	return inflation.NewBudget(size).LimitFS(z)
}

// ImportArchive is [Import] for what [Archive] returned.
func ImportArchive(archive fs.FS, sink record.Sink) (warnings []string, err error) {
	f, err := archive.Open(archived)
	if err != nil {
		return nil, err
	}
	warnings, err = Import(f, archive, sink)
	return warnings, errors.Join(err, f.Close())
}

// Import appends a HAR's connections to sink. beside holds the files that it attaches.
func Import(r io.Reader, beside fs.FS, sink record.Sink) (warnings []string, err error) {
	var head bytes.Buffer
	_, err = zlib.NewReader(io.TeeReader(io.LimitReader(r, 2), &head))
	r = io.MultiReader(&head, r)
	if err == nil {
		packed := &counted{Reader: r}
		z, err := zlib.NewReader(packed)
		if err != nil {
			return nil, err
		}
		r = inflation.Limit(z, func() int64 { return packed.read })
	}
	im := importer{beside: beside, sessions: map[string]*connection{}}
	readErr := im.read(textfile.NewReader(r))
	if errors.Is(readErr, io.EOF) || errors.Is(readErr, io.ErrUnexpectedEOF) {
		readErr = errors.New("the file was cut short")
	}
	if err := im.verdict(readErr); err != nil {
		return nil, err
	}
	warnings = im.warnings(readErr)
	// A socket that is only listed comes last among them, and may be no part of the game.
	if lost := readErr != nil || im.detached != "" || im.untimed+im.unreadable > 0; lost {
		record.Incomplete(sink, warnings[0])
	}
	return warnings, im.write(sink)
}

const recordAgain = "open the Network panel in Chrome before the page connects, play, and export the HAR; or record with 'ticktap ws URL'"

// verdict names the cause when the file holds nothing to analyse.
func (im *importer) verdict(readErr error) error {
	fail := func(cause, advice string) error { return hint.With(errors.New(cause), advice) }
	switch {
	case im.socketMessages > 0, len(im.messages) > 0 && im.sockets == 0 && im.untimed == 0:
		return nil
	case im.untimed > 0:
		return fail("the HAR's messages have no times", `record it again; with Playwright, use recordHar's mode "full", not "minimal"`)
	case readErr != nil && len(im.messages) > 0:
		return nil
	case readErr != nil:
		return hint.With(fmt.Errorf("the HAR can't be read as far as its first message: %w", readErr), "export it again")
	case im.detached != "":
		return fail(fmt.Sprintf("the HAR keeps its messages in %q, which can't be read", im.detached), "put the files that were saved with it in the same folder")
	case im.unreadable > 0:
		return fail("none of the HAR's messages has a known type, opcode and data", recordAgain)
	case strings.Contains(strings.ToLower(im.creator), "firefox"):
		return fail("this HAR is from Firefox, which leaves out WebSocket messages", recordAgain)
	case strings.Contains(strings.ToLower(im.creator), "webkit"), strings.Contains(strings.ToLower(im.creator), "safari"):
		return fail("this HAR is from Safari, which leaves out WebSocket messages", recordAgain)
	case im.stripped > 0:
		return fail("the HAR lists a WebSocket without its messages, as a sanitiser or an old exporter leaves it", "use the original file, or "+recordAgain)
	case im.sockets > 0:
		return fail("the HAR's WebSockets carried no messages", recordAgain)
	}
	return fail("the HAR has no WebSocket or Socket.IO connection", recordAgain)
}

func (im *importer) warnings(readErr error) (warnings []string) {
	if readErr != nil {
		warnings = append(warnings, fmt.Sprintf("%v; the messages before that were read", readErr))
	}
	if im.detached != "" {
		warnings = append(warnings, fmt.Sprintf("the attached file %q can't be read, so messages are missing", im.detached))
	}
	count := func(n int, what string) {
		if n > 0 {
			warnings = append(warnings, fmt.Sprintf("%s: %d", what, n))
		}
	}
	count(im.untimed, "messages left out because they have no time")
	count(im.unreadable, "messages left out because they are unreadable or too large")
	count(im.stripped, "WebSockets listed without their messages")
	return warnings
}
