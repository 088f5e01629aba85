package vanilla

import (
	"ticktap/model"
	"ticktap/model/event"
)

type displayState struct{}

type displayWatch struct{}

func newDisplayState() *displayState                                 { return &displayState{} }
func (d *displayState) clone() *displayState                         { return d }
func (d displayWatch) clone() displayWatch                           { return d }
func (w *World) displayData(*event.Packet, *entity, *event.Metadata) {}
func (w *World) displayMove(*event.Packet, *entity, pose)            {}
func (w *World) tickDisplays(frozen bool)                            {}
func (w *World) forgetDisplays()                                     {}
func (w *World) describeDisplay(*model.Entity, *entity)              {}
