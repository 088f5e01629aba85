package framing

import (
	"bytes"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// tray collects what a sieve gives it, with caught packets in brackets.
type tray struct{ bytes.Buffer }

func (t *tray) Pass(data []byte) error {
	_, err := t.Write(data)
	return err
}

func (t *tray) Encrypt(r EncryptionRequest) error { return t.Pass(bracketed(r.Packet())) }

func (t *tray) Transfer(to Transfer, _ []byte) error { return t.Pass(bracketed(to.Packet())) }

func bracketed(packet []byte) []byte { return slices.Concat([]byte("["), packet, []byte("]")) }

func TestSieveCatchesHoweverTheBytesAreSplit(t *testing.T) {
	request, transfer := []byte("\x01\x02id\x03key\x05token\x01new"), []byte("\x0b\x04host\x07")
	rapid.Check(t, func(t *rapid.T) {
		filler := Frame(append([]byte{0x70}, make([]byte, rapid.IntRange(0, 3*maxHeld).Draw(t, "size"))...), false)
		success, junk := Frame([]byte{2}, false), append([]byte{0xff, 0xff, 0xff}, Frame(transfer, false)...)
		data := slices.Concat(filler, Frame(request, false), success, filler, Frame(transfer, false), filler, junk)
		want := slices.Concat(filler, bracketed(request), success, filler, bracketed(transfer), filler, junk)
		sieve, got := NewSieve(767), new(tray)
		for len(data) > 0 {
			n := rapid.IntRange(1, len(data)).Draw(t, "split")
			if err := sieve.Write(data[:n], got); err != nil {
				t.Fatal(err)
			}
			data = data[n:]
		}
		if !bytes.Equal(got.Bytes(), want) {
			t.Fatalf("got %q", bytes.ReplaceAll(got.Bytes(), filler, []byte("...")))
		}
	})
}

func TestSieveHoldsNothingOnceNothingCanBeCaught(t *testing.T) {
	for number, data := range map[int]string{5: "\x09\x01", 765: "\x01\x02\x09\x0b", 9000: "\x01\x02\x09\x0b"} {
		var got tray
		if err := NewSieve(number).Write([]byte(data), &got); err != nil || got.String() != data {
			t.Errorf("protocol %d: %q, %v", number, got.String(), err)
		}
	}
}
