package report

import (
	"testing"

	"ticktap/model"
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
