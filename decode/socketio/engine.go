// Package socketio reads Socket.IO 2 to 4.
//
// A session is recorded as one connection whose records are single Engine.IO
// packets, whether they came by polling or over a WebSocket.
package socketio

import (
	"bytes"
	"encoding/base64"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"ticktap/replay/record"
)

// Engine.IO's packet types are the digits from engineOpen to engineNoop.
const (
	engineOpen    = '0'
	engineMessage = '4'
	engineNoop    = '6'
	// legacyBinary starts each binary message in Engine.IO 3.
	legacyBinary = 4
)

// Recognise tells a session by its URL or its first message, which may be nil.
func Recognise(o record.Opening, first *record.Record) bool {
	if strings.Contains(o.URL, "?EIO=") || strings.Contains(o.URL, "&EIO=") {
		return true
	}
	if first == nil || first.Kind != record.Text {
		return false
	}
	starts := func(s string) bool { return bytes.HasPrefix(first.Data, []byte(s)) }
	opens := starts(`0{`) && bytes.Contains(first.Data, []byte(`"sid"`))
	alreadyOpen := starts("2probe") || starts(`42["`) || starts(`40{"`)
	return opens || alreadyOpen
}

// Split yields the packets of a polling body, and whether each is text.
// Text packets are slices of body.
func Split(body []byte) iter.Seq2[[]byte, bool] {
	return func(yield func([]byte, bool) bool) {
		if isBinaryBody(body) {
			for rest := body; len(rest) > 0; {
				text := rest[0] == markText
				var packet []byte
				if packet, rest, _ = cutMarked(rest); len(packet) > 0 && !yield(packet, text) {
					return
				}
			}
			return
		}
		for rest := body; len(rest) > 0; {
			packet, after, ok := cutCounted(rest)
			if !ok {
				packet, after, _ = bytes.Cut(rest, []byte{0x1e})
			}
			if rest = after; len(packet) > 0 && !yield(unarmour(packet, ok)) {
				return
			}
		}
	}
}

// In Engine.IO 3's binary body, a packet has one of the first two marks, its
// length in bytes with a byte for each decimal digit, and the third mark.
const (
	markText   = 0
	markBinary = 1
	markEnd    = 0xff
)

// isBinaryBody reports whether the whole of body is packets in that form.
func isBinaryBody(body []byte) (ok bool) {
	for ok = len(body) > 0; ok && len(body) > 0; {
		_, body, ok = cutMarked(body)
	}
	return ok
}

func cutMarked(body []byte) (packet, rest []byte, ok bool) {
	if body[0] != markText && body[0] != markBinary {
		return nil, nil, false
	}
	n, at := 0, 1
	for ; at < len(body) && body[at] <= 9 && n <= len(body); at++ {
		n = n*10 + int(body[at])
	}
	rest, ended := bytes.CutPrefix(body[at:], []byte{markEnd})
	if !ended || at == 1 || n > len(rest) {
		return nil, nil, false
	}
	return rest[:n], rest[n:], true
}

// cutCounted cuts Engine.IO 3's "length:packet", whose length is in UTF-16 units.
func cutCounted(body []byte) (packet, rest []byte, ok bool) {
	n, rest, ok := cutNumber(body)
	if rest, found := bytes.CutPrefix(rest, []byte(":")); ok && found {
		end := 0
		for n > 0 && end < len(rest) {
			r, size := utf8.DecodeRune(rest[end:])
			n, end = n-utf16.RuneLen(r), end+size
		}
		return rest[:end], rest[end:], true
	}
	return nil, nil, false
}

// cutNumber cuts the digits from the start of b. ok is false if they aren't a number.
func cutNumber(b []byte) (n int, rest []byte, ok bool) {
	end := 0
	for end < len(b) && b[end]-'0' <= 9 {
		end++
	}
	if end == 0 {
		return 0, b, false
	}
	n, err := strconv.Atoi(string(b[:end]))
	return n, b[end:], err == nil
}

// unarmour turns base64 into the bytes that a WebSocket would have carried.
func unarmour(packet []byte, legacy bool) (data []byte, text bool) {
	prefix := "b"
	if legacy {
		prefix, data = "b4", []byte{legacyBinary}
	}
	if armoured, ok := bytes.CutPrefix(packet, []byte(prefix)); ok {
		if data, err := base64.StdEncoding.AppendDecode(data, armoured); err == nil {
			return data, false
		}
	}
	return packet, true
}
