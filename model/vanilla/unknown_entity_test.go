package vanilla

import (
	"testing"

	"ticktap/model"
	"ticktap/model/rule"
)

func TestUnknownEntity(t *testing.T) {
	s := newScene(t, 769)
	s.spawn(2, "pig", vec{})
	s.move(2, 1)
	if got := s.ledger.Findings(); len(got) != 0 || s.entity(2).Traffic != (model.Traffic{Packets: 2, Bytes: 20}) {
		t.Errorf("%+v, %+v", got, s.entity(2).Traffic)
	}
	s.move(9, 1)
	s.move(9, 1)
	if f := s.raised(rule.UnknownEntity, "entity 9"); f.Count != 2 || f.Severity != rule.Info {
		t.Errorf("%+v", f)
	}
}
