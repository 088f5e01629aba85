package pcap_test

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"ticktap/decode/minecraft"
	"ticktap/replay/pcap"
	"ticktap/replay/record"
)

// importLate reads a scene as protocol 767, and returns its openings and packets.
func importLate(t *testing.T, scene []packet) (lines []string, err error) {
	data := writePcap(t, rawIP, scene)
	as := pcap.Assumption{Protocol: 767, NewDecoder: func(o record.Opening) pcap.Decoder { return minecraft.New(o) }}
	_, err = as.Import(bytes.NewReader(data), int64(len(data)), sinkFunc(func(r record.Record) error {
		if r.Kind != record.Open {
			lines = append(lines, r.Dir.String()+" "+string(r.Data))
			return nil
		}
		o, err := record.Unmarshal[record.Opening](r.Data)
		lines = append(lines, o.Server)
		return err
	}))
	return lines, err
}

func TestFindsTheServerAndTheFirstFrame(t *testing.T) {
	const move, onGround = "\x2e\x28\x00\x01\x00\x02\x00\x03\x01", "\x1d\x01"
	for _, ends := range [][2]string{{"192.0.2.1:25565", "192.0.2.2:50000"}, {"192.0.2.2:50000", "192.0.2.1:25565"}} {
		for _, size := range []string{"", "\x00"} { // with compression, a small packet's inflated size is 0
			client, server := connect(ends[0], ends[1], 1<<32-20)
			scene := []packet{server.send(framed(size + move)[4:]), client.send(framed(size + onGround)[2:])}
			want := []string{ends[1]}
			for range 10 {
				scene = append(scene, server.say(size+move), client.say(size+onGround))
				want = append(want, "s2c "+move, "c2s "+onGround)
			}
			scene = append(scene, client.say(size+"\x04\x0dlogin hunter2"))
			want = append(want, "c2s \x04\x0dlogin *******")
			if got, err := importLate(t, scene); err != nil || !slices.Equal(got, want) {
				t.Errorf("client %s, size %q: %q, %v", ends[0], size, got, err)
			}
		}
	}
}

func TestEncryptedTrafficFitsNoVersion(t *testing.T) {
	client, server := pair(1)
	random, noise := rand.NewChaCha8([32]byte{}), make([]byte, 200)
	var scene []packet
	for i := range 2000 {
		_, err := random.Read(noise)
		must(t, err)
		scene = append(scene, []*end{client, server}[i%2].send(string(noise)))
	}
	if got, err := importLate(t, scene); err == nil || !strings.Contains(err.Error(), "that version") {
		t.Errorf("%d records, %v", len(got), err)
	}
}

func FuzzMidConnection(f *testing.F) {
	const move = "\x2e\x28\x00\x01\x00\x02\x00\x03\x01"
	f.Add(strings.Repeat(framed(move), 12)[4:], strings.Repeat(framed("\x1d\x01"), 12), uint8(9))
	f.Add(strings.Repeat(framed("\x00"+move), 12), "\xff\xff\xff", uint8(40))
	f.Fuzz(func(t *testing.T, toClient, toServer string, split uint8) {
		client, server := connect("192.0.2.2:50000", "192.0.2.1:25565", 1<<32-20)
		var scene []packet
		for step := int(split) + 1; toClient != "" || toServer != ""; {
			down, up := min(step, len(toClient)), min(step, len(toServer))
			scene = append(scene, server.send(toClient[:down]), client.send(toServer[:up]))
			toClient, toServer = toClient[down:], toServer[up:]
		}
		if lines, err := importLate(t, scene); (err == nil) == (len(lines) == 0) {
			t.Errorf("got %q, %v", lines, err)
		}
	})
}
