package message

import "testing"

func TestCodecs(t *testing.T) {
	const asJSON, packed = `{"x":1}`, "\x81\xa1x\x01"
	for _, c := range []struct {
		codec    Codec
		data     string
		text, ok bool
	}{
		{"", asJSON, true, true}, {"", asJSON, false, true}, {"", packed, false, true}, {"", packed, true, false},
		{JSON, packed, false, false}, {MessagePack, asJSON, false, false}, {MessagePack, packed, false, true},
	} {
		p := Parser{Codec: c.codec}
		if v, err := p.Parse([]byte(c.data), c.text); (err == nil) != c.ok || c.ok && v.Get("x").Float() != 1 {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
