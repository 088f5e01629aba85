package clip

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// reach is how long before a finding its first evidence still counts as near.
const reach = 15 * time.Second

// smallClip is the size, in bytes, that the clip of a finding should stay under.
const smallClip = 100_000

// Numbered returns the finding that the report gives a number.
func Numbered(log *ttap.Log, o replay.Options, number int) (f replay.NumberedFinding, err error) {
	s := replay.NewSession(log, o)
	if err := s.PlayTo(log.Horizon()); err != nil {
		return f, err
	}
	all := s.Findings()
	if number < 1 || number > len(all) {
		return f, hint.With(fmt.Errorf("there is no finding %d: it has %d", number, len(all)), "'ticktap report' numbers the findings")
	}
	return all[number-1], nil
}

// Finding returns the window for the finding that the report gives a number.
func Finding(log *ttap.Log, o replay.Options, number int) (Window, error) {
	f, err := Numbered(log, o, number)
	if err != nil {
		return Window{}, err
	}
	return WindowOf(log, o, f.Conn, f.Finding)
}

// WindowOf returns the window for a finding of a connection.
func WindowOf(log *ttap.Log, o replay.Options, conn int, f model.Finding) (Window, error) {
	w := Window{Conn: conn}
	if f.Rule == rule.LateJoinBlend {
		w.Conn = 0 // it takes a second viewer to show
	}
	w.From, w.To = Around(f)
	s := replay.NewSession(log, o)
	s.Observe(func(from *replay.Connection, p *event.Packet) {
		if from.ID == conn && p.At >= f.At-reach && slices.Contains(f.Packets, p.Number) {
			w.From = min(w.From, p.At)
		}
	})
	if err := s.PlayTo(w.From); err != nil {
		return w, err
	}
	return narrow(log, o, w, f)
}

// narrow closes in on the finding while the clip of a busy game is too large, as far as the finding still shows.
func narrow(log *ttap.Log, o replay.Options, w Window, f model.Finding) (Window, error) {
	if w.Conn != 0 {
		o.Conn = w.Conn
	}
	w.To = min(w.To, log.Horizon())
	for side := margin; side > margin/8 && !fits(log, o, w); side /= 2 {
		closer := Window{w.Conn, max(w.From, f.At-side), min(w.To, f.At+side)}
		shown, err := watch(replay.NewSession(log, o), closer, true)
		if err != nil || !slices.ContainsFunc(shown.facts, func(g fact) bool { return g.rule == f.Rule.Name }) {
			return w, err
		}
		w = closer
	}
	return w, nil
}

// fits reports whether the redacted clip is small enough. One that can't be made is for [Write] to explain.
func fits(log *ttap.Log, o replay.Options, w Window) bool {
	var size tally
	out, err := ttap.Create(&size, time.UnixMilli(0))
	if err == nil {
		_, err = Write(out, log, o, w, Redact)
		err = errors.Join(err, out.Close())
	}
	return err != nil || size < smallClip
}

// tally is a file that keeps only its size.
type tally int64

func (t *tally) WriteAt(p []byte, at int64) (int, error) {
	*t = max(*t, tally(at)+tally(len(p)))
	return len(p), nil
}

func (*tally) ReadAt([]byte, int64) (int, error) { return 0, io.EOF }

func (*tally) Close() error { return nil }
