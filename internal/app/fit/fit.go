// Package fit finds the assumed client that best explains what the real one was seen to draw.
package fit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/internal/app/tape"
	"ticktap/internal/helper/hint"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

const (
	// leastProbes is the fewest sightings in motion that a search is run on: several for each dial.
	leastProbes = 15
	// maxTypes bounds the searches. Types that were seen less get the client of the most seen.
	maxTypes = 12
	// differsBy is the share of the loss that a type's own client must leave, or prediction for the local player.
	differsBy = 0.75
	// noise is an error that is too small to tell two clients apart, as the time that it takes to move so far.
	noise = 500 * time.Microsecond
	// readShare is the part of the work that decoding takes.
	readShare = 0.4
)

// Job is a recording to fit a client to.
type Job struct {
	Log     *ttap.Log
	Options replay.Options
	// Progress hears of the share of the work that is done.
	Progress func(done float64)
}

// Run fits the connection that the options name, or else the one of which most was seen.
func (j Job) Run(ctx context.Context) (*Result, error) {
	tapes, err := tape.Read(ctx, j.Log, j.Options, func(done float64) { j.Progress(readShare * done) })
	if err != nil {
		return nil, err
	}
	if len(tapes) == 0 {
		return nil, hint.With(errors.New("there is no WebSocket game with seen positions to fit a client to"), howToSee)
	}
	t := slices.MaxFunc(tapes, func(a, b *tape.Tape) int { return a.Sightings - b.Sightings })
	f := fitting{tape: t, subjects: subjectsOf(t)}
	if f.search(ctx, func(done float64) { j.Progress(readShare + (1-readShare)*done) }); ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if len(f.groups) == 0 {
		return nil, tooLittle(t)
	}
	return f.result(j.Options.Client)
}

const howToSee = "record with 'ticktap ws URL --probe', and call window.ticktap?.seen(id, x, y) for each entity in the game's render loop; a native engine sends seen messages"

// tooLittle says why nothing could be searched.
func tooLittle(t *tape.Tape) error {
	switch {
	case t.Sightings == 0 && t.Cut:
		return hint.With(fmt.Errorf("there are no seen positions in the first %v, which is all that fit can hold", t.To.Round(time.Second)), "cut a later part out with 'ticktap clip'")
	case t.Sightings == 0:
		return hint.With(errors.New("there are no seen positions to fit a client to"), howToSee)
	case t.Strangers > t.Sightings/2:
		return hint.With(fmt.Errorf("%d of %d seen positions have ids that are not on the wire", t.Strangers, t.Sightings), "give seen the ids that 'ticktap state' lists")
	}
	return hint.With(errors.New("too little motion was seen to fit a client to"), "record for ten seconds or more, while other players move")
}

// group is the entities of one type, and their client.
type group struct {
	kind     string
	subjects []*subject
	client   trial
	// own is true if the client of the first group won't do.
	own bool
}

// fitting is one run.
type fitting struct {
	tape     *tape.Tape
	subjects []*subject
	// groups has the most seen type first.
	groups []*group
	// predicted is nil unless the local player was seen to move enough to tell.
	predicted *bool
}

func (f *fitting) search(ctx context.Context, progress func(done float64)) {
	var local []*subject
	for _, s := range f.subjects {
		if s.Local {
			local = append(local, s)
		} else if g := f.group(s.Type); g != nil {
			g.subjects = append(g.subjects, s)
		} else if len(f.groups) < maxTypes*maxTypes { // a game that gives each entity a type of its own costs no more
			f.groups = append(f.groups, &group{kind: s.Type, subjects: []*subject{s}})
		}
	}
	f.groups = slices.DeleteFunc(f.groups, func(g *group) bool { return countFitted(g.subjects) < leastProbes })
	slices.SortStableFunc(f.groups, func(a, b *group) int { return countFitted(b.subjects) - countFitted(a.subjects) })
	f.groups = f.groups[:min(len(f.groups), maxTypes)]
	for i, g := range f.groups {
		g.client = bestFor(ctx, f.tape, g.subjects)
		progress(float64(i+1) / float64(len(f.groups)+1))
	}
	if countFitted(local) >= leastProbes {
		f.searchLocal(ctx, local)
	}
	f.groups = slices.DeleteFunc(f.groups, func(g *group) bool { return math.IsInf(g.client.loss, 1) })
	if len(f.groups) > 0 {
		f.share(ctx)
	}
}

func (f *fitting) group(kind string) *group {
	if i := slices.IndexFunc(f.groups, func(g *group) bool { return g.kind == kind }); i >= 0 {
		return f.groups[i]
	}
	return nil
}

// searchLocal tells whether the local player is predicted: then it is drawn where the wire has yet to put it.
// If it isn't, it is one of its type.
func (f *fitting) searchLocal(ctx context.Context, local []*subject) {
	s, known := newSearcher(ctx, toFit(f.tape, local)), f.group(local[0].Type)
	g := known
	if g == nil {
		g = &group{kind: local[0].Type, client: bestFor(ctx, f.tape, local)}
	}
	ahead := s.lossOf("raw", []string{"predict=yes"}, 0) // infinite unless its inputs say where it is
	for _, ms := range []time.Duration{0, 15, 30, 50, 75, 100, 150, 200, 300, 450} {
		ahead = min(ahead, s.lossOf("raw", nil, ms*time.Millisecond))
	}
	if f.predicted = new(clearlyLess(ahead, s.try(g.client).loss, local)); *f.predicted {
		return
	}
	if g.subjects = append(local, g.subjects...); known == nil {
		f.groups = append(f.groups, g)
	}
}

func clearlyLess(loss, than float64, subjects []*subject) bool {
	return loss+noise.Seconds()*usualSpeed(subjects) < differsBy*than
}

// share gives the first group's client to all that it will do for, and refines each client on all that it draws.
func (f *fitting) share(ctx context.Context) {
	first, pool := f.groups[0], []*subject(nil)
	for _, g := range f.groups {
		s := newSearcher(ctx, toFit(f.tape, g.subjects))
		if g != first && g.kind != "" {
			g.client = s.polish(g.client)
			g.own = clearlyLess(g.client.loss, s.try(first.client).loss, g.subjects)
		}
		if !g.own {
			pool = append(pool, g.subjects...)
		}
	}
	slices.SortStableFunc(pool, func(a, b *subject) int { return cmp.Compare(len(b.fitted), len(a.fitted)) })
	first.client = newSearcher(ctx, toFit(f.tape, pool)).polish(first.client)
}

// choice is the whole result as a preset and settings.
func (f *fitting) choice() (snapshot.Choice, error) {
	base := f.groups[0].client
	settings := base.settings()
	switch { // where numbered inputs tell the same, the default is right
	case f.predicted == nil || *f.predicted == f.tape.Inputs:
	case *f.predicted:
		settings = append(settings, "predict=yes")
	default:
		settings = append(settings, "predict=no")
	}
	for _, g := range f.groups {
		if g.own {
			for _, setting := range append([]string{"client=" + g.client.preset}, g.client.settings()...) {
				settings = append(settings, snapshot.ForType(g.kind, setting))
			}
		}
	}
	return snapshot.Choose(base.preset, settings)
}
