package message

import (
	"bytes"
	"cmp"
	"strings"

	"ticktap/decode/internal/protobuf"
	"ticktap/decode/msgpack"
	"ticktap/decode/value"
)

// Parser turns bytes into trees, for one direction of one connection. Its zero value detects the codec.
type Parser struct {
	Codec    Codec
	doc      value.Doc
	msgpack  msgpack.Decoder
	protobuf protobuf.Decoder
	// usesProtobuf is true if the last bytes that parsed were protobuf.
	usesProtobuf bool
}

// Parse returns a tree that is valid until the next call. text says that the bytes were sent as text.
// Without a codec, text is JSON; so are bytes that look like it and parse, and the rest is MessagePack or protobuf.
func (p *Parser) Parse(data []byte, text bool) (value.Value, error) {
	switch {
	case p.Codec == JSON, text && p.Codec != MessagePack:
		return p.doc.ParseJSON(data)
	case p.Codec == MessagePack:
		return p.msgpack.Parse(&p.doc, data)
	case p.Codec == Protobuf:
		return p.protobuf.Parse(&p.doc, data)
	case !looksLikeJSON(data):
		return p.binary(data)
	}
	root, err := p.doc.ParseJSON(data)
	if err != nil {
		// A brace or a bracket is also the id of a record, or the length of a field.
		if packed, packedErr := p.binary(data); packedErr == nil {
			return packed, nil
		}
	}
	return root, err
}

// binary tries the sender's usual codec first, and gives that one's error.
func (p *Parser) binary(data []byte) (value.Value, error) {
	var usualErr error
	for _, isProtobuf := range [...]bool{p.usesProtobuf, !p.usesProtobuf} {
		parse := p.msgpack.Parse
		if isProtobuf {
			parse = p.protobuf.Parse
		}
		root, err := parse(&p.doc, data)
		if err == nil {
			p.usesProtobuf = isProtobuf
			return root, nil
		}
		usualErr = cmp.Or(usualErr, err)
	}
	return value.Value{}, usualErr
}

func looksLikeJSON(data []byte) bool {
	data = bytes.TrimLeft(data, " \t\r\n")
	return len(data) > 1 && strings.IndexByte(`{["`, data[0]) >= 0
}

// Clone returns a parser that goes on from here independently.
func (p *Parser) Clone() Parser {
	return Parser{Codec: p.Codec, msgpack: p.msgpack.Clone(), protobuf: p.protobuf.Clone(), usesProtobuf: p.usesProtobuf}
}
