package message

import (
	"google.golang.org/protobuf/types/descriptorpb"

	"ticktap/decode/internal/protobuf"
	"ticktap/replay/record"
)

// Proto gives names and types to protobuf messages. It never changes.
type Proto = protobuf.Schema

// NewProto returns the schema of some compiled files. names are the types that the game sends, or none to try all.
func NewProto(files *descriptorpb.FileDescriptorSet, names []string) (*Proto, error) {
	source, err := protobuf.Store(files, names)
	if err != nil {
		return nil, err
	}
	return ParseProto(source)
}

// ParseProto reads the Source of a [Proto].
func ParseProto(source string) (*Proto, error) { return protobuf.ParseSchema(source) }

// SetProto makes the parser read protobuf with a schema, which may be nil. Call it before the first message.
func (p *Parser) SetProto(schema *Proto, fromClient bool) {
	p.protobuf, p.usesProtobuf = protobuf.NewDecoder(schema, fromClient), schema != nil
}

// SetProto is [Parser.SetProto] for a reader whose own messages can be protobuf. It leaves others alone.
func SetProto(r Reader, schema *Proto) {
	if p, ok := r.(*plain); ok {
		p.parsers[record.ToClient].SetProto(schema, false)
		p.parsers[record.ToServer].SetProto(schema, true)
	}
}
