package client

import (
	"math"

	"ticktap/model/event"
)

// maxChunks bounds the set of loaded columns. The largest view distance loads about 4,500.
const maxChunks = 100_000

type column struct{ x, z int32 }

// chunks is the set of loaded columns. Until a source has shown one, all count as loaded.
type chunks struct {
	loaded map[column]struct{}
	// unsure is true after lost traffic, until the world is emptied.
	unsure bool
	// version changes with the set.
	version uint32
}

// chunkCache spares an entity the lookup while it and the set stay as they are.
type chunkCache struct {
	column
	version uint32
	loaded  bool
}

func (c *chunks) update(e *event.Chunk) {
	if c.unsure {
		return
	}
	if c.loaded == nil && e.Loaded {
		c.loaded = map[column]struct{}{}
	}
	c.version++
	if !e.Loaded {
		delete(c.loaded, column{e.X, e.Z})
	} else if len(c.loaded) < maxChunks {
		c.loaded[column{e.X, e.Z}] = struct{}{}
	}
}

// loaded reports whether e is somewhere that the client ticks. Players tick anywhere.
func (w *World) loaded(e *Entity) bool {
	if w.chunks.loaded == nil {
		return true
	}
	at := column{int32(math.Floor(e.Pose.Pos[0] / 16)), int32(math.Floor(e.Pose.Pos[2] / 16))}
	if e.chunk.column != at || e.chunk.version != w.chunks.version {
		_, loaded := w.chunks.loaded[at]
		e.chunk = chunkCache{at, w.chunks.version, loaded || e.IsPlayer()}
	}
	return e.chunk.loaded
}
