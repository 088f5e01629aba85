package wsproxy

import (
	"time"

	"ticktap/decode/socketio"
	"ticktap/internal/helper/wsrecord"
	"ticktap/replay/record"
	"ticktap/tap"
)

// transcript makes the recorded copy of a connection, away from the sockets:
// it splits polling bodies into packets, and masks the secrets in messages.
type transcript struct {
	conn    int
	sink    record.Sink
	secrets wsrecord.Messages
}

func transcribe(recorder *tap.Recorder, opening record.Opening) *tap.Conn {
	return recorder.Open(opening, func(conn int, sink record.Sink) tap.Stream {
		return &transcript{conn: conn, sink: sink, secrets: wsrecord.Messages{Opening: opening}}
	})
}

// Message implements [tap.MessageStream].
func (t *transcript) Message(r record.Record) error {
	t.secrets.Mask(&r)
	return t.sink.Append(r)
}

// Write takes one whole polling body.
func (t *transcript) Write(at time.Duration, dir record.Dir, body []byte) error {
	r := record.Record{Time: at, Conn: t.conn, Dir: dir}
	plain, err := inflate(body, maxMessage)
	if err != nil {
		r.Kind, r.Data = record.Gap, record.Marshal(record.Loss{Bytes: int64(len(body)), Reason: "can't inflate a polling body: " + err.Error()})
		return t.sink.Append(r)
	}
	for packet, text := range socketio.Split(plain) {
		if r.Kind, r.Data = record.Binary, packet; text {
			r.Kind = record.Text
		}
		if err := t.Message(r); err != nil {
			return err
		}
	}
	return nil
}

func (*transcript) Lose(record.Dir)           {}
func (*transcript) Flush(time.Duration) error { return nil }
