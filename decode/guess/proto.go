package guess

import "ticktap/decode/message"

// SetProto gives the schema of protobuf messages that are nested in others. Call it before the first message.
func (g *Guesser) SetProto(schema *message.Proto) { g.copier.parser.SetProto(schema, false) }
