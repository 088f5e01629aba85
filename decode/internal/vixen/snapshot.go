package vixen

import (
	"errors"
	"fmt"
)

// narrowestDifference is the least width of a lane that is sent as a difference.
const narrowestDifference = 9

// codes are the lanes of one of the engine's components.
type codes [maxLanes]uint32

// change is one record of a snapshot.
type change struct {
	id, index uint32
	// at is the tick of its value, and back how far before that its base is, or 0 if it is whole.
	at, back uint32
	codes    codes
	// relative has a bit for each lane whose code is added to the base's.
	relative uint8
}

// snapshot is a message split into records. That needs no bases, so nothing changes until all of it is known to fit.
type snapshot struct {
	removed []uint32
	changes []change
}

var (
	errShort = errors.New("it ends within a record")
	errLong  = errors.New("bits are left after its last record")
)

// parse reads what follows the tick.
func (s *snapshot) parse(r reader, tick uint32, types []component) error {
	s.removed, s.changes = s.removed[:0], s.changes[:0]
	for r.flag() {
		if s.removed = append(s.removed, r.varint()); len(s.removed) > maxEntities {
			return errTooMany
		}
	}
	for r.flag() {
		c := change{id: r.varint(), index: r.varint(), at: tick}
		switch {
		case r.bad:
			return errShort
		case c.id == 0:
			return errors.New("a record has the id 0")
		case c.index >= uint32(len(types)):
			return fmt.Errorf("a record has the unknown component index %d", c.index)
		case len(s.changes) >= maxEntities*int(foreign):
			return errTooMany
		}
		t := &types[c.index]
		if t.last {
			return nil
		}
		if len(t.lanes) == 0 {
			return fmt.Errorf("%.80q has no lanes, and a priority that puts it before the poses", t.name)
		}
		c.read(&r, t.lanes)
		s.changes = append(s.changes, c)
	}
	if r.bad {
		return errShort
	}
	if r.left() >= 8 || r.bits(uint8(r.left())) != 0 {
		return errLong
	}
	return nil
}

func (c *change) read(r *reader, lanes []lane) {
	if aged := r.flag(); aged {
		c.at -= r.varint()
	}
	if isDelta := r.flag(); isDelta {
		c.back = r.bits(4) + 1
	}
	for i := 0; i < len(lanes) && !r.bad; i++ {
		code, relative := uint32(0), true
		if c.back == 0 {
			code, relative = r.bits(lanes[i].width), false
		} else if changed := r.flag(); changed {
			code, relative = readChanged(r, lanes[i])
		}
		if i >= maxLanes {
			continue // only the game's own types have so many
		}
		if c.codes[i] = code; relative {
			c.relative |= 1 << i
		}
	}
}

func readChanged(r *reader, l lane) (code uint32, relative bool) {
	const sentWhole = 3
	if l.numeric && l.width >= narrowestDifference {
		if size := r.bits(2); size != sentWhole {
			zigzag := r.bits(4 << size)
			return zigzag>>1 ^ -(zigzag & 1), true
		}
	}
	return r.bits(l.width), false
}
