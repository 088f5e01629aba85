package protocol

import (
	"encoding/binary"
	"testing"

	"ticktap/replay/record"
)

func handshake(number uint64, intent byte) []byte {
	return append(binary.AppendUvarint([]byte{0}, number), 1, 'h', 0x63, 0xdd, intent)
}

func TestPhases(t *testing.T) {
	type step struct {
		dir            record.Dir
		packet         []byte
		server, client Phase
	}
	for name, c := range map[string]struct {
		start Tracker
		steps []step
	}{
		"status": {steps: []step{{c2s, handshake(767, 1), Status, Status}, {s2c, []byte{2}, Status, Status}}},
		"malformed handshakes": {steps: []step{
			{c2s, nil, Handshake, Handshake},
			{c2s, handshake(767, 2)[:6], Handshake, Handshake},
			{c2s, handshake(767, 9), Handshake, Handshake},
		}},
		"before configuration existed": {steps: []step{
			{c2s, handshake(763, 2), Login, Login},
			{s2c, []byte{2}, Play, Play},
			{s2c, []byte{0xff, 0xff, 0xff, 0xff, 0x0f}, Play, Play},
		}},
		"reconfiguration": {steps: []step{
			{c2s, handshake(767, 3), Login, Login},
			{s2c, []byte{2}, Configuration, Login},
			{c2s, []byte{3}, Configuration, Configuration},
			{s2c, []byte{3}, Play, Configuration},
			{c2s, []byte{3}, Play, Play},
			{s2c, []byte{0x69}, Configuration, Play},
			{c2s, []byte{3}, Configuration, Play},
			{c2s, []byte{0x0c}, Configuration, Configuration},
		}},
		"unknown version": {steps: []step{
			{c2s, handshake(9000, 2), Login, Login},
			{s2c, []byte{2}, Configuration, Login},
			{c2s, []byte{3}, Configuration, Configuration},
			{s2c, []byte{3}, Configuration, Configuration},
		}},
		"server only": {StartAtLogin(777), []step{
			{s2c, []byte{2}, Configuration, Configuration},
			{s2c, []byte{3}, Play, Play},
			{s2c, []byte{0x78}, Configuration, Configuration},
		}},
	} {
		tracker := c.start
		for i, s := range c.steps {
			tracker.Observe(s.dir, s.packet)
			if server, client := tracker.Phase(s2c), tracker.Phase(c2s); server != s.server || client != s.client {
				t.Errorf("%s, step %d: got %v and %v, want %v and %v", name, i, server, client, s.server, s.client)
			}
		}
	}
}

func TestFramingOfAnUnknownVersion(t *testing.T) {
	var tracker Tracker
	tracker.Observe(c2s, handshake(9000, 2))
	if tracker.Version() != nil || tracker.Protocol() != 9000 {
		t.Fatalf("got %+v", tracker)
	}
	tracker.Observe(s2c, []byte{3, 0x80, 2})
	if !tracker.Compressed(s2c) || !tracker.Compressed(c2s) {
		t.Error("a threshold of 256 left compression off")
	}
	tracker.Observe(s2c, []byte{3, 0xff, 0xff, 0xff, 0xff, 0x0f})
	if tracker.Compressed(s2c) {
		t.Error("a threshold of -1 left compression on")
	}
	tracker.Observe(s2c, []byte{1})
	if !tracker.Encrypted(s2c) || tracker.Encrypted(c2s) {
		t.Error("the request should encrypt the server's side alone")
	}
	tracker.Observe(c2s, []byte{1})
	if !tracker.Encrypted(c2s) {
		t.Error("the response left the client's side plain")
	}
}
