package clip

import (
	"errors"
	"fmt"
	"math"
	"time"

	"ticktap/internal/helper/timecode"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

const (
	// looks is how many moments of the window are compared, besides its start.
	looks = 24
	// tolerance is far below what any protocol can express or a screen can show.
	tolerance = 1e-7
)

// seen is what a window shows.
type seen struct {
	from  time.Duration
	facts []fact
}

// fact is an entity at a moment, or a finding.
type fact struct {
	subject
	// parent is an id, and the rest of words is no game's text.
	parent, words string
	numbers       []float64
}

type subject struct {
	conn         int
	at           time.Duration
	rule, entity string
}

func (s subject) String() string {
	if s.rule != "" {
		return fmt.Sprintf("the %s finding at %s", s.rule, timecode.Format(s.at))
	}
	return fmt.Sprintf("entity %s at %s", s.entity, timecode.Format(s.at))
}

// watch plays a window. An original's findings start anew with it, as a clip's do by themselves.
func watch(s *replay.Session, w Window, original bool) (seen, error) {
	if original && w.From > 0 {
		if err := s.PlayTo(w.From - 1); err != nil {
			return seen{}, err
		}
		s.StartWindow(w.From)
	}
	var out seen
	for i := range time.Duration(looks + 1) {
		at := w.From + (w.To-w.From)/looks*i
		if i == looks {
			at = w.To
		}
		if err := s.PlayTo(at); err != nil {
			return out, err
		}
		if at == w.To {
			s.End()
		}
		for _, c := range s.Connections() {
			for _, e := range c.World.Entities(nil) {
				e, _ = c.World.Entity(e.ID)
				out.facts = append(out.facts, entityFact(subject{conn: c.ID, at: at, entity: e.ID}, &e))
			}
		}
	}
	for _, f := range s.Findings() {
		if f.Rule != rule.Undecoded && f.Rule != rule.UnusedRule && f.Rule != rule.Unmapped {
			out.facts = append(out.facts, fact{subject: subject{f.Conn, f.At, f.Rule.Name, f.Entity}, words: fmt.Sprint(f.Severity, f.Count, f.Blame)})
		}
	}
	out.from = s.From()
	return out, nil
}

func entityFact(s subject, e *model.Entity) fact {
	f := fact{subject: s, parent: e.Parent, words: fmt.Sprint(e.State, e.Wire.Known, e.Drawn.Known, e.Predicted.Known)}
	vectors := []event.Vec{e.Wire.Vec, e.Drawn.Vec, e.Predicted.Vec, {e.Yaw.Value, e.Pitch.Value, e.HeadYaw.Value}}
	if d := e.Display; d != nil {
		vectors = append(vectors, d.Now.Translation, d.Now.Scale)
		f.numbers = append(f.numbers, d.Now.LeftRotation[:]...)
	}
	for _, v := range vectors {
		f.numbers = append(f.numbers, v[:]...)
	}
	return f
}

func (f *fact) matches(other *fact) bool {
	same := f.parent == other.parent && f.words == other.words && len(f.numbers) == len(other.numbers)
	for i := 0; same && i < len(f.numbers); i++ {
		same = !(math.Abs(f.numbers[i]-other.numbers[i]) > tolerance) // NaN is as good as NaN
	}
	return same
}

// differences plays the draft, with no options, and names what it shows unlike the original.
func (d *draft) differences(want seen, w Window) ([]string, error) {
	log := ttap.NewMemory()
	err := errors.Join(d.writeTo(log), log.Finish())
	var got seen
	if err == nil {
		got, err = watch(replay.NewSession(log, replay.Options{}), w, false)
	}
	left := map[subject][]fact{}
	for _, f := range got.facts {
		left[f.subject] = append(left[f.subject], f)
	}
	var differences []string
	for _, f := range want.facts {
		f.entity, f.parent = d.summary.InClip(f.entity), d.summary.InClip(f.parent)
		others := left[f.subject]
		if len(others) == 0 || !f.matches(&others[0]) {
			differences = append(differences, f.String())
		}
		left[f.subject] = others[min(1, len(others)):]
	}
	for _, f := range got.facts {
		if len(left[f.subject]) > 0 {
			differences = append(differences, f.String())
		}
	}
	return differences, errors.Join(err, log.Close())
}
