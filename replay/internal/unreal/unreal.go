// Package unreal imports the log of Unreal Engine. It keeps only the messages about
// movement, and gives each to the client that it concerns.
package unreal

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"
	"slices"
	"time"

	"ticktap/internal/helper/textfile"
	"ticktap/internal/helper/uelog"
	"ticktap/model/event"
	"ticktap/replay/record"
)

const (
	bufferSize = 64 << 10
	// longestLine is as much of a line as is looked at. A correction with a long base takes a quarter of it.
	longestLine = 4096
	// longestMessage bounds a message of several lines: some 200 mismatches in one frame.
	longestMessage = 64 << 10
	// longestFrame tells two frames apart that have the same number, which wraps at 1,000.
	longestFrame = 100 * time.Millisecond
)

var ownLine = regexp.MustCompile(`(?m)^(Log file open, |\[\d[\d.:;-]+\]\[ *\d+\]|Log[A-Z]\w+:( |[A-Z]\w+: )|(Warning: )?\*\*\* (Client|Server): Error for |PIE: New page: |(Cmd: )?p\.NetShowCorrections )`)

// Recognise reports whether a file that starts with head is a log.
func Recognise(head []byte) bool {
	text := textfile.Clean(head)
	at := ownLine.FindIndex(text)
	return at != nil && bytes.IndexByte(text[:at[0]], 0) < 0
}

// RecogniseLate reports whether a text is a log whose first line is too long for [Recognise].
func RecogniseLate(r io.Reader) bool {
	lines := bufio.NewReaderSize(r, longestLine)
	text, err := lines.ReadSlice('\n')
	for errors.Is(err, bufio.ErrBufferFull) && bytes.IndexByte(text, 0) < 0 {
		text, err = lines.ReadSlice('\n')
	}
	head, _ := lines.Peek(longestLine) // there may be less
	return err == nil && Recognise(head)
}

// Import appends the records of a log to sink, and ends every connection with a Close.
func Import(r io.Reader, sink record.Sink) (warnings []string, err error) {
	im := &importer{sink: sink}
	if err := im.read(textfile.NewReader(r)); err != nil {
		return nil, err
	}
	if im.conns == 0 && !im.hadSession && !im.hosted {
		im.first() // so that its count is unknown, with the hint
	}
	im.restart()
	if im.conns == 0 {
		im.warn("no play session had a client; set Net Mode to Play As Client, or to Listen Server with 2 players")
	} else if !im.clock.started {
		im.warn("the log has no times, so everything is at 0:00 and rates are unknown")
	}
	return im.warnings, im.err
}

type importer struct {
	sink  record.Sink
	clock clock
	// conns counts the connections opened.
	conns int
	process
	session
	held     held
	warnings []string
	// err is the first of the sink's.
	err error
}

// held is a message that the next lines may add to, or replace.
type held struct {
	what  event.LoggedKind
	text  []byte
	at    time.Duration
	frame int
}

func (im *importer) warn(text string) {
	if !slices.Contains(im.warnings, text) {
		im.warnings = append(im.warnings, text)
	}
}

// read takes UTF-8 whose lines end in "\n". Memory doesn't grow with a line's length.
func (im *importer) read(r io.Reader) error {
	lines := bufio.NewReaderSize(r, bufferSize)
	for midLine := false; im.err == nil; {
		text, err := lines.ReadSlice('\n')
		ended, full := errors.Is(err, io.EOF), errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !ended && !full {
			return err
		}
		if !midLine {
			l := split(bytes.TrimRight(text[:min(len(text), longestLine)], "\n "))
			if !ended || !im.halfWritten(l.message) {
				im.take(&l)
			}
		}
		if midLine = full; ended {
			break
		}
	}
	return im.err
}

