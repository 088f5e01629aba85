package msgpack

import (
	"bytes"
	"maps"

	"github.com/tinylib/msgp/msgp"
)

const (
	// A record's id takes the place of the integers from firstID to lastID.
	firstID, lastID = 0x40, 0x7f
	// maxDefined bounds the bytes of definitions kept for a sender that never repeats one.
	maxDefined = 1 << 20
)

// shape is the keys of a record. It never changes, so clones share it.
type shape struct {
	keys [][]byte
	// wide says that a second byte of the id follows each use.
	wide bool
}

// records holds msgpackr's record definitions.
type records struct {
	byID map[[2]byte]shape
	// byText saves allocating for senders that define their records anew in each message.
	byText  map[string][][]byte
	defined int
}

func (r *records) clone() records { return records{byID: maps.Clone(r.byID), defined: r.defined} }

func (r *records) trim() {
	if r.defined > maxDefined {
		*r = records{}
	}
}

// define reads the keys that follow a definition's id, and then the first record.
func (d *Decoder) define(id []byte) error {
	start, r := d.rest, &d.records
	if err := d.keys(func([]byte) {}); err != nil {
		return err
	}
	text := start[:len(start)-len(d.rest)]
	keys, ok := r.byText[string(text)]
	if !ok {
		d.rest = start
		if err := d.keys(func(key []byte) { keys = append(keys, bytes.Clone(key)) }); err != nil {
			return err
		}
		if r.byText == nil {
			r.byText = map[string][][]byte{}
		}
		r.byText[string(text)] = keys
		r.defined += len(text)
	}
	if r.byID == nil {
		r.byID = map[[2]byte]shape{}
	}
	full := [2]byte{id[0]&0x3f | firstID}
	if len(id) > 1 {
		// The first byte alone must lead to the second.
		r.byID[full] = shape{r.byID[full].keys, true}
		full[1] = id[1]
	}
	r.byID[full] = shape{keys, len(id) > 1}
	return d.record(keys)
}

func (d *Decoder) keys(each func([]byte)) error {
	n, err := take(d, msgp.ReadArrayHeaderBytes)
	for ; n > 0 && err == nil; n-- {
		var key []byte
		if key, err = d.key(); err == nil {
			each(key)
		}
	}
	return err
}

// reference reads the id of a defined record, if one is next.
func (d *Decoder) reference() ([][]byte, bool) {
	lead := d.rest[0]
	if lead < firstID || lead > lastID {
		return nil, false
	}
	s, ok := d.records.byID[[2]byte{lead}]
	size := 1
	if s.wide && len(d.rest) > 1 {
		s, ok = d.records.byID[[2]byte{lead, d.rest[1]}]
		size = 2
	}
	if ok {
		d.rest = d.rest[size:]
	}
	return s.keys, ok
}

func (d *Decoder) record(keys [][]byte) error {
	d.doc.BeginObject()
	for _, key := range keys {
		d.doc.Key(key)
		if err := d.value(); err != nil {
			return err
		}
	}
	d.doc.End()
	return nil
}
