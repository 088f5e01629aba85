package bundle

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"time"

	"ticktap/internal/app/verdict"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// writeScript writes a script that fails while the finding is there, and ends on its
// moment and entity. Those are looked up in the clip, so the script holds no text that the clip lacks.
func writeScript(w io.Writer, name string, e Excerpt, clip *ttap.Log) error {
	expectation, until := verdict.Healthy, e.At
	if e.Finding != nil {
		expectation, until = fmt.Sprintf("found(%q) == 0", e.Finding.Rule.Name), ttap.MaxTime
	}
	s := replay.NewSession(clip, replay.Options{})
	if err := s.PlayTo(until); err != nil {
		return err
	}
	script := fmt.Sprintf("# Prove it: ticktap check %[1]s.ttap --script %[1]s.ticktap\n# See it:   ticktap replay %[1]s.ttap --script %[1]s.ticktap\n"+
		"seek end\nexpect %s\n", name, expectation)
	c := s.Result(e.Conn)
	if c != nil && c.ID != s.Connections()[0].ID {
		script += fmt.Sprintf("conn %d\n", c.ID)
	}
	if e.Finding != nil {
		script += linesToFinding(c, *e.Finding)
	} else {
		script += linesToMoment(c, e.At, e.Selected)
	}
	_, err := io.WriteString(w, script)
	return err
}

func exactMillis(at time.Duration) string {
	return strconv.FormatFloat(timecode.Millis(at), 'f', -1, 64)
}

// linesToFinding go by a breakpoint, which unlike seek finding is no error in a recording of the fixed game.
func linesToFinding(c *replay.Connection, f model.Finding) string {
	var same []model.Finding
	if c != nil {
		same = slices.DeleteFunc(c.Ledger.Findings(), func(g model.Finding) bool { return g.Rule != f.Rule || max(g.At, g.Until) < f.At })
	}
	if len(same) == 0 {
		return linesToMoment(nil, f.At, model.Entity{})
	}
	condition := fmt.Sprintf("rule == %q && at_ms >= %s", f.Rule.Name, exactMillis(f.At))
	// Of several that begin at one moment, the entity tells which.
	if f.Entity != "" && slices.ContainsFunc(same, func(g model.Finding) bool { return g.Entity == f.Entity && g.At == f.At }) {
		condition += fmt.Sprintf(" && id == %q", f.Entity)
	}
	return "# Go to the fault, and select its entity.\nbreak " + condition + "\nseek start\ncontinue\ndelete all\n"
}

func linesToMoment(c *replay.Connection, at time.Duration, selected model.Entity) string {
	lines := "seek " + exactMillis(at) + "ms\n"
	if c != nil {
		if e, ok := c.World.Entity(selected.ID); ok {
			lines += fmt.Sprintf("select id == %q\n", e.ID)
		}
	}
	return lines
}
