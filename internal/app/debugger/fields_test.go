package debugger

import (
	"fmt"
	"strings"
	"testing"
)

func TestBytesAreTheEntitysUnlessAnEventIsTried(t *testing.T) {
	b := open(t, "village")
	b.do("seek end", "select bytes > 500")
	e, _ := b.Conn().World.Entity(b.Selected())
	b.expect("bytes", fmt.Sprint(e.Bytes))
	b.expect("packets", fmt.Sprint(b.Conn().Ledger.Counters.Packets))
	b.expect(fmt.Sprintf("entity(%q).packets", e.ID), fmt.Sprint(e.Packets))

	about := fmt.Sprintf("break id == %q && ", e.ID)
	if out := b.do("seek start", about+"bytes > 500", "continue"); !strings.Contains(out, "no breakpoint was hit") {
		t.Error(out)
	}
	if out := b.do("seek start", about+"entity_bytes > 500", "continue"); !strings.Contains(out, "breakpoint 2 hit") {
		t.Error(out)
	}
}

func TestABreakpointSeesABlendBetweenPackets(t *testing.T) {
	b := open(t, "ghost")
	if out := b.do("break display.progress > 0.5 && display.progress < 1 && box != nil", "continue"); !strings.Contains(out, "hit at") {
		t.Fatal(out)
	}
	b.do("filter display.progress < 1")
	if e, _ := b.Conn().World.Entity(b.Selected()); e.Display.Progress <= 0.5 || len(b.Entities(nil)) == 0 {
		t.Errorf("%+v", e.Display)
	}
}

func TestAnAbsentPartPassesNoExpectation(t *testing.T) {
	b := open(t, "village")
	b.do("seek end", `select type == "pig"`, "expect display == nil || display.shown")
	if out, err := b.Exec("expect !display.shown"); err == nil {
		t.Error(out)
	}
}

func TestSetRecomputesDisplays(t *testing.T) {
	b := open(t, "stutter")
	for _, step := range [][2]string{
		{`teleport_duration=20 where label == "no such"`, "true"}, {"teleport_duration=20", "false"}, {"teleport_duration=sent", "true"},
	} {
		b.do("set "+step[0], "seek end")
		b.expect("starved > 0", step[1])
	}
	if out, err := open(t, "crates").Exec("set teleport_duration=2"); err == nil {
		t.Error(out)
	}
}
