package rawbin

import (
	"cmp"
	"slices"
)

// leastLasting is the share of records whose id must have been seen before. Bullets last ten messages or so.
const leastLasting = 0.75

// row is one record of one message.
type row struct {
	data                 []byte
	conn, message, index int
}

// table is records that are sorted into tracks.
type table struct {
	rows []row
	// before gives the last row of the same entity, or -1.
	before []int
	fresh  int
}

func (f frame) rows(blobs []blob) (rows []row) {
	for m, b := range blobs {
		for i := range f.records(b.data) {
			rows = append(rows, row{b.data[f.head+i*f.stride:][:f.stride], b.conn, m, i})
		}
	}
	return rows
}

// track sorts rows by an id. It fails if that is twice in a message or doesn't last.
func track(rows []row, id view) (t table, ok bool) {
	type key struct {
		conn int
		id   float64
	}
	last := map[key]int{}
	t.rows = rows
	for i, r := range rows {
		k := key{r.conn, id.read(r.data)}
		j, known := last[k]
		if !known {
			j, t.fresh = -1, t.fresh+1
		}
		if known && rows[j].message == r.message || ratio(t.fresh, len(rows)) > 1-leastLasting {
			return t, false
		}
		last[k], t.before = i, append(t.before, j)
	}
	return t, true
}

// identity is the fields that sort the rows into the same tracks.
type identity struct {
	table
	ids []view
}

// identities returns each way to sort the rows into tracks. spend takes the work, and may refuse it.
func identities(rows []row, stride int, spend func(int) bool) (all []*identity) {
	for _, id := range counts(stride) {
		t, ok := track(rows, id)
		if !spend(trackCost * len(t.before)) {
			return nil
		}
		if !ok {
			continue
		}
		i := slices.IndexFunc(all, func(other *identity) bool { return slices.Equal(other.before, t.before) })
		if i < 0 {
			i, all = len(all), append(all, &identity{table: t})
		}
		all[i].ids = append(all[i].ids, id)
	}
	return all
}

// trackCost is the work of looking up an id, counted in readings of a number.
const trackCost = 8

// denseSpan is how many numbers there may be for each id that was seen, if ids are handed out in turn.
const denseSpan = 4

// identifier is a field that could be the id.
type identifier struct {
	view
	doubt int
}

// The doubts about an id.
const (
	inTurn = iota
	scattered
	oneValue
)

// choose picks the likeliest id that lies outside the position: one that is handed out in turn, early, and whole.
func (in *identity) choose(pos []column) (identifier, bool) {
	var all []identifier
	for _, v := range in.ids {
		inPosition := slices.ContainsFunc(pos, func(c column) bool { return c.overlaps(v) })
		if inPosition || v.size > 1 && v.big != pos[0].big {
			continue
		}
		id := identifier{view: v}
		if low, high, _ := in.bounds(v); high == low {
			id.doubt = oneValue
		} else if high-low > float64(denseSpan*in.fresh) {
			id.doubt = scattered
		}
		all = append(all, id)
	}
	if all == nil {
		return identifier{}, false
	}
	return slices.MinFunc(all, func(a, b identifier) int { return cmp.Or(a.doubt-b.doubt, a.at-b.at, b.size-a.size) }), true
}

// returns reports whether an entity is ever missing from a message and then comes back.
func (t table) returns() bool {
	latest, previous := map[int]int{}, map[int]int{}
	for i, r := range t.rows {
		if m, met := latest[r.conn]; !met || m != r.message {
			previous[r.conn], latest[r.conn] = m, r.message
		}
		if j := t.before[i]; j >= 0 && t.rows[j].message != previous[r.conn] {
			return true
		}
	}
	return false
}
