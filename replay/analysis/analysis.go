// Package analysis judges a recording from Go, as in the tests of a server or a bot.
// [Run] does what 'ticktap report' does, and [Result.Expect] what 'ticktap check --expect' does.
package analysis

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"time"

	"ticktap/internal/app/assume"
	"ticktap/internal/app/load"
	"ticktap/internal/app/report"
	"ticktap/internal/app/verdict"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/replay/record"
)

// Options are the flags of 'ticktap check', with the same values. The zero value is the command without flags.
type Options struct {
	// Conn picks one connection, numbered from 1. 0 takes all.
	Conn int
	// Client is the preset that a WebSocket game's client is assumed to be, such as "lerp".
	Client string
	// Set has settings to recompute with, such as "delay=100ms".
	Set []string
	// Map, Components and Proto are the paths of a mapping, of a Vixen game's types and of a .proto file.
	Map, Components, Proto string
	// Decoder is a command that reads a WebSocket game.
	Decoder string
	// AsVersion is the release or protocol number to decode Minecraft as.
	AsVersion string
	// Ignore has conditions on findings that no expectation counts. [Result.Findings] still has them.
	Ignore []string
	// AllowGaps lets an expectation hold although traffic is missing.
	AllowGaps bool
}

// Result is a recording that has been played to its end. It holds no file open, and is not safe for concurrent use.
type Result struct {
	Duration    time.Duration
	Connections []Connection
	// Findings have the numbers that reports and 'ticktap clip --finding' use. An empty list doesn't
	// prove health, because there may have been nothing to judge. Expect(Healthy) does.
	Findings []replay.NumberedFinding
	// Warnings say what is wrong with the file, and which of [Options.Set] mean nothing for this game.
	Warnings []string
	// Incomplete says where traffic is first missing, or is empty.
	Incomplete string

	report  *report.Report
	session *replay.Session
	facts   *verdict.Facts
	check   verdict.Check
}

// Connection is one client's traffic.
type Connection struct {
	ID   int
	Game record.Game
	// Guessed is true if the game was read through a guessed mapping.
	Guessed  bool
	Counters model.Counters
	// Unknown has the JSON names of the counters that can't be told. Their 0 means nothing.
	Unknown []string
}

// Run opens, plays and judges the recording at path. It takes every format that the command takes, and
// names such as "sample:ghost". A fault in the game is a finding, not an error. ctx ends only [Options.Decoder].
func Run(ctx context.Context, path string, o Options) (*Result, error) {
	ignores, err := verdict.Ignores{}.With(o.Ignore...)
	if err != nil {
		return nil, advised(err)
	}
	r := &Result{check: verdict.Check{AllowGaps: o.AllowGaps}}
	job := load.Job{
		Path: path, OnePass: true,
		Settings: load.Settings{
			Conn: o.Conn, Client: o.Client, Set: o.Set, Map: o.Map, Decoder: o.Decoder,
			Components: o.Components, Proto: o.Proto, AsVersion: o.AsVersion,
		},
		Warn: func(warnings []string) { r.Warnings = append(r.Warnings, warnings...) },
		Opened: func(game record.Game) {
			for _, setting := range o.Set {
				if err := assume.Suits(setting, game); err != nil {
					r.Warnings = append(r.Warnings, "a setting changes nothing here: "+err.Error())
				}
			}
		},
	}
	err = job.With(ctx, func(rec *replay.Recording, options replay.Options) (err error) {
		ignores.Rewind = func() *replay.Session { return replay.NewSession(rec.Log, options) }
		r.session = ignores.Rewind()
		if r.report, err = report.Of(filepath.Base(path), path, rec, r.session); err != nil {
			return err
		}
		r.facts, r.check.Incomplete = verdict.FactsAtEnd(r.session), rec.Incomplete
		_, err = r.facts.Ignore(ignores)
		return err
	})
	if err != nil {
		return nil, advised(err)
	}
	r.Duration, r.Incomplete, r.Findings = time.Duration(r.report.Duration), r.report.Incomplete, r.session.Findings()
	for _, c := range r.report.Connections {
		r.Connections = append(r.Connections, Connection{c.ID, c.Kind, c.Guessed, c.Counters, slices.Clone(c.Unknown)})
	}
	return r, nil
}

// Healthy is the expectation of a bare 'ticktap check': no finding is a warning or an error.
const Healthy = verdict.Healthy

// Failure is an expectation that doesn't hold.
type Failure struct {
	Expectation string
	// Text is what 'ticktap check' prints: the actual values, and the findings behind them.
	Text string
}

func (f *Failure) Error() string { return f.Text }

// Expect returns nil if an expectation such as "corrections <= 2" holds, and a [*Failure] if it doesn't.
// Any other error says why there is no answer: a name is wrong, the recording can't tell, or traffic is missing.
func (r *Result) Expect(expectation string) error {
	if r.report == nil {
		return errNotRun
	}
	outcome, err := r.check.Ask(r.session, r.facts, expectation)
	if errors.Is(err, verdict.ErrFailed) {
		return &Failure{expectation, outcome.String()}
	}
	return advised(err)
}

// WriteText writes what 'ticktap report' prints.
func (r *Result) WriteText(w io.Writer) error { return r.write(w, "text") }

// WriteJSON writes what 'ticktap report --format json' prints.
func (r *Result) WriteJSON(w io.Writer) error { return r.write(w, "json") }

var errNotRun = errors.New("this result doesn't come from analysis.Run")

func (r *Result) write(w io.Writer, format string) error {
	if r.report == nil {
		return errNotRun
	}
	write, err := report.Writer(format)
	if err != nil {
		return err
	}
	return write(w, r.report, report.Source{})
}

// advised puts the hint, which the command prints on a line of its own, into the error's text.
func advised(err error) error {
	if advice := hint.Of(err); advice != "" {
		return fmt.Errorf("%w; %s", err, advice)
	}
	return err
}
