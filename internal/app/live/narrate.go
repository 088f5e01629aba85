package live

import (
	"math"
	"time"

	"ticktap/internal/app/kind"
	"ticktap/internal/app/report"
	"ticktap/internal/helper/prose"
	"ticktap/internal/helper/timecode"
	"ticktap/model/rule"
	"ticktap/replay"
)

// narrateEvery is how often a headless tap looks for news.
const narrateEvery = 200 * time.Millisecond

// Narrate stands in for the screen: it tells of connections and findings
// until the recording is finished.
func (p *Pipeline) Narrate() error {
	session := replay.NewSession(p.options.Log, p.options.Analysis)
	p.options.Say("tapping %s", p.options.Source.Title)
	if p.options.Source.Join != "" {
		p.options.Say("join %s", p.options.Source.Join)
	}
	ticker := time.NewTicker(narrateEvery)
	defer ticker.Stop()
	told := map[int]*news{}
	for live := true; live || len(p.notices) > 0; {
		select {
		case notice := <-p.notices:
			p.options.Say("warning: %s", notice)
		case <-ticker.C:
		}
		live = p.options.Log.Live()
		if err := session.PlayTo(math.MaxInt64); err != nil {
			return err
		}
		for _, c := range session.Results() {
			if told[c.ID] == nil {
				told[c.ID] = &news{findings: map[findingID]bool{}}
			}
			p.tell(c, session.Now(), told[c.ID])
		}
	}
	return nil
}

// news is what has been told of a connection.
type news struct {
	opened, closed bool
	findings       map[findingID]bool
}

type findingID struct {
	rule   *rule.Rule
	entity string
	at     time.Duration
}

func (p *Pipeline) tell(c *replay.Connection, now time.Duration, told *news) {
	if told.closed {
		return
	}
	ready := c.Closed || c.World.Status().Self != "" || now-c.OpenedAt > time.Second
	// A connection is announced once it has had the time to name its player.
	if !told.opened && ready {
		told.opened = true
		p.options.Say("connection %d: %s", c.ID, report.Describe(c))
	}
	// Until something is placed, the messages may only be waiting for a guess.
	guessing := kind.Of(c.Opening.Game).Mapped && !c.Closed && c.World.Status().Entities == 0
	for _, f := range c.Ledger.Findings() {
		if guessing && f.Rule == rule.Undecoded {
			continue
		}
		if id := (findingID{f.Rule, f.Entity, f.At}); f.Severity > rule.Info && !told.findings[id] {
			told.findings[id] = true
			p.options.Say("connection %d at %s: %s: %s. %s", c.ID, timecode.Format(f.At), f.Rule.Name, f.Message, f.Fix)
		}
	}
	if c.Closed {
		told.closed = true
		if ending := c.Ending(); ending != "" {
			p.options.Say("connection %d: %.500s", c.ID, ending)
		}
		p.options.Say("connection %d closed after %s", c.ID, prose.Count(c.Ledger.Counters.Packets, "packet"))
	}
}
