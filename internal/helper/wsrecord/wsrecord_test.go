package wsrecord

import (
	"bytes"
	"testing"

	"ticktap/replay/record"
)

func TestBothSidesOfVixensHandshakeAreMasked(t *testing.T) {
	var m Messages
	for _, r := range []record.Record{
		{Kind: record.Binary, Dir: record.ToServer, Data: []byte("\x00\x00\x01\x01hashhash\x06secret\x06secret")},
		{Kind: record.Binary, Dir: record.ToClient, Data: []byte("\x00\x00\x02\x01tick\x06secret\x06secret")},
	} {
		if m.Mask(&r); bytes.Contains(r.Data, []byte("secret")) {
			t.Errorf("%q is recorded", r.Data)
		}
	}
}
