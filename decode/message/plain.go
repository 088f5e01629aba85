package message

import "ticktap/replay/record"

// NewPlain returns the reader for games that send one value in each WebSocket message.
func NewPlain(codec Codec) Reader { return &plain{parsers: [2]Parser{{Codec: codec}, {Codec: codec}}} }

type plain struct {
	parsers [2]Parser
	message Message
}

func (p *plain) Read(r *record.Record, yield func(*Message)) error {
	root, err := p.parsers[r.Dir].Parse(r.Data, r.Kind == record.Text)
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
