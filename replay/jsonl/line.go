package jsonl

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	example    = `each line is one JSON object, such as {"t":12.5,"dir":"s2c","data":{"tick":1,"entities":[]}}`
	dirAdvice  = `write "dir":"s2c" for a message from the server, or "dir":"c2s" for one from the client`
	timeAdvice = `"t" is the milliseconds since the start of the recording, such as "t":12.5`
	keysAdvice = `a line has "t", may have "conn", and has one of: "dir" with "data", "text" or "base64"; "url"; "seen"; "ping"; "mark"; "close"; "gap"; "setting"`
	maxConn    = math.MaxInt32 // so that it fits an int anywhere
)

// line holds the raw values of one line's keys. Those that it lacks are nil.
type line struct {
	t, dir, conn, subprotocol, external, ago, resumed jsontext.Value
	// what is the key that says what happened, and content is its value.
	what    string
	content jsontext.Value
}

// lenient lets a message have repeated keys and half surrogates, as it may on the wire.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// splitLine reads the keys of text, which the result points into.
func splitLine(dec *jsontext.Decoder, text []byte) (l line, err error) {
	if !bytes.HasPrefix(text, []byte("{")) {
		return l, hint.With(fmt.Errorf("it starts with %.12q, not with {", text), example)
	}
	dec.Reset(bytes.NewBuffer(text), lenient)
	if _, err := dec.ReadToken(); err != nil {
		return l, syntaxError(err)
	}
	for dec.PeekKind() != '}' {
		token, err := dec.ReadToken()
		if err != nil {
			return l, syntaxError(err)
		}
		key := token.String()
		raw, err := dec.ReadValue()
		if err != nil {
			return l, syntaxError(err)
		}
		end := int(dec.InputOffset())
		if err := l.set(key, text[end-len(raw):end]); err != nil {
			return l, err
		}
	}
	if _, err := dec.ReadToken(); err != nil {
		return l, syntaxError(err)
	}
	if rest := text[dec.InputOffset():]; len(rest) > 0 {
		return l, hint.With(fmt.Errorf("%.12q follows the closing brace", rest), example)
	}
	return l, nil
}

// errUnfinished is a line that may have been cut off.
var errUnfinished = errors.New("it ends before its closing brace")

func syntaxError(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return hint.With(errUnfinished, example)
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		err = fmt.Errorf("bad JSON at byte %d: %w", syntax.ByteOffset+1, syntax.Err)
	}
	return hint.With(err, example+`; a message that isn't JSON goes in "text"`)
}

func (l *line) set(key string, v jsontext.Value) error {
	var slot *jsontext.Value
	switch name := strings.ToLower(key); name {
	case "t":
		slot = &l.t
	case "dir":
		slot = &l.dir
	case "conn":
		slot = &l.conn
	case "subprotocol":
		slot = &l.subprotocol
	case "external":
		slot = &l.external
	case "ago":
		slot = &l.ago
	case "resumed":
		slot = &l.resumed
	case "data", "text", "base64", "derived", "seen", "url", "ping", "mark", "close", "gap", "setting":
		if l.what != "" && l.what != name {
			return hint.With(fmt.Errorf("it has both %q and %q", l.what, name), keysAdvice)
		}
		l.what, slot = name, &l.content
	default:
		return hint.With(fmt.Errorf("unknown key %.40q", key), keysAdvice)
	}
	if *slot != nil {
		return hint.With(fmt.Errorf("it has %q twice", key), "give each message a line of its own")
	}
	*slot = v
	return nil
}

// record returns what the line stands for.
func (l *line) record() (r record.Record, err error) {
	if l.t == nil {
		return r, hint.With(errors.New(`"t" is missing`), timeAdvice)
	}
	if r.Time, err = millis("t", l.t); err != nil {
		return r, hint.With(err, timeAdvice)
	}
	if r.Kind, r.Data, err = l.payload(); err != nil {
		return r, hint.With(err, adviceFor(l.what))
	}
	if l.subprotocol != nil && r.Kind != record.Open {
		return r, hint.With(errors.New(`"subprotocol" has no "url" beside it`), adviceFor("url"))
	}
	if l.external != nil && (r.Kind != record.Open || l.external.Kind() != 't') {
		return r, hint.With(errors.New(`"external" can only be true, beside "url"`), adviceFor("derived"))
	}
	switch {
	case r.Kind == record.Seen:
		r.Dir = record.ToServer
	case l.ago != nil || l.resumed != nil:
		return r, hint.With(errors.New(`"resumed" or "ago" has no "seen" beside it`), adviceFor("seen"))
	case l.dir != nil || r.IsMessage() || r.Kind == record.Derived:
		if r.Dir, err = direction(l.dir); err != nil {
			return r, hint.With(err, dirAdvice)
		}
	}
	r.Conn = 1
	if l.conn != nil {
		n, err := strconv.ParseFloat(string(l.conn), 64)
		forAll := n == 0 && slices.Contains([]record.Kind{record.Mark, record.Gap, record.Setting}, r.Kind)
		outOfRange := n > maxConn || n < 1 && !forAll
		if err != nil || n != math.Trunc(n) || outOfRange {
			return r, hint.With(wrong("conn", "a whole number from 1", l.conn), `number the connections, or leave "conn" out if there is only one`)
		}
		r.Conn = int(n)
	}
	return r, nil
}

