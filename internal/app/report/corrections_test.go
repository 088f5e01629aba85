package report

import (
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestTableOfMoves(t *testing.T) {
	l := model.NewLedger()
	l.Mode("vault", 0)
	l.Mode("vault", 1)
	l.Mark("vault", 1)
	l.Correct(model.Correction{Distance: model.Number(0.04)})
	l.Mark("", 2)
	l.Mode("slide", 2)
	l.Correct(model.Correction{})
	l.Mode("vault", 3)
	var c Connection
	var p page
	c.addCorrections(l)
	p.moves(c.Segments, true)
	const want = `
  move   runs  corrections  per run  largest
  vault     2            1      0.5     0.04
  slide     1            1      1.0  unknown
`
	if p.String() != want {
		t.Error(p.String())
	}
}

func TestCorrectionsAndTeleportsAreListedApart(t *testing.T) {
	l := model.NewLedger()
	to := model.At(event.Vec{1, 64, -2.5})
	l.Teleported(model.Teleport{Kind: model.TeleportJoin, To: to, Packet: 3})
	l.Teleported(model.Teleport{At: time.Second, Kind: model.TeleportCommand, From: model.At(event.Vec{12346, 64, -2.5}), To: to, Distance: model.Number(12345), Packet: 9})
	for i, distance := range []float64{3, 0.1, 5, 4, 0.2, 7, 6} {
		l.Correct(model.Correction{At: time.Duration(i) * time.Second, Kind: "setback", To: to, Distance: model.Number(distance), Ping: model.Number(42)})
	}
	var c Connection
	var p page
	c.addCorrections(l)
	p.corrections(c.Corrections, false)
	p.teleports(c.Teleports)
	const want = `
  corrected  distance  to                 ping
  0:00.000          3  1.00 64.00 -2.50  42 ms  setback
  0:02.000          5  1.00 64.00 -2.50  42 ms  setback
  0:03.000          4  1.00 64.00 -2.50  42 ms  setback
  0:05.000          7  1.00 64.00 -2.50  42 ms  setback
  0:06.000          6  1.00 64.00 -2.50  42 ms  setback
  and 2 more, none larger; --format json lists them

  teleported  distance  to                kind
  0:01.000       12345  1.00 64.00 -2.50  command
`
	if p.String() != want {
		t.Error(p.String())
	}
	expectJSON(t, &Report{Connections: []Connection{c}}, map[string]string{
		"connections.0.teleports.0": `{"at_ms":0,"kind":"join","from":null,"to":[1,64,-2.5],"distance":null,"packet":3}`,
	})
}
