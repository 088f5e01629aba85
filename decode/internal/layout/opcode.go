package layout

import "fmt"

// OpcodeName names a binary message by its first byte. One with no bytes has no name.
func OpcodeName(data []byte) string {
	if len(data) == 0 {
		return ""
	}
	return opcodeNames[data[0]]
}

var opcodeNames = func() (names [256]string) {
	for i := range names {
		names[i] = fmt.Sprintf("0x%02x", i)
	}
	return names
}()