func (l *line) payload() (record.Kind, []byte, error) {
	switch l.what {
	case "":
		return 0, nil, errors.New(`it has no "data", "text" or "base64"`)
	case "data":
		return record.Text, l.content, nil
	case "text":
		text, err := unquote(l.what, l.content)
		return record.Text, []byte(text), err
	case "derived":
		if l.content.Kind() != '"' {
			return record.Derived, l.content, nil
		}
		text, err := unquote(l.what, l.content)
		return record.Derived, []byte(text), err
	case "seen":
		data, err := l.frame()
		return record.Seen, data, err
	case "base64":
		data, err := unbase64(l.content)
		return record.Binary, data, err
	case "url":
		o, err := l.opening()
		return record.Open, record.Marshal(o), err
	case "ping":
		ping, err := millis(l.what, l.content)
		return record.RoundTrip, record.Marshal(record.Ping{Micros: ping.Microseconds()}), err
	case "gap":
		data, err := object[record.Loss](l)
		return record.Gap, data, err
	case "setting":
		data, err := object[record.KeyValue](l)
		return record.Setting, data, err
	}
	kind := record.Mark
	if l.what == "close" {
		kind = record.Close
	}
	if l.content.Kind() == 'n' || kind == record.Close && l.content.Kind() == 't' {
		return kind, nil, nil
	}
	text, err := unquote(l.what, l.content)
	return kind, []byte(text), err
}

func adviceFor(key string) string {
	switch key {
	case "text":
		return `"text" takes a string; a JSON message goes in "data"`
	case "base64":
		return `write a binary message as "base64":"AQID"`
	case "derived":
		return `a connection opened with "external":true is read through its "derived" lines, which hold the native stream`
	case "seen":
		return `write a frame of the real client as {"t":12.5,"seen":[{"id":"a","pos":[1,2]}]}`
	case "url":
		return `open a connection with {"t":0,"url":"ws://localhost:3000"}`
	case "ping":
		return `give the round trip in milliseconds, as in "ping":80`
	case "mark":
		return `start a segment with "mark":"vault" and end it with "mark":null`
	case "close":
		return `give the reason, as in "close":"kicked", or write "close":true`
	case "gap":
		return `write "gap":{"reason":"the log was rotated"}`
	case "setting":
		return `write "setting":{"key":"lag","value":"150ms"}`
	}
	return keysAdvice
}

func (l *line) opening() (o record.Opening, err error) {
	o = unnamed()
	if o.URL, err = unquote("url", l.content); err == nil && l.subprotocol != nil {
		o.Subprotocol, err = unquote("subprotocol", l.subprotocol)
	}
	o.URL, o.External = credential.URL(o.URL), l.external != nil
	return o, err
}

// unnamed describes a connection that has no "url" line.
func unnamed() record.Opening {
	return record.Opening{Game: record.WebSocket, Source: record.JSONLines}
}

func wrong(key, want string, got jsontext.Value) error {
	return fmt.Errorf("%q must be %s, not %.40s", key, want, []byte(got))
}

func millis(key string, v jsontext.Value) (time.Duration, error) {
	ms, err := strconv.ParseFloat(string(v), 64)
	switch {
	case err != nil || ms < 0:
		return 0, wrong(key, "a number from 0", v)
	case ms > float64(ttap.MaxTime.Milliseconds()):
		return 0, wrong(key, "under a year", v)
	}
	return time.Duration(math.Round(ms*1000)) * time.Microsecond, nil
}

func unquote(key string, v jsontext.Value) (s string, err error) {
	if v.Kind() != '"' || json.Unmarshal(v, &s, lenient) != nil {
		return "", wrong(key, "a string", v)
	}
	return s, nil
}

// unbase64 takes either alphabet, with or without padding.
func unbase64(v jsontext.Value) ([]byte, error) {
	text, err := unquote("base64", v)
	if err != nil {
		return nil, err
	}
	alphabet := base64.RawStdEncoding
	if strings.ContainsAny(text, "-_") {
		alphabet = base64.RawURLEncoding
	}
	return alphabet.DecodeString(strings.TrimRight(text, "=\r\n"))
}

func object[P record.Payload](l *line) ([]byte, error) {
	var p P
	if l.content.Kind() != '{' || json.Unmarshal(l.content, &p, json.MatchCaseInsensitiveNames(true), json.RejectUnknownMembers(true)) != nil {
		return nil, fmt.Errorf("%q has the wrong shape: %.40s", l.what, []byte(l.content))
	}
	return record.Marshal(p), nil
}

func direction(v jsontext.Value) (record.Dir, error) {
	if v == nil {
		return 0, errors.New(`"dir" is missing`)
	}
	name, err := unquote("dir", v)
	for _, dir := range [...]record.Dir{record.ToClient, record.ToServer} {
		if err == nil && strings.EqualFold(strings.TrimSpace(name), dir.String()) {
			return dir, nil
		}
	}
	return 0, wrong("dir", `"s2c" or "c2s"`, v)
}
