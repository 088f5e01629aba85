package vixen

import (
	"errors"
	"math"
	"slices"
	"strconv"

	"ticktap/model/event"
)

const (
	// maxEntities bounds memory, as the model does.
	maxEntities = 100_000
	// remembered is how many values of a component the engine's client keeps as bases.
	remembered = 16
	// The ranges that the engine quantises: metres, a quaternion's smaller members, and metres or radians a second.
	positionRange, memberRange, velocityRange = 1000, 0.70710678, 64
)

var (
	errTooMany = errors.New("it has more than 100,000 entities")
	errNoBase  = errors.New("a record is a difference from a value that was not recorded or not read")
)

// history is a ring of one component's last values, in order of arrival.
type history struct {
	// ticks are kept apart from values, so that the search for a base reads little memory.
	ticks  [remembered]uint32
	values []codes
	oldest int
	// of is the type that they have, by its index.
	of uint32
}

func (h *history) add(at uint32, v *codes) {
	if n := len(h.values); n < remembered {
		h.ticks[n], h.values = at, append(h.values, *v)
		return
	}
	h.ticks[h.oldest], h.values[h.oldest], h.oldest = at, *v, (h.oldest+1)%remembered
}

func (h *history) newest() *codes {
	return &h.values[(h.oldest+len(h.values)-1)%remembered]
}

// take adds the value of a record, unless its base is missing.
func (h *history) take(c *change, lanes []lane) bool {
	if h.of != c.index {
		*h = history{of: c.index} // a transform with other axes
	}
	if c.back == 0 {
		h.add(c.at, &c.codes)
		return true
	}
	// Ticks can repeat, and the engine then takes the oldest.
	for i := range h.values {
		place := uint(h.oldest+i) % remembered
		if h.ticks[place] != c.at-c.back {
			continue
		}
		v, base := c.codes, &h.values[place]
		for j, l := range lanes {
			if c.relative>>j&1 == 1 {
				v[j] = (v[j] + base[j]) & uint32(1<<uint64(l.width)-1)
			}
		}
		h.add(c.at, &v)
		return true
	}
	return false
}

type entity struct {
	id        string
	histories [foreign]history
	// changed has a bit for each role that the present snapshot gave a value, and listed is true if that mentions it.
	changed uint8
	listed  bool
}

// entities is what the engine's client holds.
type entities struct {
	byID map[uint32]*entity
	// player is the number that the welcome gave, and self the id of an entity that it owns, or 0.
	player, self uint32
	listed       []*entity
}

func (w *entities) clone() entities {
	twin := entities{byID: make(map[uint32]*entity, len(w.byID)), player: w.player, self: w.self}
	for id, e := range w.byID {
		e = new(*e)
		for i := range e.histories {
			e.histories[i].values = slices.Clone(e.histories[i].values)
		}
		twin.byID[id] = e
	}
	return twin
}

// forget drops the values that lost traffic may have outdated.
func (w *entities) forget() {
	for _, e := range w.byID {
		e.histories = [foreign]history{}
	}
}

func idText(id uint32) string { return strconv.FormatUint(uint64(id), 10) }

// apply takes a snapshot, and adds what it changes to out. It leaves out the records that it returns an error for.
func (w *entities) apply(s *snapshot, types []component, out *event.Snapshot) (err error) {
	for _, id := range s.removed {
		// A removal is repeated until it is acknowledged.
		if e := w.byID[id]; e != nil {
			out.Removed = append(out.Removed, e.id)
			delete(w.byID, id)
		}
		if id == w.self {
			w.self = 0
		}
	}
	w.listed = w.listed[:0]
	for i := range s.changes {
		if failed := w.take(&s.changes[i], &types[s.changes[i].index]); failed != nil {
			err = failed
		}
	}
	for _, e := range w.listed {
		out.Entities = append(out.Entities, event.Update{ID: e.id})
		e.describe(&out.Entities[len(out.Entities)-1], types)
		e.changed, e.listed = 0, false
	}
	return err
}

func (w *entities) take(c *change, t *component) error {
	e := w.byID[c.id]
	if e == nil {
		if len(w.byID) >= maxEntities {
			return errTooMany
		}
		e = &entity{id: idText(c.id)}
		w.byID[c.id] = e
	}
	if !e.listed {
		e.listed, w.listed = true, append(w.listed, e)
	}
	if t.role == foreign {
		return nil
	}
	h := &e.histories[t.role]
	if !h.take(c, t.lanes) {
		return errNoBase
	}
	e.changed |= 1 << t.role
	if owned := t.role == spawn && w.player != 0 && h.newest()[2] == w.player; owned && w.self == 0 {
		w.self = c.id
	}
	return nil
}

func (e *entity) describe(u *event.Update, types []component) {
	if e.changed&(1<<spawn) != 0 {
		c := e.histories[spawn].newest()
		u.Set, u.Type = u.Set|event.PartType|event.PartLabel, "prefab_"+idText(c[0])
		if owner := c[2]; owner != 0 {
			u.Label = "player " + idText(owner)
		}
	}
	if e.changed&(1<<parent) != 0 {
		u.Set |= event.PartParent
		if id := e.histories[parent].newest()[0]; id != 0 {
			u.Parent = idText(id)
		}
	}
	// A body's state is its pose and its velocity together, whichever of them changed.
	if e.changed&(1<<transform|1<<rigidBody) == 0 {
		return
	}
	if h := &e.histories[transform]; len(h.values) > 0 {
		describePose(u, h.newest()[:], types[h.of].parts)
	}
	if h := &e.histories[rigidBody]; len(h.values) > 0 {
		describeBody(u, h.newest())
	}
}

// dequantise gives the number, as the engine's float32, that a code of so many bits stands for within ±limit.
func dequantise(code uint32, limit float64, width uint8) float64 {
	// The conversion keeps the product from being fused with the sum, which would round otherwise.
	return float64(float32(float64(float64(code)/float64(int(1)<<width-1)*(2*limit)) - limit))
}

func describePose(u *event.Update, c []uint32, parts event.Parts) {
	u.Set |= parts
	for axis := range u.Pos {
		if parts.Has(event.PartX << axis) {
			u.Pos[axis], c = dequantise(c[0], positionRange, 16), c[1:]
		}
	}
	if parts.Has(event.PartRot) {
		u.Rot, c = rotation(c), c[4:]
	}
	u.Teleport = int64(c[0])
}

// rotation reads a quaternion that was sent as the place of its largest member, and the other three.
func rotation(c []uint32) (q event.Quat) {
	dropped, members, sum := int(c[0]), c[1:], 0.0
	for i := range q {
		if i != dropped {
			q[i], members = dequantise(members[0], memberRange, 10), members[1:]
			sum += q[i] * q[i]
		}
	}
	if sum <= 1 {
		q[dropped] = math.Sqrt(1 - sum)
		return q
	}
	for i := range q {
		q[i] /= math.Sqrt(sum)
	}
	return q
}

func describeBody(u *event.Update, c *codes) {
	u.Set, u.Body = u.Set|event.PartBody|event.PartVel|event.PartAngVel, true
	// Zero has no code, so only this bit tells of a rest.
	if resting := c[6] == 1; resting {
		return
	}
	for axis := range u.Vel {
		u.Vel[axis], u.AngVel[axis] = dequantise(c[axis], velocityRange, 12), dequantise(c[3+axis], velocityRange, 12)
	}
}
