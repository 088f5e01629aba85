package vanilla

import (
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
)

// judged plays a report after a stroll to x = 2.5, and returns the kinds of its corrections and teleports.
func judged(t *testing.T, play func(*pilot)) string {
	s := newPilot(t, 769)
	s.stroll(10)
	play(s)
	corrections, teleports := s.verdicts()
	return strings.TrimSpace(corrections + " " + teleports)
}

func TestCorrectionThresholds(t *testing.T) {
	for _, c := range []struct {
		name                string
		under, over         float64
		wantUnder, wantOver string
		play                func(s *pilot, v float64)
	}{
		{"blocks off its path", 0.00009, 0.00011, "vanilla", "teleport", func(s *pilot, x float64) { s.put(2 + x) }},
		{"ticks since it was there", 40, 42, "vanilla", "teleport", func(s *pilot, n float64) { s.stroll(int(n)); s.put(2.5) }},
		{"degrees off its view, at a warp", 0.009, 0.011, "vanilla teleport", "teleport teleport", func(s *pilot, yaw float64) {
			s.put(90)
			s.stroll(2)
			s.place(event.PlayerTeleport{Pos: vec{90}, Look: event.Look{Yaw: yaw}})
		}},
		{"ms until a mount", 99, 101, "mount", "vanilla", func(s *pilot, n float64) {
			s.spawn(9, "pig", vec{2})
			s.put(2)
			s.wait(time.Duration(n) * ms)
			s.mount(9, me)
		}},
		{"ms since a command", 990, 1010, "command", "teleport", func(s *pilot, n float64) {
			s.client(&event.Command{Name: "hub"})
			s.wait(time.Duration(n) * ms)
			s.put(90)
		}},
		{"ticks until it comes again on a slow link", 17, 18, "vanilla vanilla", "vanilla resend", func(s *pilot, n float64) {
			s.ledger.Ping = model.Number(1300)
			s.put(2)
			s.stroll(int(n))
			s.put(2)
		}},
		{"ms since an anticheat's ping", 49, 51, "setback", "teleport", func(s *pilot, n float64) {
			s.server(&event.Probe{Token: -4})
			s.wait(time.Duration(n) * ms)
			s.place(event.PlayerTeleport{TeleportID: -7, Pos: vec{2.13}})
		}},
		{"blocks from its path to a setback", 1.24, 1.26, "setback", "teleport", func(s *pilot, y float64) { s.setBack(vec{2, y}) }},
		{"blocks from its boat's path to a setback", 3.49, 3.51, "setback", "teleport", func(s *pilot, y float64) { s.board(); s.setBack(vec{6, y}) }},
		{"blocks that its boat is moved", 9.9, 10.1, "vehicle", "teleport", func(s *pilot, x float64) {
			s.board()
			s.server(&event.VehicleMove{Pos: vec{7.5 + x}})
		}},
	} {
		for v, want := range map[float64]string{c.under: c.wantUnder, c.over: c.wantOver} {
			if got := judged(t, func(s *pilot) { c.play(s, v) }); got != want {
				t.Errorf("%v %s: got %q, want %q", v, c.name, got, want)
			}
		}
	}
	bothSides(t, "still correcting", 251*ms, 249*ms, func(d time.Duration) bool {
		s := newPilot(t, 767)
		s.stroll(10)
		s.put(2)
		s.wait(d)
		return s.entity(me).State == model.Correcting
	})
}
