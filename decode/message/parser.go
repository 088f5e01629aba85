package message

import (
	"ticktap/decode/value"
)

// Parser turns bytes into trees, for one direction of one connection. Its zero value detects the codec.
type Parser struct {
	Codec Codec
	doc   value.Doc
}

// Parse returns a tree that is valid until the next call. text says that the bytes were sent as text.
func (p *Parser) Parse(data []byte, text bool) (value.Value, error) {
	return p.doc.ParseJSON(data)
}

// Clone returns a parser that goes on from here independently.
func (p *Parser) Clone() Parser { return Parser{Codec: p.Codec} }
