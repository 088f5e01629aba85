package replay

import (
	"bytes"
	"encoding/binary"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/Tnze/go-mc/nbt"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/dev/testenv"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay/mcpr"
	"ticktap/replay/record"
)

const packetsFile = "recording.tmcpr"

func sharedReplay(t *testing.T, name string) files {
	return unpacked(must(os.ReadFile(testenv.Shared(t, "captures/"+name))), "")
}

// entries splits a replay's packets, each with its time and length.
func entries(data []byte) (all [][]byte) {
	for len(data) > 0 {
		size := 8 + binary.BigEndian.Uint32(data[4:])
		all, data = append(all, data[:size]), data[size:]
	}
	return all
}

func TestAReplayThatWasStoppedKeepsItsPlayer(t *testing.T) {
	parts := sharedReplay(t, "mobs-1.20.1.mcpr")
	_, s := played(t, saved(t, zipped(parts)))
	want := s.Connections()[0]
	version, _ := protocol.Named("1.20.1")
	join, _ := version.PacketID(protocol.Play, record.ToClient, "login")
	for _, entry := range entries(parts[packetsFile])[1:] {
		if int32(entry[8]) != join {
			continue
		}
		for _, id := range []int32{^int32(binary.BigEndian.Uint32(entry[9:])), event.LostPlayerID} {
			binary.BigEndian.PutUint32(entry[9:], uint32(id))
			_, s := played(t, saved(t, zipped(parts)))
			got := s.Connections()[0]
			if got.World.Status().Self != want.World.Status().Self || got.Ledger.Counters != want.Ledger.Counters {
				t.Errorf("id %d: player %s and %+v, want %s and %+v", id, got.World.Status().Self, got.Ledger.Counters, want.World.Status().Self, want.Ledger.Counters)
			}
			if c := got.Ledger.Counters; c.Starved == 0 || c.StarvedMoving > 0 {
				t.Errorf("id %d: the pauses give %+v", id, c)
			}
			// Only the player's own packets show that the game was paused.
			if !slices.ContainsFunc(got.Ledger.Findings(), func(f model.Finding) bool { return strings.Contains(f.Message, "paused the game") }) {
				t.Errorf("id %d: no pause among %+v", id, got.Ledger.Findings())
			}
		}
		return
	}
	t.Fatal("no join")
}

func TestAnOldReplayStartsInPlay(t *testing.T) {
	parts := sharedReplay(t, "village-1.16.5.mcpr")
	packets := entries(parts[packetsFile])[:20_000]
	parts[packetsFile] = bytes.Join(packets, nil)
	_, s := played(t, saved(t, zipped(parts)))
	want := s.Connections()[0].Ledger.Counters
	want.Packets-- // the login

	parts[packetsFile], parts["metaData.json"] = bytes.Join(packets[1:], nil), []byte(`{"mcversion":"1.16.5","fileFormatVersion":13}`)
	var converted bytes.Buffer
	must(0, mcpr.Export(&converted, mustOpen(t, saved(t, zipped(parts))).Log, 1))
	for name, data := range (files{"format 13": zipped(parts), "converted": converted.Bytes(), "bare": parts[packetsFile]}) {
		if _, s := played(t, saved(t, data)); s.Connections()[0].Ledger.Counters != want {
			t.Errorf("%s: %+v, want %+v", name, s.Connections()[0].Ledger.Counters, want)
		}
	}
}

func TestBarePacketsTellTheirVersion(t *testing.T) {
	for name, want := range map[string]int{"mobs-1.20.1.mcpr": 763, "village-1.16.5.mcpr": 754} {
		packets := entries(sharedReplay(t, name)[packetsFile])[:5000]
		if _, s := played(t, saved(t, bytes.Join(packets, nil))); s.Connections()[0].World.Status().Protocol != want {
			t.Errorf("%s: protocol %d, want %d", name, s.Connections()[0].World.Status().Protocol, want)
		}
	}
	rec := mustOpen(t, saved(t, bytes.Repeat([]byte{0, 0, 0, 0, 0, 0, 0, 2, 2, 0xff}, 100)))
	if !strings.Contains(strings.Join(rec.Warnings, ""), "version is unknown") {
		t.Errorf("noise gives the warnings %q", rec.Warnings)
	}
}

func TestConvertAddsTheDimensionTypesOnce(t *testing.T) {
	const channel, overworld = "replaymod:enabled_packs_data", "\x13minecraft:overworld"
	replay := replayOf(t, "ghost")
	var again bytes.Buffer
	must(0, mcpr.Export(&again, mustOpen(t, saved(t, replay)).Log, 1))
	packets := unpacked(again.Bytes(), "")[packetsFile]
	if n := bytes.Count(packets, []byte(channel)); n != 1 {
		t.Fatalf("%d payloads, want 1", n)
	}
	_, tag, _ := bytes.Cut(packets, []byte(overworld))
	var got struct {
		MinY   int32 `nbt:"min_y"`
		Height int32 `nbt:"height"`
	}
	d := nbt.NewDecoder(bytes.NewReader(tag))
	d.NetworkFormat(true)
	if _, err := d.Decode(&got); err != nil || got.MinY != -64 || got.Height != 384 {
		t.Errorf("the overworld is %+v (%v)", got, err)
	}
}
