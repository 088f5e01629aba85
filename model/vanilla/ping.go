package vanilla

import (
	"slices"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// besideClient is the answer time under which a capture may have been taken on
// the client's own machine, where it says nothing about the link.
const besideClient = 5 * time.Millisecond

// pingWatch times keep-alives, for sources that record no round trips. The client
// answers them at once, whereas pings and teleports wait for its next frame.
type pingWatch struct {
	token  int64
	sentAt time.Duration
	open   bool
	// samples cover a minute. The shortest counts, since a busy client only adds time.
	samples [4]time.Duration
	count   int
	// told is what the ledger was last given. Any other value there is a measured one.
	told model.Measure
}

func (g *pingWatch) probe(at time.Duration, p *event.Probe, l *model.Ledger) {
	switch {
	case !p.KeepAlive || l.Ping != g.told:
	case !p.Answer:
		g.token, g.sentAt, g.open = p.Token, at, true
	case g.open && p.Token == g.token:
		g.samples[g.count%len(g.samples)] = at - g.sentAt
		g.count, g.open, g.told = g.count+1, false, model.Measure{}
		// One slow answer may be a client that is still loading.
		if least := slices.Min(g.samples[:min(g.count, len(g.samples))]); g.count > 1 && least >= besideClient {
			g.told = model.Number(float64(least) / float64(time.Millisecond))
		}
		l.Ping = g.told
	}
}