// halfWritten reports whether the last line, which has no end, is a message that lacks its last part.
func (im *importer) halfWritten(message []byte) bool {
	what := uelog.KindOf(message)
	e, whole := uelog.Parse(string(message))
	switch what {
	case event.ClientError:
		if whole = e.SavedMoves != nil; !whole {
			im.warn(record.Incomplete(im.sink, "the last line is half a correction, and was left out"))
		}
	case event.ServerError, event.ServerMove, event.ClientMove:
		whole = whole && (has(message[len(message)-1:], ")") || bytes.Contains(message, []byte("DualMove?")))
	}
	return what != "" && !whole
}

func (im *importer) take(l *line) {
	if l.stamp != nil {
		im.clock.read(l.stamp)
		if im.held.what != "" && l.frame != im.held.frame {
			im.release()
		}
	}
	if len(l.message) == 0 || im.held.what != "" && im.extend(l.message) {
		return
	}
	if what := uelog.KindOf(l.message); what != "" {
		im.movement(what, l)
	} else if !im.marked(l.message) && !im.configured(l) {
		im.played(l.message)
	}
}

// continuations are the further lines that a message needs. The rest is the game's own state, and stays out.
var continuations = map[event.LoggedKind][]string{
	event.Rollback:    {"Received:", "Local:", "Loc:", "MovementMode:"},
	event.PhysicsSnap: {"Current Pos - ", "Hard snap due to "},
}

// extend reports whether a line belongs to the held message.
func (im *importer) extend(message []byte) bool {
	belongs := slices.ContainsFunc(continuations[im.held.what], func(start string) bool { return has(message, start) })
	if belongs {
		im.held.add(message)
	}
	return belongs
}

func (h *held) add(message []byte) {
	if len(h.text) < longestMessage {
		h.text = append(append(h.text, '\n'), message...)
	}
}

// release sends the held message, if there is one.
func (im *importer) release() {
	h := im.held
	im.held = held{}
	switch r := (record.Record{Time: h.at, Kind: record.Text, Data: h.text}); h.what {
	case "":
	case event.ModeChange: // it doesn't show that there is a client
		im.broadcast(r)
	default:
		im.write(im.first(), r)
		im.shown(h.what)
	}
}

var localFrame = regexp.MustCompile(`LocalFrame: -?\d+`)

// sameFrame reports whether a message is of the held one's kind and frame.
func (im *importer) sameFrame(what event.LoggedKind, l *line) bool {
	switch h := &im.held; {
	case h.what != what:
		return false
	case l.frame != noFrame:
		return l.frame == h.frame && im.clock.now-h.at <= longestFrame
	}
	own := localFrame.Find(l.message)
	return own != nil && bytes.Equal(own, localFrame.Find(im.held.text))
}

func (im *importer) hold(what event.LoggedKind, l *line) {
	im.release()
	im.held = held{what, bytes.Clone(l.message), im.clock.now, l.frame}
}

func (im *importer) movement(what event.LoggedKind, l *line) {
	switch what {
	case event.EngineVersion:
		im.setVersion(l.message)
	case event.Rollback, event.PhysicsSnap:
		if what == event.Rollback && im.sameFrame(what, l) {
			im.held.add(l.message)
		} else {
			im.hold(what, l)
		}
	case event.ModeChange:
		if !im.onlyClient() || !im.followsActor(l.message) {
			return
		}
		// A rollback goes through the changes again within one frame, so only the last of a frame counts.
		if im.sameFrame(what, l) {
			im.held = held{}
		}
		im.hold(what, l)
	case event.ClientMove, event.ServerMove:
		if im.onlyClient() {
			im.release()
			im.write(im.first(), im.text(string(l.message)))
		}
	default:
		text := string(l.message)
		if l.warning {
			text = uelog.Warning + text
		}
		e, _ := uelog.Parse(text) // the decoder tells of one that can't be read
		im.release()
		im.write(im.clientOf(&e), im.text(text))
		im.shown(what)
	}
}

func (im *importer) text(message string) record.Record {
	return record.Record{Time: im.clock.now, Kind: record.Text, Data: []byte(message)}
}

func (im *importer) write(conn int, r record.Record) {
	if r.Conn = conn; im.err == nil {
		im.err = im.sink.Append(r)
	}
}
