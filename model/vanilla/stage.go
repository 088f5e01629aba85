package vanilla

import (
	"ticktap/model"
	"ticktap/model/event"
)

// Solids implements [model.Stage].
func (w *World) Solids(dst []model.Solid) []model.Solid {
	for _, e := range w.env.InOrder() {
		if s, ok := w.env.Solid(e); ok {
			dst = append(dst, s)
		}
	}
	return dst
}

// Blend implements [model.Stage].
func (w *World) Blend(id string) (from, to model.Box, ok bool) {
	if e := w.find(id); e != nil && e.Placed {
		return w.env.BlendBoxes(e)
	}
	return from, to, false
}

// Eyes implements [model.Stage].
func (w *World) Eyes() (at, ahead event.Vec, ok bool) { return w.env.Eyes() }
