package cli

import (
	"context"
	"strings"
	"time"

	"ticktap/replay"
	"ticktap/replay/record"
)

const (
	// surveyEvery is how often a live tap looks whether it can guess.
	surveyEvery = 100 * time.Millisecond
	// shapesAfter is how long it looks before it says what it has seen instead.
	shapesAfter = 5 * time.Second
)

// liveGuess writes a mapping into a live recording as soon as one fits. The
// analysis then starts again with it, so that replay equals what was seen.
type liveGuess struct {
	*liveRun
	surveyor   *replay.Surveyor
	done, told bool
}

// watch looks until ctx ends or there is a guess, which goes to set.
func (g *liveGuess) watch(ctx context.Context, set func(key, value string)) {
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
func (g *liveGuess) look(set func(key, value string), last bool) {
	if g.done {
		return
	}
	var err error
	if g.done, err = g.surveyor.Look(); err != nil {
		g.done = true
		g.notify(err)
		return
	}
	overdue := !g.told && g.log.Horizon()-g.surveyor.Since > shapesAfter
	if !g.done && !last && !overdue {
		return
	}
	switch found := g.surveyor.Result(); {
	case found.Guess != "" && (g.done || last):
		set(record.MappingKey, found.Guess)
	case !found.Known && found.Guess == "":
		g.told = true
		set(record.ShapesKey, strings.Join(found.Shapes, "\n"))
	}
}
