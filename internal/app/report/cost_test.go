package report

import (
	"strconv"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

func TestAModelOfCheapPartsStandsOut(t *testing.T) {
	const over = 10 * time.Second
	l := model.NewLedger()
	var present []model.Entity
	add := func(id, kind, parent, packet string, packets, bytes int) {
		e := model.Entity{ID: id, Type: kind, Parent: parent, Age: over}
		for range packets {
			e.Add(bytes)
			l.Carry(&event.Packet{Number: 1, Name: packet, Bytes: bytes})
		}
		present = append(present, e)
	}
	add("1", "player", "", "move", 200, 10)
	add("2", "player", "", "move", 300, 10)
	add("3", "item_display", "1", "metadata", 10, 10)
	for i := range 300 {
		add(strconv.Itoa(100+i), "item_display", "9", "metadata", 10, 30)
	}
	cost := newCost(l, present, over)
	var p page
	p.cost(cost)
	const want = `
  cost                                    packets/s  bytes/s  share
  in all     from the server                  351.0     9510   100%
  by packet  metadata                         301.0     9010    95%
             move                              50.0      500     5%
  by entity  300 × item_display riding 9      300.0     9000    95%
             2 × player, such as 2             50.0      500     5%
             item_display 3                     1.0       10     0%
`
	if p.String() != want {
		t.Error(p.String())
	}
	if len(cost.Entities) != listedEntities || cost.Entities[0].ID != "2" {
		t.Errorf("%d single entities, starting with %v", len(cost.Entities), cost.Entities[0])
	}
}
