package replay

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/decode"
	"ticktap/decode/game"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/replay/record"
)

// A tick rate is fitted to messages that cover liveFit in a growing recording, and shortestFit once no more will come.
const liveFit, shortestFit = 2 * time.Second, 200 * time.Millisecond

// tickRates is the value of [record.TickRatesKey], such as "1=60 5=30". Each rate holds from that connection on.
type tickRates string

// of returns 0 if the rate is unknown.
func (t tickRates) of(conn int) (rate float64) {
	for pair := range strings.FieldsSeq(string(t)) {
		first, value, _ := strings.Cut(pair, "=")
		// What isn't a number counts as 0, which is unknown.
		from, _ := strconv.Atoi(first)
		whole, _ := strconv.ParseUint(value, 10, 10)
		if from <= conn {
			rate = float64(whole)
		}
	}
	return rate
}

// fitted is one Vixen connection of a survey.
type fitted struct {
	conn int
	game.TickFit
}

// readVixen reports whether a message is, or may yet be, a Vixen connection's.
func (s *Surveyor) readVixen(c *surveyed, r *record.Record) bool {
	if !c.begun && game.PrecedesVixen(r) {
		return true
	}
	if !c.begun && game.BeginsVixen(r) {
		c.fit = &fitted{conn: r.Conn}
		at, _ := slices.BinarySearchFunc(s.fits, r.Conn, func(f *fitted, conn int) int { return f.conn - conn })
		s.fits = slices.Insert(s.fits, at, c.fit)
	}
	if c.begun = true; c.fit != nil {
		c.fit.Take(r)
	}
	return c.fit != nil
}

// TickRates returns the value to store under [record.TickRatesKey], which is empty if no Vixen connection has shown its rate.
func (s *Surveyor) TickRates(last bool) string {
	least := liveFit
	if last {
		least = shortestFit
	}
	var pairs []string
	before := 0.0
	for _, f := range s.fits {
		rate := f.Rate(least)
		if rate == 0 || rate == before {
			continue
		}
		from := f.conn
		if before == 0 {
			from = 1 // earlier ones were too short to tell
		}
		pairs, before = append(pairs, fmt.Sprintf("%d=%g", from, rate)), rate
	}
	return strings.Join(pairs, " ")
}

// ReadsLike reports whether o decodes a recording as other does. A live session changes its options as the tap learns.
func (o Options) ReadsLike(other Options) bool {
	return o.Mapping == other.Mapping && o.rates == other.rates
}

// takeVixen takes a setting for all connections, and reports whether the session has started again for it.
func (s *Session) takeVixen(setting record.KeyValue) (restarted bool) {
	if o := s.options; setting.Key == record.TickRatesKey && s.now > o.ratesAt {
		o.rates, o.ratesAt = tickRates(setting.Value), s.now
		s.restart(o)
		return true
	}
	return false
}

func (c *Connection) isVixen() bool {
	d, ok := decode.As[*game.Decoder](c.decoder)
	return ok && d.IsVixen()
}

// ComponentsError says why a Vixen connection's snapshots can't be read. It is nil if they can, and for other games.
func (c *Connection) ComponentsError() error {
	if !c.Ledger.Limited(model.NeedsComponents) {
		return nil
	}
	return hint.With(fmt.Errorf("connection %d: %s", c.ID, model.Limits()[model.NeedsComponents].Why), "docs/engines.md shows how a game prints that file")
}
