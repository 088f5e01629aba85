// Package clip cuts a window out of a recording, so that it can be shared.
//
// A clip keeps the original's times. Before its window comes a real
// lead-in, and before that only the events that the state still rests on.
package clip

import (
	"errors"
	"fmt"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

const (
	// firstLead covers most glides and buffers. Where
	// that is too little, each further try has leadGrowth times as much.
	firstLead  = time.Second
	leadGrowth = 3
	// maxLead bounds the size of a clip and the time to make it.
	maxLead = 5 * time.Minute

	// margin is the time kept on each side of a finding. Some rules judge 2 s after the fact.
	margin = 3 * time.Second
	// maxEpisode is as much of a long finding as it takes to show the pattern.
	maxEpisode = 6 * time.Second
)

// Window is the part of a recording to keep.
type Window struct {
	// Conn is the connection to keep; 0 keeps those that the options take.
	Conn int
	// From and To are both included. A To past the end means the end.
	From, To time.Duration
}

// Redaction says how much a clip leaves out.
type Redaction int

const (
	// Redact keeps only what the model needs.
	Redact Redaction = iota
	// RedactIDs also replaces every entity id of a WebSocket game.
	RedactIDs
	// KeepAll copies the original's messages.
	KeepAll
)

// policy is what the user has said about redaction.
type policy struct {
	how  Redaction
	keep []string
}

// Around returns the seconds around a finding's first sightings.
func Around(f model.Finding) (from, to time.Duration) {
	return max(0, f.At-margin), min(max(f.At, f.Until), f.At+maxEpisode) + margin
}

// Write writes the clip of a window of log to sink. log may still be growing.
// keep are the ids, types and moves that stay even though ticktap can't tell that they are harmless.
func Write(sink record.Sink, log *ttap.Log, o replay.Options, w Window, how Redaction, keep ...string) (Summary, error) {
	o.WhatIf = nil // a clip holds what was sent, so it is compared with that
	end := log.Horizon()
	w.From, w.To = max(0, w.From).Truncate(time.Microsecond), min(w.To, end).Truncate(time.Microsecond)
	switch {
	case w.From > end:
		return Summary{}, hint.With(fmt.Errorf("the recording ends at %s, before the clip starts", timecode.Format(end)), "give an earlier --from")
	case w.From > w.To:
		return Summary{}, hint.With(errors.New("the clip ends before it starts"), "give a --to that is later than --from")
	}
	if w.Conn != 0 {
		o.Conn = w.Conn
	}
	o, err := o.For(log)
	if err != nil {
		return Summary{}, err
	}
	if how == KeepAll {
		return copyOriginal(sink, log, o, w)
	}
	best, err := bestDraft(log, o, w, policy{how, keep})
	if err != nil {
		return Summary{}, err
	}
	return best.summary, best.writeTo(sink)
}

// bestDraft lengthens the lead-in until the clip plays as the original does.
func bestDraft(log *ttap.Log, o replay.Options, w Window, p policy) (*draft, error) {
	want, err := watch(replay.NewSession(log, o), w, true)
	if err != nil {
		return nil, err
	}
	if want.from > w.From { // a clip of a clip can only show what that one did
		w.From = want.from
		return bestDraft(log, o, w, p)
	}
	var best *draft
	for lead := firstLead; lead <= maxLead; lead *= leadGrowth {
		d, err := rewrite(log, o, w, p, w.From-lead)
		if err != nil {
			return nil, err
		}
		if d.summary.Differences, err = d.differences(want, w); err != nil {
			return nil, err
		}
		if best == nil || len(d.summary.Differences) < len(best.summary.Differences) {
			best = d
		}
		if len(best.summary.Differences) == 0 || lead >= w.From {
			break
		}
	}
	return best, nil
}

// framer passes records on, and marks the window among them.
type framer struct {
	sink    record.Sink
	window  Window
	started bool
}

func newFramer(sink record.Sink, w Window, redacted bool) (*framer, error) {
	return &framer{sink: sink, window: w}, sink.Append(record.NewSetting(0, record.ClipRedactedKey, fmt.Sprint(redacted)))
}

// Append implements [record.Sink].
func (f *framer) Append(r record.Record) error {
	if from := f.window.From; !f.started && r.Time >= from {
		f.started = true
		if err := f.sink.Append(record.NewSetting(from, record.ClipFromKey, from.String())); err != nil {
			return err
		}
	}
	return f.sink.Append(r)
}

func (f *framer) finish() error {
	return f.Append(record.NewSetting(f.window.To, record.ClipToKey, f.window.To.String()))
}

func errNoConnection(o replay.Options, w Window) error {
	what := "no connection has"
	if o.Conn != 0 {
		what = fmt.Sprintf("connection %d has not", o.Conn)
	}
	return hint.With(fmt.Errorf("%s opened by %s", what, timecode.Format(w.To)), "'ticktap report' lists the connections")
}
