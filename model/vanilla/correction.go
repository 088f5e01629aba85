package vanilla

import "ticktap/model/event"

type correctionWatch struct{}

func (c correctionWatch) clone() correctionWatch        { return c }
func (w *World) watchPlayer(*event.Packet, event.Event) {}
func (w *World) tickCorrections()                       {}
func (w *World) forgetCorrections()                     {}
func (w *World) endCorrections()                        {}
