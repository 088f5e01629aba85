package verdict

import (
	"errors"
	"io"
	"strings"
	"testing"

	"ticktap/decode/minecraft/framing"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

func TestAPlayerWhoNeverJoinedCannotPass(t *testing.T) {
	log := ttap.NewMemory()
	opening := record.Opening{Game: record.Minecraft, Source: record.ReplayMod, Protocol: 769}
	s, check := replay.NewSession(log, replay.Options{}), Check{}
	if err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(opening)}),
		log.Append(record.Record{Conn: 1, Kind: record.Binary, Data: framing.Disconnect("The server is full")}),
		log.Finish(), s.PlayTo(ttap.MaxTime), check.Expect(Healthy),
	); err != nil {
		t.Fatal(err)
	}
	if _, err := check.Run(io.Discard, s, nil); err == nil || !strings.Contains(err.Error(), "never got into the game: The server is full") {
		t.Errorf("the verdict is %v", err)
	}
}

func TestAGapPassesOnlyIfItIsAllowedOrAskedAbout(t *testing.T) {
	log := ttap.NewMemory()
	s := replay.NewSession(log, replay.Options{})
	if err := errors.Join(
		log.Append(record.Record{Conn: 1, Kind: record.Open, Data: record.Marshal(record.Opening{Game: record.WebSocket})}),
		log.Append(record.Record{Conn: 1, Kind: record.Gap, Data: record.Marshal(record.Loss{Reason: "lost"})}),
		log.Finish(), s.PlayTo(ttap.MaxTime),
	); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		source        string
		allow, passes bool
	}{
		{`packets == 0`, false, false},
		{`packets == 0`, true, true},
		{`found("recording-gap") == 1`, false, true},
		{`packets == 0 /* recording-gap */`, false, false},
	} {
		check := Check{AllowGaps: c.allow}
		if err := check.Expect(c.source); err != nil {
			t.Fatal(err)
		}
		warning, err := check.Run(io.Discard, s, nil)
		if (err == nil) != c.passes || (warning != "") != c.passes || errors.Is(err, ErrFailed) {
			t.Errorf("%+v: %q, %v", c, warning, err)
		}
	}
}
