package har

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"math"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"ticktap/decode/socketio"
	"ticktap/internal/helper/credential"
	"ticktap/internal/helper/textfile"
	"ticktap/internal/helper/wsrecord"
	"ticktap/replay/record"
)

const (
	// millisFrom tells the units of a stamp apart: as seconds it is the year 5138, as milliseconds 1973.
	millisFrom = 1e11
	// maxStamp, in microseconds, is the year 2255. It keeps the difference of two within a Duration.
	maxStamp = 9e15
	// overhead is about what a held message takes beside its data.
	overhead = 128
)

// Times in this file are microseconds since 1970, and 0 when unknown.
type importer struct {
	beside   fs.FS
	creator  string
	zero     int64
	messages []message
	held     int
	// sessions holds Socket.IO's connections by Engine.IO's id.
	sessions map[string]*connection

	sockets, socketMessages, stripped, untimed, unreadable int
	// detached names an attached file that couldn't be read.
	detached string
}

type connection struct {
	opening        record.Opening
	socketIO       bool
	vixen          credential.Vixen
	opened         int64
	number, remain int
}

type message struct {
	at   int64
	conn *connection
	kind record.Kind
	dir  record.Dir
	data []byte
}

func earliest(a, b int64) int64 { return min(cmp.Or(a, b), cmp.Or(b, a)) }

func (im *importer) fromFrame(f frame) (m message, ok bool) {
	way, micros := strings.ToLower(f.Type), f.Time*1e6
	if f.Time > millisFrom {
		micros = f.Time * 1e3
	}
	if way == "error" || f.Opcode >= 8 { // the browser's own notes, and control frames
		return m, false
	}
	if f.Data == nil || way != "send" && way != "receive" {
		im.unreadable++
		return m, false
	}
	if way == "send" {
		m.dir = record.ToServer
	}
	if f.Opcode != 2 {
		m.kind, m.data = record.Text, []byte(*f.Data)
	} else if data, err := base64.StdEncoding.DecodeString(*f.Data); err == nil {
		m.kind, m.data = record.Binary, data
	}
	return m, im.admit(&m, micros)
}

// admit stamps a message, or counts why it is left out.
func (im *importer) admit(m *message, micros float64) bool {
	switch {
	case micros < 1 || micros > maxStamp:
		im.untimed++
	case m.kind == 0 || len(m.data) > record.MaxData || im.held > 2*maxHeld:
		im.unreadable++
	default:
		m.at = int64(math.Round(micros))
		im.held += len(m.data) + overhead
		return true
	}
	return false
}

// parseDate reads ISO 8601, also with a space for the T or an offset without a colon.
func parseDate(text string) int64 {
	text = strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700"} {
		if t, err := time.Parse(layout, text); err == nil && t.Unix() > 0 && t.Unix() < maxStamp/1e6 {
			return t.UnixMicro()
		}
	}
	return 0
}

func (im *importer) add(e *entry) {
	started := parseDate(e.started)
	im.zero = earliest(im.zero, started)
	u, err := url.Parse(e.request.URL)
	if err != nil {
		u = &url.URL{}
	}
	query := u.Query()
	session, polling := query.Get("sid"), query.Has("EIO") && query.Get("transport") == "polling"
	switch {
	case polling:
		im.readPoll(e, started)
		if session == "" && len(e.messages) > 0 {
			session = sessionOf(e.messages[0].data)
		}
	case len(e.messages) > 0, u.Scheme == "ws", u.Scheme == "wss", strings.EqualFold(e.resourceType, "websocket"),
		e.response.Status == http.StatusSwitchingProtocols:
		im.readSocket(e)
	}
	if len(e.messages) == 0 {
		return
	}
	c := &connection{socketIO: query.Has("EIO")}
	if c.socketIO && session != "" {
		c = cmp.Or(im.sessions[session], c)
		im.sessions[session] = c
	}
	if !polling || c.opening.Game == "" {
		c.opening = opening(e, u.Host, polling)
	}
	c.opened = earliest(c.opened, started)
	c.remain += len(e.messages)
	for _, m := range e.messages {
		m.conn, c.opened = c, earliest(c.opened, m.at)
		im.messages = append(im.messages, m)
	}
	im.zero = earliest(im.zero, c.opened)
}

// sessionOf returns the id in Engine.IO's first packet.
func sessionOf(packet []byte) string {
	var open struct{ SID string }
	if json.Unmarshal(bytes.TrimPrefix(packet, []byte("0")), &open) != nil {
		return ""
	}
	return open.SID
}

