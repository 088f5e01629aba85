package probe

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"time"

	"ticktap/model/event"
)

// The script keeps to the same limits.
const (
	// maxFrames covers a tenth of a second on any screen.
	maxFrames = 128
	// maxPositions is a tenth of a second of 1,300 entities at 60 frames a second.
	maxPositions = 8192
	// maxIDBytes is 64 characters of a JavaScript string in UTF-8.
	maxIDBytes = 3 * 64
	// maxBatch has room for those positions and 4,096 of the longest ids, with escapes.
	maxBatch = 2 << 20

	// positionSize is four float64: the index of an id, and x, y and z. A z of NaN is none.
	positionSize = 32
	// maxPageMillis is a year, which keeps a page's times far from overflow.
	maxPageMillis = 365 * 24 * 3600e3
)

var errBatch = errors.New("a batch is malformed or over the limits")

// batch is one message of the script. Its times are on the page's clock.
type batch struct {
	sent   time.Duration
	frames []frame
}

type frame struct {
	at   time.Duration
	seen event.Seen
}

// head is the JSON at the start of a batch, after its length.
type head struct {
	Sent   float64
	Local  string
	IDs    []string
	Frames []struct {
		At      float64
		Count   int
		Resumed bool
	}
}

func parseBatch(data []byte) (batch, error) {
	if len(data) < 4 || int64(binary.LittleEndian.Uint32(data)) > int64(len(data)-4) {
		return batch{}, errBatch
	}
	var h head
	end := 4 + int(binary.LittleEndian.Uint32(data))
	if json.Unmarshal(data[4:end], &h) != nil || h.Sent < 0 || h.Sent > maxPageMillis {
		return batch{}, errBatch
	}
	data = data[end:]
	hasLongID := slices.ContainsFunc(h.IDs, func(id string) bool { return len(id) > maxIDBytes })
	if hasLongID || len(h.Frames) > maxFrames || len(data) > maxPositions*positionSize {
		return batch{}, errBatch
	}
	b, last := batch{sent: millis(h.Sent)}, 0.0
	for _, f := range h.Frames {
		inOrder := f.At >= last && f.At <= h.Sent
		if !inOrder || f.Count < 0 || f.Count > len(data)/positionSize {
			return batch{}, errBatch
		}
		entities, err := h.entities(data[:f.Count*positionSize])
		if err != nil {
			return batch{}, err
		}
		b.frames, data, last = append(b.frames, frame{millis(f.At), event.Seen{Entities: entities, Resumed: f.Resumed}}), data[f.Count*positionSize:], f.At
	}
	return b, nil
}

func (h *head) entities(data []byte) ([]event.SeenEntity, error) {
	all := make([]event.SeenEntity, 0, len(data)/positionSize)
	for position := range slices.Chunk(data, positionSize) {
		number := func(i int) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(position[8*i:])) }
		index, pos := number(0), event.Vec{number(1), number(2), number(3)}
		if listed := index >= 0 && index < float64(len(h.IDs)); !listed {
			return nil, errBatch
		}
		if math.IsNaN(pos[2]) {
			pos[2] = 0
		}
		if id := h.IDs[int(index)]; id != "" {
			all = append(all, event.SeenEntity{ID: id, Pos: pos, Local: id == h.Local})
		}
	}
	return all, nil
}

func millis(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }
