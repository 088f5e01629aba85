package framing

import (
	"bytes"
	"compress/zlib"
	"errors"
	"flag"
	"reflect"
	"slices"
	"testing"

	mcpacket "github.com/Tnze/go-mc/net/packet"
	"pgregory.net/rapid"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

const (
	s2c, c2s       = record.ToClient, record.ToServer
	knownVersion   = 774
	unknownVersion = 9999
)

func TestMain(m *testing.M) {
	// A fixed default, which -rapid.seed overrides.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

// scene is a stream and what it has recorded.
type scene struct {
	*Stream
	records []record.Record
}

func newScene() *scene {
	s := new(scene)
	s.Stream = NewStream(1, s)
	return s
}

func (s *scene) Append(r record.Record) error {
	r.Data = bytes.Clone(r.Data)
	s.records = append(s.records, r)
	return nil
}

func (s *scene) write(dir record.Dir, data ...[]byte) {
	if err := s.Write(0, dir, slices.Concat(data...)); err != nil {
		panic(err) // the sink never fails
	}
}

// send writes a packet as go-mc frames it, and returns what was recorded.
func (s *scene) send(dir record.Dir, id int32, body ...[]byte) []byte {
	threshold := -1
	if s.tracker.Compressed(dir) {
		threshold = 64
	}
	s.write(dir, pack(threshold, id, slices.Concat(body...)))
	return s.records[len(s.records)-1].Data
}

func (s *scene) kinds() (kinds []record.Kind) {
	for _, r := range s.records {
		kinds = append(kinds, r.Kind)
	}
	return kinds
}

func pack(threshold int, id int32, body []byte) []byte {
	var frame bytes.Buffer
	if err := (&mcpacket.Packet{ID: id, Data: body}).Pack(&frame, threshold); err != nil {
		panic(err)
	}
	return frame.Bytes()
}

func str(text string) []byte { return appendBytes(nil, []byte(text)) }

func packetID(phase protocol.Phase, dir record.Dir, name string) int32 {
	version, _ := protocol.Lookup(knownVersion)
	id, ok := version.PacketID(phase, dir, name)
	if !ok {
		panic("no packet " + name)
	}
	return id
}

func loggingIn(number int) *scene {
	s := newScene()
	s.write(c2s, Handshake{Protocol: number, Host: "localhost", Port: 25565, Intent: 2}.Append(nil))
	s.records = nil
	return s
}

func (s *scene) finishConfiguration() {
	for _, dir := range []record.Dir{s2c, c2s} {
		s.send(dir, packetID(protocol.Configuration, dir, "finish_configuration"))
	}
}

// playing returns a connection in the play phase, with compression on.
func playing(number int) *scene {
	s := loggingIn(number)
	s.send(s2c, 3, []byte{64})
	s.send(s2c, 2, make([]byte, 16), str("Alex"), []byte{0})
	s.send(c2s, 3)
	s.finishConfiguration()
	s.records = nil
	return s
}

func deflated(claimed int, packet []byte) []byte {
	body := bytes.NewBuffer(appendVarInt(nil, claimed))
	w := zlib.NewWriter(body)
	_, _ = w.Write(packet)
	w.Close()
	return appendBytes(nil, body.Bytes())
}

func TestPacketsSurviveAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := loggingIn(rapid.SampledFrom([]int{762, knownVersion, unknownVersion}).Draw(t, "version"))
		var wire []byte
		var want []record.Record
		starts := map[int]bool{}
		add := func(threshold int, id byte, body []byte) {
			frame := pack(threshold, int32(id), body)
			starts[len(wire)] = true
			wire = append(wire, frame...)
			want = append(want, record.Record{Conn: 1, Kind: record.Binary, WireSize: len(frame), Data: append([]byte{id}, body...)})
		}
		threshold := rapid.SampledFrom([]int{-1, 0, 256}).Draw(t, "threshold")
		add(-1, 3, appendVarInt(nil, threshold))
		add(threshold, 2, nil)
		for _, size := range rapid.SliceOfN(rapid.SampledFrom([]int{0, 9, 126, 127, 300, 17000}), 1, 8).Draw(t, "sizes") {
			add(threshold, 0x2e, bytes.Repeat([]byte{byte(size)}, size))
		}
		var frames Boundaries
		for at := 0; at < len(wire); {
			n := min(len(wire)-at, rapid.SampledFrom([]int{1, 2, 3, 50, 9000}).Draw(t, "split"))
			first := 0
			for first < n && !starts[at+first] {
				first++
			}
			if got := frames.Scan(wire[at : at+n]); got != first {
				t.Fatalf("first boundary after %d is at %d, want %d", at, got, first)
			}
			s.write(s2c, wire[at:at+n])
			at += n
		}
		if !reflect.DeepEqual(s.records, want) {
			t.Fatalf("the %d records differ from the %d packets", len(s.records), len(want))
		}
	})
}

func TestLargestPackets(t *testing.T) {
	s := playing(knownVersion)
	s.write(s2c, appendBytes(nil, make([]byte, 1<<21-1)), deflated(maxInflated, make([]byte, maxInflated)))
	if !slices.Equal(s.kinds(), []record.Kind{record.Binary, record.Binary}) || len(s.records[1].Data) != maxInflated {
		t.Errorf("recorded %v", s.kinds())
	}
}

