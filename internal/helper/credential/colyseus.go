package credential

import "bytes"

// joinRoom is the code of the message with which a Colyseus server admits a client.
const joinRoom = 10

// ColyseusJoin masks the reconnection token of a JOIN_ROOM message with filler
// of the same length, in a copy. Other data is returned as it is.
func ColyseusJoin(data []byte) []byte {
	if len(data) < 2 || data[0] != joinRoom {
		return data
	}
	// A Protocol Buffers message can start with the same byte and a length, so
	// the serializer's name must follow.
	end := 2 + int(data[1])
	if end >= len(data) || !bytes.HasPrefix(data[end:], []byte("\x06schema")) && !bytes.HasPrefix(data[end:], []byte("\x04none")) {
		return data
	}
	masked := bytes.Clone(data)
	fill(masked[2:end])
	return masked
}
