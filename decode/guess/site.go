package guess

import (
	"math"
	"slices"
	"strconv"

	"ticktap/decode/value"
)

// These bound the tables of a game that puts its data in its keys.
const (
	maxColumns = 64
	maxSites   = 32
)

// site is a place in one kind of message that may hold entities, as a table:
// a row for each thing found there, and a column for each path within those.
type site struct {
	kind *kind
	// path leads to the collection. For a single thing, the columns' paths start at the message, and home leads to it.
	path, home string
	key        string
	// listed is true for a collection, and keyed if that is a map.
	listed, keyed bool
	packing       packing
	outer         *site
	rows          []*row
	columns       []*column
	index         map[string]*column
	// present is the messages that had the collection, even empty.
	present []*sample

	// id is nil if the key or index serves.
	id     *column
	pos    []*column
	tracks [][]*row
	// why is the evidence for the position.
	why          string
	moves, named bool
	steps        float64
	prefix       string
	// like is the site whose shape an empty list borrows.
	like *site
}

type row struct {
	*sample
	key   string
	outer *row
	cells []*node
}

type column struct {
	at int
	// holder is the path of the container, and holderKey the last key of that.
	path, key, holder, holderKey string
	inArray                      bool
	count, numbers, wholes       int
	low, high                    float64
}

func (r *row) cell(c *column) *node {
	if c == nil || c.at >= len(r.cells) {
		return nil
	}
	return r.cells[c.at]
}

func (r *row) number(c *column) (float64, bool) {
	if n := r.cell(c); n != nil && n.numeric {
		return n.number, true
	}
	return 0, false
}

func (c *column) numeric() bool { return c.numbers > 0 && c.numbers*10 >= c.count*9 }
func (c *column) whole() bool   { return c.wholes == c.numbers }

// survey lays the kind's messages out as tables.
func (k *kind) survey() {
	top := &site{kind: k, index: map[string]*column{}}
	k.sites, k.packings = []*site{top}, k.findPackings()
	for _, s := range k.samples {
		r := &row{sample: s}
		top.rows, top.present = append(top.rows, r), append(top.present, s)
		top.read(r, s.root, nil, "", "")
	}
}

// read enters a value into a row, or into the table of its collection.
func (s *site) read(r *row, n, holder *node, path, holderPath string) {
	k := s.kind
	if n.wrapped {
		if !k.wrapped && !s.listed {
			k.unwrap, k.wrapped = path, true
		}
		if s.listed || k.unwrap != path {
			return
		}
	}
	if !n.container() {
		s.set(r, n, holder, path, holderPath)
		return
	}
	if p := k.packings[path]; !s.listed && p.fits(n) {
		s.collect(r, p.unpack(n), path, false, p)
		for _, m := range n.members {
			if p.columns != nil && !slices.Contains(p.columns, m.key) {
				s.read(r, m, n, join(path, m.key), path)
			}
		}
		return
	}
	whole := path
	if s.listed {
		whole = extend(s.path+".*", path)
	}
	at := k.listAt(whole)
	isList := n.isList() && (holder != nil || !k.spread)
	isMap := n.kind == value.Object && (at >= 0 && k.sites[at].keyed || n.isMap(holder))
	if !isList && !isMap || s.listed && (path == "" || s.outer != nil) {
		for _, m := range n.members {
			s.read(r, m, n, join(path, m.key), path)
		}
		return
	}
	s.collect(r, n, whole, isMap, packing{})
}

func (k *kind) listAt(path string) int {
	return slices.IndexFunc(k.sites, func(s *site) bool { return s.listed && s.path == path })
}

// collect enters the members of a collection into its table.
func (s *site) collect(r *row, n *node, path string, keyed bool, p packing) {
	k := s.kind
	at := k.listAt(path)
	if at < 0 {
		if at = len(k.sites); at >= maxSites {
			return
		}
		k.sites = append(k.sites, &site{kind: k, path: path, key: n.key, listed: true, keyed: keyed, packing: p, index: map[string]*column{}})
		if s.listed {
			k.sites[at].outer = s
		}
	}
	list := k.sites[at]
	if len(list.present) == 0 || list.present[len(list.present)-1] != r.sample {
		list.present = append(list.present, r.sample)
	}
	for _, m := range n.members {
		if m.container() {
			member := &row{sample: r.sample, key: m.key, outer: r}
			list.rows = append(list.rows, member)
			list.read(member, m, n, "", "")
		}
	}
}

