package message

import (
	"bytes"

	"ticktap/replay/record"
)

// NewPlain returns the reader for games that send one value in each WebSocket message.
func NewPlain(codec Codec) Reader { return &plain{parsers: [2]Parser{{Codec: codec}, {Codec: codec}}} }

type plain struct {
	parsers [2]Parser
	message Message
}

// terminator ends each JSON text of SignalR's, of which a message may hold several.
var terminator = []byte{0x1e}

func (p *plain) Read(r *record.Record, yield func(*Message)) error {
	texts, terminated := bytes.CutSuffix(r.Data, terminator)
	if !terminated || r.Kind != record.Text {
		return p.read(r, r.Data, yield)
	}
	for text := range bytes.SplitSeq(texts, terminator) {
		if err := p.read(r, text, yield); err != nil {
			return err
		}
	}
	return nil
}

func (p *plain) read(r *record.Record, data []byte, yield func(*Message)) error {
	root, err := p.parsers[r.Dir].Parse(data, r.Kind == record.Text)
	if err != nil {
		return err
	}
	p.message = Message{FromClient: r.Dir == record.ToServer, Root: root}
	yield(&p.message)
	return nil
}

func (p *plain) Clone() Reader {
	return &plain{parsers: [2]Parser{p.parsers[0].Clone(), p.parsers[1].Clone()}}
}
