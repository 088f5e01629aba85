package live

import (
	"context"
	"errors"
	"strings"
	"time"

	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	// surveyEvery is how often a live tap looks whether it can guess.
	surveyEvery = 100 * time.Millisecond
	// shapesAfter is how long it looks before it says what it has seen instead.
	shapesAfter = 5 * time.Second
)

// guesser writes a mapping into a live recording as soon as one fits, and again
// when a better one does. The analysis then starts again with it, so that replay equals what was seen.
type guesser struct {
	log                 *ttap.Log
	notify              func(error)
	surveyor            *replay.Surveyor
	done, guessed, told bool
	// rates are the tick rates of Vixen's connections that it wrote last.
	rates string
}

// watch looks until ctx ends or nothing more can be learnt. Guesses go to set.
func (g *guesser) watch(ctx context.Context, set func(key, value string)) {
	ticker := time.NewTicker(surveyEvery)
	defer ticker.Stop()
	for !g.done {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			g.look(set, false)
		}
	}
}

// look takes whatever guess there is if it is the last look.
func (g *guesser) look(set func(key, value string), last bool) {
	if g.done {
		return
	}
	var err error
	if g.done, err = g.surveyor.Look(); err != nil {
		g.done = true
		g.notify(err)
		return
	}
	if rates := g.surveyor.TickRates(last); rates != g.rates {
		g.rates = rates
		set(record.TickRatesKey, rates)
	}
	if guess, ok := g.surveyor.Next(last); ok {
		if set(record.MappingKey, guess); g.guessed {
			g.notify(errors.New("later messages gave a better guess, so the analysis starts again"))
		}
		g.guessed = true
	}
	if overdue := !g.told && g.log.Horizon()-g.surveyor.Since > shapesAfter; !g.guessed && (overdue || last) {
		g.explain(set)
	}
}

// explain says why there is nothing to show, if so.
func (g *guesser) explain(set func(key, value string)) {
	if fault := g.surveyor.DecoderFault(); fault != "" && !g.told {
		g.told = true
		g.notify(errors.New(fault))
	} else if found := g.surveyor.Result(); !found.Known && found.Guess == "" {
		g.told = true
		set(record.ShapesKey, strings.Join(found.Shapes, "\n"))
	}
}
