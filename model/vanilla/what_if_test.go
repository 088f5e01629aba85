package vanilla

import (
	"testing"

	"ticktap/model"
	"ticktap/model/event"
)

func whatIf(t *testing.T, protocol int, changes ...Change) *scene {
	return newSceneWith(t, protocol, Options{WhatIf: &WhatIf{changes}})
}

// animate sends a frame and a move every 3 ticks, and returns how the display is drawn in each tick.
func animate(s *scene, blend, glide int32) (drawn [][2]vec) {
	s.spawn(7, "block_display", vec{})
	s.server(&event.Metadata{ID: 7, Set: event.FieldContent, Content: "stone"})
	if glide > 0 {
		s.glide(7, glide)
	}
	s.ticks(3)
	for i := range 30 {
		if i%3 == 0 {
			frame := &event.Metadata{ID: 7, Set: event.FieldStartDelay | event.FieldTranslation, Duration: blend}
			if frame.Translation[1] = float64(i+3) / 10; blend > 0 {
				frame.Set |= event.FieldDuration
			}
			if s.server(frame); frame.Duration != blend {
				s.Fatal("the packet was changed")
			}
			s.move(7, 0.3)
		}
		s.ticks(1)
		e := s.entity(7)
		drawn = append(drawn, [2]vec{e.Drawn.Vec, e.Display.Now.Translation})
		s.ledger = s.ledger.Clone()
		s.world = s.world.Clone(s.ledger).(*World)
	}
	return drawn
}

func TestAWhatIfIsDrawnAsIfItHadBeenSent(t *testing.T) {
	want := animate(newScene(t, 769), 3, 3)
	for _, sent := range []int32{0, 1, 9} {
		s := whatIf(t, 769, Change{Field: event.FieldDuration, Ticks: 3}, Change{Field: event.FieldTeleportDuration, Ticks: 3})
		for i, got := range animate(s, sent, sent) {
			if got != want[i] {
				t.Fatalf("with %d sent, tick %d is %v, want %v", sent, i, got, want[i])
			}
		}
		if f := s.ledger.Findings(); len(f) > 0 {
			t.Errorf("with %d sent: %+v", sent, f)
		}
	}
}

func TestAWhatIfPicksByTheDataThatComesWithIt(t *testing.T) {
	s := whatIf(t, 769, Change{Field: event.FieldDuration, Ticks: 2, Text: "all"}, Change{Field: event.FieldDuration, Ticks: 5, Text: "doors",
		Picks: func(e *model.Entity) bool { return e.Label == "door" && e.Display.Duration == 1 }})
	for id, label := range map[int32]string{7: "door", 8: "wall"} {
		s.spawn(id, "block_display", vec{})
		s.server(&event.Metadata{ID: id, Set: event.FieldContent | event.FieldDuration, Content: label, Duration: 1})
		s.ticks(2)
		s.server(&event.Metadata{ID: id, Set: event.FieldDuration, Duration: 9})
	}
	s.ticks(2)
	if door, wall := s.entity(7).Display.Duration, s.entity(8).Display.Duration; door != 5 || wall != 2 {
		t.Errorf("the door has %d, and the wall %d", door, wall)
	}
	if got := s.world.Status().Assumes; got != "what if all, on 2 displays; what if doors, on 1 display" {
		t.Error(got)
	}
}

func TestAWhatIfMakesNoBlendOfAStartPose(t *testing.T) {
	s := whatIf(t, 769, Change{Field: event.FieldDuration, Ticks: 3})
	s.spawn(7, "block_display", vec{})
	s.server(&event.Metadata{ID: 7, Set: event.FieldContent, Content: "stone"})
	pose := &event.Metadata{ID: 7, Set: event.FieldStartDelay | event.FieldDuration | event.FieldTranslation}
	pose.Translation[1] = 2
	s.server(pose)
	s.ticks(10)
	s.world.End()
	if f := s.ledger.Findings(); len(f) > 0 {
		t.Errorf("%+v", f)
	}
}

func TestNoWhatIfMakesADisplayGlideBeforeItCould(t *testing.T) {
	s := whatIf(t, 763, Change{Field: event.FieldTeleportDuration, Ticks: 3, Text: "gliding"})
	s.spawn(7, "block_display", vec{})
	s.move(7, 3)
	s.expectPath(7, 3)
	if got := s.world.Status().Assumes; got != "what if gliding, on 0 displays" {
		t.Error(got)
	}
}
