package message

import (
	"bytes"
	"strings"

	"ticktap/decode/msgpack"
	"ticktap/decode/value"
)

// Parser turns bytes into trees, for one direction of one connection. Its zero value detects the codec.
type Parser struct {
	Codec   Codec
	doc     value.Doc
	msgpack msgpack.Decoder
}

// Parse returns a tree that is valid until the next call. text says that the bytes were sent as text.
// Without a codec, text is JSON; so are bytes that look like it and parse, and the rest is MessagePack.
func (p *Parser) Parse(data []byte, text bool) (value.Value, error) {
	switch {
	case p.Codec == JSON, p.Codec == "" && text:
		return p.doc.ParseJSON(data)
	case p.Codec == MessagePack, !looksLikeJSON(data):
		return p.msgpack.Parse(&p.doc, data)
	}
	root, err := p.doc.ParseJSON(data)
	if err != nil {
		// A brace or a bracket is also the id of a record.
		if packed, packedErr := p.msgpack.Parse(&p.doc, data); packedErr == nil {
			return packed, nil
		}
	}
	return root, err
}

func looksLikeJSON(data []byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	return len(data) > 1 && strings.IndexByte(`{["`, data[0]) >= 0
}

// Clone returns a parser that goes on from here independently.
func (p *Parser) Clone() Parser { return Parser{Codec: p.Codec, msgpack: p.msgpack.Clone()} }