func opening(e *entry, host string, polling bool) record.Opening {
	o := record.Opening{Game: record.WebSocket, Source: record.HAR, Server: host, URL: e.request.URL}
	if rest, ok := strings.CutPrefix(o.URL, "http"); ok && !polling {
		o.URL = "ws" + rest
	}
	// HTTP/2's pseudo-headers repeat the URL.
	o.Headers = slices.DeleteFunc(e.request.Headers, func(h record.Header) bool { return strings.HasPrefix(h.Name, ":") })
	for _, h := range e.response.Headers {
		if strings.EqualFold(h.Name, "Sec-WebSocket-Protocol") {
			o.Subprotocol = h.Value
		}
	}
	return wsrecord.Masked(o)
}

func (im *importer) readSocket(e *entry) {
	im.sockets++
	if name := e.response.Content.File; name != "" && !e.listed {
		im.attached(name, func(r io.Reader) (err error) {
			for s := newStream(textfile.NewReader(r)); err == nil && s.More(); {
				err = im.readFrame(s, e)
			}
			return err
		})
	} else if !e.listed {
		im.stripped++
	}
	im.socketMessages += len(e.messages)
}

// readPoll stamps what the client posts as it leaves, and a reply once it is whole.
func (im *importer) readPoll(e *entry, started int64) {
	b, dir, micros := e.response.Content, record.ToClient, float64(started)
	switch {
	case strings.EqualFold(e.request.Method, http.MethodPost):
		b, dir = e.request.PostData, record.ToServer
	case strings.EqualFold(e.request.Method, http.MethodOptions), e.response.Status >= http.StatusMultipleChoices:
		return
	case started > 0:
		micros += max(e.millis, 0) * 1e3
	}
	data := []byte(b.Text)
	var err error
	if b.File != "" && b.Text == "" {
		im.attached(b.File, func(r io.Reader) (err error) {
			data, err = io.ReadAll(io.LimitReader(r, record.MaxData))
			return err
		})
	} else if strings.EqualFold(b.Encoding, "base64") {
		if data, err = base64.StdEncoding.DecodeString(b.Text); err != nil {
			im.unreadable++
			return
		}
	}
	for packet, text := range socketio.Split(data) {
		m := message{kind: record.Binary, dir: dir, data: packet}
		if text {
			m.kind = record.Text
		}
		if im.admit(&m, micros) {
			e.messages = append(e.messages, m)
		}
	}
}

// attached reads a file from the HAR's own folder, and from no other.
func (im *importer) attached(name string, read func(io.Reader) error) {
	if !strings.ContainsAny(name, `/\`) && !strings.HasPrefix(name, ".") {
		if f, err := im.beside.Open(name); err == nil && errors.Join(read(f), f.Close()) == nil {
			return
		}
	}
	im.detached = name
}

// write merges the connections in order of time. Each closes with its last message.
func (im *importer) write(sink record.Sink) error {
	all := make([]message, 0, len(im.messages)+1)
	seen := map[*connection]bool{}
	for _, m := range im.messages {
		if c := m.conn; !seen[c] {
			seen[c] = true
			all = append(all, message{at: c.opened, conn: c, kind: record.Open, data: record.Marshal(c.opening)})
		}
	}
	all = append(all, im.messages...)
	slices.SortStableFunc(all, func(a, b message) int { return cmp.Compare(a.at, b.at) })
	opened := 0
	for _, m := range all {
		c := m.conn
		if m.kind == record.Open {
			opened++
			c.number = opened
		} else {
			c.remain--
			m.data = m.masked()
		}
		r := record.Record{Time: time.Duration(m.at-im.zero) * time.Microsecond, Conn: c.number, Kind: m.kind, Dir: m.dir, Data: m.data}
		err := sink.Append(r)
		if err == nil && c.remain == 0 {
			err = sink.Append(record.Record{Time: r.Time, Conn: c.number, Kind: record.Close})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (m message) masked() []byte {
	if m.kind == record.Binary {
		m.data = m.conn.vixen.Mask(m.data, m.dir == record.ToServer)
	}
	switch {
	case m.dir == record.ToServer:
		return socketio.Mask(m.data, m.kind == record.Text)
	case m.kind == record.Binary && !m.conn.socketIO:
		return credential.ColyseusJoin(m.data)
	}
	return m.data
}
