package debugger

import (
	"fmt"
	"testing"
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