func TestBadBodyCostsOneFrame(t *testing.T) {
	packet := bytes.Repeat([]byte{0x2e}, 100)
	badSum := deflated(100, packet)
	badSum[len(badSum)-1]++
	for name, frame := range map[string][]byte{
		"not zlib":  str("\x64garbage"),
		"checksum":  badSum,
		"longer":    deflated(99, packet),
		"shorter":   deflated(101, packet),
		"negative":  deflated(-1, packet),
		"too large": deflated(maxInflated+1, make([]byte, maxInflated+1)),
		"empty":     {1, 0},
	} {
		s := playing(knownVersion)
		s.write(s2c, frame, deflated(100, packet), frame, deflated(100, packet))
		if !slices.Equal(s.kinds(), []record.Kind{record.Opaque, record.Binary, record.Opaque, record.Binary}) ||
			!bytes.Equal(s.records[0].Data, frame) || !bytes.Equal(s.records[3].Data, packet) {
			t.Errorf("%s: recorded %v", name, s.kinds())
		}
	}
}

func TestUnframedBytesAreKept(t *testing.T) {
	for name, wire := range map[string]string{"long prefix": "\x80\x80\x80\x01\x01\x05", "no id": "\x00\x01\x05", "cut": "\x09ab"} {
		s := playing(knownVersion)
		for _, b := range []byte(wire) {
			s.write(s2c, []byte{b})
		}
		err := s.Flush(0)
		var got []byte
		for _, r := range s.records {
			got = append(got, r.Data...)
		}
		if err != nil || string(got) != wire || slices.Contains(s.kinds(), record.Binary) {
			t.Errorf("%s: recorded %q as %v, %v", name, got, s.kinds(), err)
		}
	}
}

func TestEncryptionStartsInMidWrite(t *testing.T) {
	s := loggingIn(knownVersion)
	cipher := []byte("\x02\x00\x01 looks like frames")
	s.send(s2c, 1, str("key"))
	s.write(c2s, pack(-1, 1, str("secret")), cipher)
	s.write(s2c, cipher)
	if !slices.Equal(s.kinds(), []record.Kind{record.Binary, record.Binary, record.Opaque, record.Opaque}) ||
		!bytes.Equal(s.records[2].Data, cipher) {
		t.Errorf("recorded %v", s.records)
	}
}

func TestLoseDropsThePartialFrame(t *testing.T) {
	s := playing(knownVersion)
	s.write(s2c, []byte{50, 0, 1})
	s.Lose(s2c)
	s.write(s2c, []byte{3, 0, 0x2e, 7})
	if len(s.records) != 1 || !bytes.Equal(s.records[0].Data, []byte{0x2e, 7}) {
		t.Errorf("recorded %v", s.records)
	}
}

func TestParseHandshake(t *testing.T) {
	// The last byte is a field that no version has yet.
	frame := []byte("\x11\x00\xff\x05\x09localhost\x63\xdd\x02\x07")
	for n := range frame {
		if _, err := ParseHandshake(frame[:n]); !errors.Is(err, ErrShort) {
			t.Errorf("%d bytes: %v", n, err)
		}
	}
	got, err := ParseHandshake(append(bytes.Clone(frame), 1, 0))
	want := Handshake{Protocol: 767, Host: "localhost", Port: 25565, Intent: 2, Size: len(frame), tail: "\x07"}
	if err != nil || got != want || !bytes.Equal(got.Append(nil), frame) {
		t.Errorf("got %+v, %v", got, err)
	}
	for _, bad := range []string{"GET /", "\x00", "\xff\xff\x7f", "\x04\x00\x01\x7fa", "\x05\x00\x01\x00\x63\xdd"} {
		if _, err := ParseHandshake([]byte(bad)); !errors.Is(err, errNotHandshake) {
			t.Errorf("%q: %v", bad, err)
		}
	}
}

type nowhere struct{}

func (nowhere) Append(record.Record) error { return nil }

func TestNoAllocationPerPacket(t *testing.T) {
	s := playing(knownVersion)
	s.sink = nowhere{}
	wire := slices.Concat(pack(64, 0x33, make([]byte, 9)), pack(64, 0x2c, make([]byte, 5000)))
	command := pack(64, packetID(protocol.Play, c2s, "chat_command"), str("login hunter2"))
	allocs := testing.AllocsPerRun(100, func() {
		_ = errors.Join(s.Write(0, s2c, wire[:5]), s.Write(0, s2c, wire[5:]), s.Write(0, c2s, command))
	})
	if allocs != 0 {
		t.Errorf("%v allocations", allocs)
	}
}

func FuzzStream(f *testing.F) {
	f.Add(Handshake{Protocol: knownVersion, Host: "a\x00b", Intent: 2}.Append(nil), uint8(0), uint8(3))
	f.Add(pack(-1, 2, []byte("\x01\x01signed")), uint8(1), uint8(1))
	f.Add(pack(0, 6, str("login hunter2")), uint8(2), uint8(5))
	f.Add(pack(64, 0x41, append(str("a:b"), str("\x0a\x08\x00\x01p\x00\x01x\x00")...)), uint8(3), uint8(2))
	f.Fuzz(func(t *testing.T, wire []byte, start, split uint8) {
		original := bytes.Clone(wire)
		_, _ = ParseHandshake(wire)
		s := newScene()
		switch start % 4 {
		case 1:
			s = loggingIn(knownVersion)
		case 2:
			s = playing(knownVersion)
		case 3:
			s = playing(unknownVersion)
		}
		for _, dir := range []record.Dir{c2s, s2c} {
			for part := range slices.Chunk(wire, int(split)+1) {
				if err := s.Write(0, dir, part); err != nil {
					t.Fatal(err)
				}
			}
		}
		err := s.Flush(0)
		total := 0
		for _, r := range s.records {
			total += r.WireSize
		}
		if err != nil || total != 2*len(wire) || !bytes.Equal(wire, original) {
			t.Errorf("recorded %d of %d bytes, or changed them: %v", total, 2*len(wire), err)
		}
	})
}
