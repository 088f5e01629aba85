package vanilla

import "ticktap/model/event"

type followerWatch struct{}

type followerState struct{}

func (f followerWatch) clone() followerWatch               { return f }
func (w *World) followerMove(*event.Packet, *entity, pose) {}
func (w *World) followerGone(*entity)                      {}
func (w *World) tickFollowers()                            {}
func (w *World) forgetFollowers()                          {}
func (w *World) endFollowers()                             {}
