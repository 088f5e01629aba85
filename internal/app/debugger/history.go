package debugger

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"ticktap/internal/app/digest"
	"ticktap/model"
	"ticktap/model/event"
	"ticktap/replay"
)

const (
	// historySpan is how far back plots and trails reach. In heavy traffic they reach
	// only as far as historyWork does, so that a seek stays quick.
	historySpan, leastSpan = 8 * time.Second, time.Second
	historyWork            = 60_000
	momentEvery            = 25 * time.Millisecond
	// longestFrame is the longest step of playing that is sampled as it is, and not played again in finer ones.
	longestFrame = 300 * time.Millisecond
	// settling is how long a new display may wait for its first tick. The transform that it gets then is no change.
	settling = 100 * time.Millisecond
	// smallWorld is the most entities that are all remembered. Beyond it, only the watched one is.
	smallWorld = 128
)

// Moment is a connection at one time in the recent past.
type Moment struct {
	At       time.Duration
	Counters model.Counters
	Samples  []Sample
}

// Sample is an entity at a moment.
type Sample struct {
	ID                     string
	State                  model.State
	Wire, Drawn, Predicted model.Point
	// Seen is where the real client drew it, if one of its frames is known to have come at this moment.
	Seen model.Point
	// Model is where a display's transform puts it.
	Model model.Point
	// Turn is the rotation of a display's transform, or of a body, as an axis whose length is the angle in degrees.
	Turn, Scale model.Point
	Yaw, Pitch  model.Measure
	// Speed is that of the fastest corner of a display's model, as drawn.
	Speed, Error, Depth model.Measure
	// Updates counts the positions that have arrived.
	Updates int
	// Transformed is the packet that last gave a display a transform or started its blend.
	Transformed int

	box *model.Box
}

// Of returns the entity's sample, or nil.
func (m *Moment) Of(id string) *Sample {
	if i := slices.IndexFunc(m.Samples, func(s Sample) bool { return s.ID == id }); i >= 0 {
		return &m.Samples[i]
	}
	return nil
}

type history struct {
	moments        []Moment
	conn, revision int
	// only is the one entity that some moments hold, or empty if all hold all.
	only     string
	entities []model.Entity
}

// History returns the moments that lead up to the position, oldest first, and
// the span that they can cover. They hold the watched entity, and in a small
// world all others. They are valid until the next call.
func (d *Debugger) History(watched string) ([]Moment, time.Duration) {
	h, now := &d.history, d.session.Now()
	span := historySpan
	if reach := d.timeline.Reach(historyWork); reach < d.timeline.Head().Now() {
		span = min(max(reach.Truncate(time.Second), leastSpan), span)
	}
	h.moments = slices.DeleteFunc(h.moments, func(m Moment) bool { return m.At >= now || m.At < now-span })
	otherEntity := h.only != "" && h.only != watched
	stale := h.conn != d.ConnID() || h.revision != d.revision || otherEntity
	if stale || len(h.moments) == 0 || h.moments[0].At > max(now-span*3/4, 0)+longestFrame {
		*h = history{conn: d.ConnID(), revision: d.revision, entities: h.entities}
	}
	from := max(now-span, 0).Truncate(momentEvery)
	if n := len(h.moments); n > 0 {
		from = h.moments[n-1].At.Truncate(momentEvery) + momentEvery
	}
	// In a large live world, playing a slow frame again would make the next one slow too.
	coarse := h.only != "" && d.live && d.session == d.timeline.Head()
	if now-from > longestFrame && !coarse || len(h.moments) == 0 {
		past := d.timeline.Fork(from)
		// What can't be read has been reported by the head, which came this way first.
		for at := from; at < now && past.PlayTo(at) == nil; at += momentEvery {
			h.take(past, watched)
		}
	}
	h.take(d.session, watched)
	return h.moments, span
}

func (h *history) take(s *replay.Session, watched string) {
	m := Moment{At: s.Now()}
	if c := s.Connection(h.conn); c != nil {
		m.Counters, h.entities = c.Ledger.Counters, h.entities[:0]
		if c.World.Status().Entities <= smallWorld {
			h.entities = c.World.Entities(h.entities)
		} else {
			e, _ := c.World.Entity(watched)
			h.entities, h.only = append(h.entities, e), watched
		}
		m.Samples = make([]Sample, len(h.entities))
		for i := range h.entities {
			e := &h.entities[i]
			if strings.HasSuffix(e.Type, "_display") {
				*e, _ = c.World.Entity(e.ID)
			}
			if m.Samples[i] = sampleOf(e); e.Display != nil {
				m.Samples[i].Speed = h.modelSpeed(&m.Samples[i], m.At)
			}
		}
	}
	h.moments = append(h.moments, m)
	for i := range m.Samples {
		h.placeSeen(&h.entities[i], m.At)
	}
}

// placeSeen puts a seen position at the moment nearest to its frame, which may have been reported late.
func (h *history) placeSeen(e *model.Entity, now time.Duration) {
	if !e.Seen.Known {
		return
	}
	at := now - time.Duration(e.SeenAgeMS.Value*float64(time.Millisecond))
	i, _ := slices.BinarySearchFunc(h.moments, at-momentEvery/2, func(m Moment, t time.Duration) int { return cmp.Compare(m.At, t) })
	if i < len(h.moments) && h.moments[i].At-at <= momentEvery {
		if s := h.moments[i].Of(e.ID); s != nil {
			s.Seen = e.Seen
		}
	}
}

func sampleOf(e *model.Entity) Sample {
	s := Sample{
		ID: e.ID, State: e.State, Wire: e.Wire, Drawn: e.Drawn, Predicted: e.Predicted,
		Yaw: e.Yaw, Pitch: e.Pitch, Speed: e.Speed, Error: e.Error, Depth: e.Depth, Updates: e.Updates,
	}
	if e.Rot != nil {
		s.Turn = digest.Turn(*e.Rot)
	}
	if d := e.Display; d != nil && (d.Shown || e.Age >= settling) {
		both := model.Pose{Rot: d.Now.LeftRotation}.Compose(model.Pose{Rot: d.Now.RightRotation})
		s.Model, s.Turn, s.Scale = d.Origin, digest.Turn(both.Rot), model.At(d.Now.Scale)
		s.Transformed = max(d.Packets.Translation, d.Packets.Scale, d.Packets.LeftRotation, d.Packets.RightRotation, d.Packets.Delay)
		// A billboard turns with the camera, which is no motion of its own.
		if s.box = e.Box; d.Billboard != event.BillboardFixed && d.Origin.Known {
			s.box = &model.Box{Corner: d.Origin.Vec}
		}
	}
	return s
}

// modelSpeed measures against the last moment that is a whole step back, because a shorter time would magnify rounding.
func (h *history) modelSpeed(s *Sample, at time.Duration) model.Measure {
	for i := range slices.Backward(h.moments) {
		if m := &h.moments[i]; at-m.At >= momentEvery {
			if before := m.Of(s.ID); before != nil && before.box != nil && s.box != nil {
				from, to, most := before.box.Corners(), s.box.Corners(), 0.0
				for corner := range from {
					most = max(most, model.Distance(&from[corner], &to[corner]))
				}
				return model.Number(most / (at - m.At).Seconds())
			}
			break
		}
	}
	return model.Measure{}
}
