package framing

import (
	"bytes"
	"reflect"
	"slices"
	"testing"
)

// passOn puts back together what a sieve lets through.
type passOn struct {
	wire      []byte
	encrypted bool
}

func (p *passOn) Pass(data []byte) error {
	p.wire = append(p.wire, data...)
	return nil
}

func (p *passOn) Encrypt(EncryptionRequest) error {
	p.encrypted = true
	return nil
}

func (p *passOn) Transfer(_ Transfer, frame []byte) error { return p.Pass(frame) }

func FuzzSieveLosesNothing(f *testing.F) {
	f.Add(pack(-1, 1, []byte("\x00\x03key\x04four\x01")), uint16(knownVersion), uint8(0))
	f.Add(slices.Concat(pack(-1, 3, []byte{0}), pack(0, 2, str("Alex")), pack(0, 0x0b, append(str("a.test"), 1))), uint16(knownVersion), uint8(2))
	f.Add(slices.Concat(pack(-1, 4, make([]byte, 5000)), pack(-1, 0, str("{}"))), uint16(47), uint8(200))
	f.Fuzz(func(t *testing.T, wire []byte, number uint16, split uint8) {
		var out passOn
		s := NewSieve(int(number))
		for part := range slices.Chunk(wire, int(split)+1) {
			if err := s.Write(part, &out); err != nil || len(s.Held()) > maxHeld {
				t.Fatalf("holds %d bytes: %v", len(s.Held()), err)
			}
		}
		if got := slices.Concat(out.wire, s.Held()); !out.encrypted && !bytes.Equal(got, wire) {
			t.Errorf("passed %x", got)
		}
	})
}

func FuzzLoginPackets(f *testing.F) {
	f.Add([]byte("\x01\x02ab\x04four"), uint16(767))
	f.Add([]byte("\x01\x02ab\x00saltsalt\x03sig"), uint16(760))
	f.Add([]byte("\x00\x03key\x04four\x01"), uint16(47))
	f.Add(pack(-1, 0, str("Alex")), uint16(5))
	f.Fuzz(func(t *testing.T, data []byte, number uint16) {
		if name, ok := PlayerName(data); ok && !bytes.Contains(data, []byte(name)) {
			t.Errorf("made up the name %q", name)
		}
		if frame, _, rest, err := CutFrame(data, number%2 == 0); err == nil && !bytes.Equal(slices.Concat(frame, rest), data) {
			t.Errorf("cut into %x and %x", frame, rest)
		}
		if r, ok := ParseEncryptionResponse(int(number), data); ok {
			if again, ok := ParseEncryptionResponse(int(number), r.Packet()); !ok || !reflect.DeepEqual(again, r) {
				t.Errorf("%+v came back as %+v", r, again)
			}
		}
		if r, ok := parseEncryptionRequest(data); ok {
			if len(r.tail) > 0 {
				r.tail[0] = min(r.tail[0], 1) // any true is written as 1
			}
			if again, ok := parseEncryptionRequest(r.Packet()[1:]); !ok || !reflect.DeepEqual(again, r) {
				t.Errorf("%+v came back as %+v", r, again)
			}
		}
	})
}