func (s *site) set(r *row, n, holder *node, path, holderPath string) {
	c := s.index[path]
	if c == nil {
		if len(s.columns) >= maxColumns {
			return
		}
		c = &column{at: len(s.columns), path: path, key: n.key, holder: holderPath, low: math.Inf(1), high: math.Inf(-1)}
		if names := s.packing.columns; c.at < len(names) {
			c.key = singular(names[c.at])
		}
		if holder != nil {
			c.inArray = holder.kind == value.Array
			if holderPath != "" {
				c.holderKey = holder.key
			}
		}
		s.index[path], s.columns = c, append(s.columns, c)
	}
	if len(r.cells) <= c.at {
		r.cells = append(r.cells, make([]*node, len(s.columns)-len(r.cells))...)
	}
	r.cells[c.at] = n
	if n.kind != value.Null {
		c.count++
	}
	if n.numeric {
		c.numbers, c.low, c.high = c.numbers+1, min(c.low, n.number), max(c.high, n.number)
		if n.whole() {
			c.wholes++
		}
	}
}

// free returns the columns that are no tag.
func (s *site) free() []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool {
		return !s.listed && slices.ContainsFunc(s.kind.tags, func(t tag) bool { return t.path == c.path })
	})
}

// siblings returns the numeric columns of the container that c is in.
func (s *site) siblings(c *column) []*column {
	return slices.DeleteFunc(s.free(), func(other *column) bool { return other.holder != c.holder || !other.numeric() })
}

// entity names one entity of one connection.
type entity struct {
	conn int
	id   string
}

func (s *site) entityBy(id *column, r *row) entity {
	switch {
	case id != nil:
		return entity{r.conn, r.cell(id).name()}
	case s.outer != nil:
		return entity{r.conn, s.outer.entity(r.outer).id + ":" + r.key}
	case s.listed:
		return entity{r.conn, r.key}
	}
	return entity{r.conn, s.home + "."}
}

func (s *site) entity(r *row) entity { return s.entityBy(s.id, r) }

// follow sorts the rows into one track for each id.
func (s *site) follow(id *column) [][]*row {
	return slices.DeleteFunc(groupBy(s.rows, func(r *row) entity { return s.entityBy(id, r) }),
		func(track []*row) bool { return s.entityBy(id, track[0]).id == "" })
}

// findID picks the column that recurs, is unique within a message, and sorts the other numbers into smooth tracks.
func (s *site) findID(among []*column) {
	s.id, s.tracks = nil, s.follow(nil)
	best := s.coherence(s.tracks, nil) - 0.1
	if s.keyed {
		return
	}
	for i, c := range among {
		if _, axis := axisOf(c.key); c.count*10 < len(s.rows)*9 || !c.whole() || axis >= 0 && len(c.key) == 1 || c.measures() {
			continue
		}
		tracks := s.follow(c)
		score := s.coherence(tracks, c) - 0.002*float64(i)
		switch {
		case len(tracks) == 0:
			continue
		case idWords.is(c.key) || c.key == "user_id":
			score += 0.35
		case idWords.has(c.key) && !parentWords.has(c.key):
			score += 0.25
		case len(tracks) == 1 && i > 0 && (c.numbers > 0 || !s.listed), typeWords.is(c.key):
			// A lone constant could be anything.
			continue
		}
		if score > best {
			best, s.id, s.tracks = score, c, tracks
		}
	}
}

// measures is true for a column whose name says that it is a quantity, such as dx or score.1.
func (c *column) measures() bool {
	return otherWords.has(c.key) || len(c.key) > 1 && velocityWords.has(c.key) && !idWords.has(c.key) ||
		c.inArray && (otherWords.has(c.holderKey) || velocityWords.has(c.holderKey))
}

// coherence is near 1 for tracks that each follow one thing.
func (s *site) coherence(tracks [][]*row, id *column) float64 {
	var steps, twice, rough, varying float64
	for _, track := range tracks {
		for i := 1; i < len(track); i++ {
			if steps++; track[i].sample == track[i-1].sample {
				twice++
			}
		}
	}
	for _, c := range s.columns {
		if c != id && c.numeric() && c.high > c.low {
			var travel, n float64
			eachStep(tracks, []*column{c}, func(st step) { travel, n = travel+st.Len(), n+1 })
			rough, varying = rough+min(1, 3*travel/max(n, 1)/(c.high-c.low)), varying+1
		}
	}
	return (steps-3*twice)/float64(max(1, len(s.rows))) - rough/max(varying, 1)
}

func isIndex(key string) bool {
	_, err := strconv.Atoi(key)
	return err == nil
}

// quantile sorts the numbers, and returns 0 if there are none.
func quantile(numbers []float64, share float64) float64 {
	if len(numbers) == 0 {
		return 0
	}
	slices.Sort(numbers)
	return numbers[int(share*float64(len(numbers)-1))]
}
