package replay

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gopacket/gopacket/pcapgo"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/dev/testenv"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay/record"
)

// cutCapture writes a pcapng without its frames before from, and returns the time of the first one left.
func cutCapture(t *testing.T, path string, from time.Duration) (cut string, shift time.Duration) {
	check := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	whole, err := os.ReadFile(path)
	check(err)
	r, err := pcapgo.NewNgReader(bytes.NewReader(whole), pcapgo.DefaultNgReaderOptions)
	check(err)
	var out bytes.Buffer
	w := pcapgo.NewWriterNanos(&out)
	check(w.WriteFileHeader(1<<18, r.LinkType()))
	var zero time.Time
	for {
		data, info, err := r.ReadPacketData()
		if errors.Is(err, io.EOF) {
			break
		}
		if check(err); zero.IsZero() {
			zero = info.Timestamp
		}
		if at := info.Timestamp.Sub(zero); at >= from {
			if shift == 0 {
				shift = at
			}
			check(w.WritePacket(info, data))
		}
	}
	cut = filepath.Join(t.TempDir(), "late.pcap")
	check(os.WriteFile(cut, out.Bytes(), 0o600))
	return cut, shift
}

func TestCaptureThatBeginsInPlay(t *testing.T) {
	path := testenv.Shared(t, "captures/vanilla-1.21.pcapng")
	version, _ := protocol.Named("1.21")
	whole := mustOpen(t, path)
	var times []time.Duration
	probe := NewSession(whole.Log, Options{})
	probe.Observe(func(_ *Connection, p *event.Packet) { times = append(times, p.At) })
	if err := probe.PlayTo(time.Hour); err != nil {
		t.Fatal(err)
	}
	known := map[*rule.Rule]bool{}
	for _, f := range probe.Connections()[0].Ledger.Findings() {
		known[f.Rule] = true
	}
	// The first cuts fall in the login and in the burst of chunks.
	for _, packet := range []int{5, 100, 300, len(times) / 10, len(times) / 4, len(times) / 2, len(times) * 3 / 4} {
		t.Run(fmt.Sprint(packet), func(t *testing.T) {
			cut, shift := cutCapture(t, path, times[packet])
			if _, err := Open(cut); !strings.Contains(hint.Of(err), "--as-version") {
				t.Errorf("without a version: %v", err)
			}
			rec, err := OpenAs(cut, version)
			if err != nil {
				t.Fatal(err)
			}
			defer rec.Log.Close()
			late, full := NewSession(rec.Log, Options{AsVersion: version}), NewSession(whole.Log, Options{})
			compared, adopted := 0, 0
			for at := time.Second / 4; at+shift < times[len(times)-1]; at += time.Second / 4 {
				if err := errors.Join(late.PlayTo(at), full.PlayTo(at+shift)); err != nil {
					t.Fatal(err)
				}
				for _, got := range late.Connections()[0].World.Entities(nil) {
					want, ok := full.Connections()[0].World.Entity(got.ID)
					if got.Type == "unknown" && !got.Drawn.Known {
						adopted++
					} else if got.Type != want.Type {
						t.Fatalf("at %v, %s is a %s drawn at %v, want a %s", at, got.ID, got.Type, got.Drawn, want.Type)
					}
					if compared++; !ok || got.Wire != want.Wire {
						t.Fatalf("at %v, %s %s is at %v, want %v", at, got.Type, got.ID, got.Wire, want.Wire)
					}
				}
			}
			c, twin := late.Connections()[0], full.Connections()[0]
			t.Logf("from %v: %d positions, %d of unknown types; %q", shift, compared, adopted, rec.Warnings)
			if compared < 100 || c.Ledger.Counters.Undecoded != 0 || len(rec.Warnings) != 1 {
				t.Errorf("%d positions, %+v, warnings %q", compared, c.Ledger.Counters, rec.Warnings)
			}
			if c.Opening.Server != twin.Opening.Server || !c.Opening.MidConnection || c.Opening.Source != record.Pcap {
				t.Errorf("opened as %+v", c.Opening)
			}
			for _, f := range c.Ledger.Findings() {
				if !known[f.Rule] || f.Severity > rule.Info && (f.Blame != "server" || lostGameTime(t, whole, shifted(f, shift)) < 2*tick) {
					t.Errorf("false alarm at %v: %s: %s", f.At, f.Rule.Name, f.Message)
				}
			}
		})
	}
}

func shifted(f model.Finding, by time.Duration) model.Finding {
	f.At, f.Until = f.At+by, f.Until+by
	return f
}

func TestLateCaptureOfAnotherVersion(t *testing.T) {
	cut, _ := cutCapture(t, testenv.Shared(t, "captures/vanilla-1.21.pcapng"), 20*time.Second)
	for _, name := range []string{"1.12.2", "1.20.1"} {
		version, _ := protocol.Named(name)
		if _, err := OpenAs(cut, version); err == nil || !strings.Contains(err.Error(), "that version") {
			t.Errorf("as %s: %v", name, err)
		}
	}
}

func TestAssumedVersionLeavesWholeConnectionsAlone(t *testing.T) {
	version, _ := protocol.Named("1.21")
	rec, err := OpenAs(testenv.Shared(t, "captures/vanilla-1.21.pcapng"), version)
	if err != nil {
		t.Fatal(err)
	}
	defer rec.Log.Close()
	if conns := loaded(t, rec.Log).Head().Connections(); len(conns) != 1 || conns[0].Opening.MidConnection || rec.Warnings != nil {
		t.Errorf("%d connections, warnings %q", len(conns), rec.Warnings)
	}
}
