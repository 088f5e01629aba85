package model

import (
	"strconv"
	"testing"
	"time"

	"ticktap/model/event"
)

func TestCostsByPacket(t *testing.T) {
	l := NewLedger()
	for i, name := range []string{"chunk", "move", "move", "move", "move"} {
		l.Carry(&event.Packet{Number: i + 1, At: time.Second, Name: name, Bytes: 30 - 20*min(i, 1)})
	}
	got := l.PacketCosts(3 * time.Second)
	if packets, bytes := got[0].PerSecond(); len(got) != 2 || got[0].Name != "move" || packets != 2 || bytes != 20 {
		t.Errorf("%+v", got)
	}
}

func TestOnlyTheCostliestEntitiesAreRemembered(t *testing.T) {
	l := NewLedger()
	for i := range 1000 {
		l.Retire(Cost{Name: strconv.Itoa(i), Traffic: Traffic{Bytes: i * 7 % 1000}})
	}
	got := l.EntityCosts([]Entity{{ID: "here", Traffic: Traffic{Bytes: 5000}}})
	if len(got) != maxRetired+1 || got[0].Name != "here" || got[1].Bytes != 999 || got[maxRetired].Bytes != 1000-maxRetired {
		t.Errorf("%+v", got)
	}
}
