package debugger

import (
	"bytes"
	"fmt"
	"testing"

	"ticktap/replay"
	"ticktap/replay/jsonl"
	"ticktap/replay/ttap"
)

func TestAFindingIsCountedWhereItIsShown(t *testing.T) {
	for _, sample := range []string{"faults", "course", "jitter", "rider", "crates"} {
		b := open(t, sample)
		for i, f := range b.Findings() {
			counted := fmt.Sprintf("any(findings, .rule == %q && .at_ms == %v)", f.Rule.Name, float64(f.At.Microseconds())/1000)
			for _, way := range [][]string{
				{fmt.Sprint("seek finding ", i+1)},
				{fmt.Sprintf("break rule == %q && at_ms >= %v", f.Rule.Name, float64(f.At.Microseconds())/1000), "seek start", "continue", "delete all"},
			} {
				if b.do(way...); b.Session().Now() != f.At {
					t.Errorf("%s, %v: at %v, not %v", sample, way, b.Session().Now(), f.At)
				}
				b.expect(counted, "true")
				b.do("back tick")
				b.expect(counted, "false")
			}
		}
	}
}

func TestABreakpointCountsItsCorrection(t *testing.T) {
	b := open(t, "faults")
	b.do(`break rule == "correction"`)
	for _, want := range []string{"1", "2", "3"} {
		b.do("continue")
		b.expect("corrections", want)
		b.do("step packet")
		b.expect("counters.corrections", want)
	}
}

// stalledCorrection has a correction at 1.3 s, in the midst of a stall that is only judged later.
func stalledCorrection(t *testing.T) bench {
	var lines []byte
	for tick := range 60 {
		at := tick * 50
		if tick >= 20 {
			at = max(at, 1500)
		}
		if tick == 20 {
			lines = append(lines, `{"t":1300,"dir":"c2s","data":{"correction":{"id":"me","from":[0,0,0],"to":[1,0,0]}}}`+"\n"...)
		}
		lines = fmt.Appendf(lines, `{"t":%d,"dir":"s2c","data":{"time":%d,"entities":[{"id":"a","pos":[%d,0,0]}]}}`+"\n", at, tick*50, tick)
	}
	log := ttap.NewMemory()
	if _, err := jsonl.Import(bytes.NewReader(lines), log); err != nil || log.Finish() != nil {
		t.Fatal(err)
	}
	b := bench{t, New(replay.NewTimeline(log, replay.Options{}), Options{Paused: true})}
	b.do("pause")
	return b
}

func TestHindsightHidesNoBreakpoint(t *testing.T) {
	b := stalledCorrection(t)
	b.do(`break rule == "correction"`, "seek finding 1", "continue")
	b.expect("at_ms", "1300")
}

func TestAPlainSeekEndsHindsight(t *testing.T) {
	b := stalledCorrection(t)
	b.do("seek finding 1")
	b.expect("corrections", "1")
	b.do("seek 1250ms")
	b.expect("corrections", "0")
}
