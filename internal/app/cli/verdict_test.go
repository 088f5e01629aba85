package cli

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestAPlayerWhoNeverJoinedCannotPass(t *testing.T) {
	log := ttap.NewMemory()
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: 769}
	s, e := replay.NewSession(log, replay.Options{}), expectations{}
	if err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(opening)}),
		log.Append(record.Record{Conn: 1, Kind: record.Binary, Data: framing.Disconnect("The server is full")}),
		log.Finish(), s.PlayTo(ttap.MaxTime), e.compile(true),
	); err != nil {
		t.Fatal(err)
	}
	if err := e.judge(io.Discard, s); err == nil || !strings.Contains(err.Error(), "never got into the game: The server is full") {
		t.Errorf("the verdict is %v", err)
	}
}

func TestAWriteErrorNamesTheOutput(t *testing.T) {
	o := output{path: filepath.Join(t.TempDir(), "report.md")}
	err := o.write(func(f *os.File) error { return f.Close() })
	if err == nil || !strings.Contains(err.Error(), o.path) || strings.Contains(err.Error(), ".ticktap-") {
		t.Errorf("the error is %v", err)
	}
}

func TestHeadlessOutputTellsOfAKickAndOfTheCap(t *testing.T) {
	log := ttap.NewMemory()
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: 769}
	var out strings.Builder
	r := &liveRun{cmd: &cobra.Command{}, log: log}
	r.cmd.SetErr(&out)
	if err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(opening)}),
		log.Append(record.Record{Conn: 1, Kind: record.Binary, Data: framing.Disconnect("The server is full")}),
		log.Append(record.Record{Kind: record.Gap, Data: record.Marshal(record.Loss{Reason: ttap.ErrCapped.Error()})}),
		log.Append(record.Record{Conn: 1, Kind: record.Close}),
		log.Finish(), r.narrate(replay.NewSession(log, replay.Options{})),
	); err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(out.String(), "The server is full") || !strings.Contains(out.String(), "--max-size") {
		t.Error(&out)
	}
}
