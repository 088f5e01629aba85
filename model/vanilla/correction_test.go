package vanilla

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/rule"
)

// pilot is a scene whose client walks, and answers teleports as its version does.
type pilot struct {
	*scene
	protocol int
	at       pose
	id       int32
}

func newPilot(t *testing.T, protocol int) *pilot {
	return &pilot{scene: newScene(t, protocol), protocol: protocol, id: 1}
}

func (s *pilot) endTick() {
	if s.protocol >= 768 {
		s.client(&event.TickEnd{})
	}
}

func (s *pilot) step(by vec) {
	s.ticks(1)
	s.at.pos = s.at.pos.Add(by)
	s.client(&event.PlayerMove{HasPos: true, HasLook: true, Pos: s.at.pos, Look: s.at.Look})
	s.endTick()
}

// stroll goes a quarter of a block along x each tick.
func (s *pilot) stroll(ticks int) {
	for range ticks {
		s.step(vec{0.25})
	}
}

func (s *pilot) stand(ticks int) {
	for i := 1; i <= ticks; i++ {
		if s.ticks(1); i%20 == 0 {
			s.client(&event.PlayerMove{HasPos: true, Pos: s.at.pos})
		}
		s.endTick()
	}
}

func (s *pilot) board() {
	s.spawn(9, "boat", s.at.pos)
	s.mount(9, me)
	for range 10 {
		s.ticks(1)
		s.at.pos[0] += 0.5
		s.client(&event.VehicleMove{Pos: s.at.pos})
		s.endTick()
	}
}

// offer sends a teleport, with the server's next id unless it has one.
func (s *pilot) offer(t event.PlayerTeleport) int32 {
	if t.TeleportID == 0 {
		s.id++
		t.TeleportID = s.id
	}
	s.server(&t)
	s.at = s.at.resolve(pose{t.Pos, t.Look}, t.Relative)
	return t.TeleportID
}

func (s *pilot) answer(id int32) {
	confirm, move := &event.Confirm{TeleportID: id}, &event.PlayerMove{HasPos: true, HasLook: true, Pos: s.at.pos, Look: s.at.Look}
	switch s.protocol {
	case 768:
		s.client(move, confirm)
	case 777:
		s.client(&event.Confirm{TeleportID: id, HasPos: true, Pos: s.at.pos, Look: s.at.Look})
	default:
		s.client(confirm, move)
	}
}

func (s *pilot) place(t event.PlayerTeleport) { s.answer(s.offer(t)) }
func (s *pilot) put(x float64)                { s.place(event.PlayerTeleport{Pos: vec{x}, Look: s.at.Look}) }
func (s *pilot) tp(x float64)                 { s.place(event.PlayerTeleport{Pos: vec{x}, Relative: relativeView}) }

func (s *pilot) setBack(pos vec) {
	s.server(&event.Probe{Token: -4})
	s.place(event.PlayerTeleport{TeleportID: -81723, Pos: pos, Relative: relativeView})
	s.server(&event.Probe{Token: -5})
}

// verdicts names the corrections, and the teleports after the scene's own join.
func (s *pilot) verdicts() (corrections, teleports string) {
	s.world.End()
	for _, c := range s.ledger.Corrections() {
		corrections += " " + c.Kind
	}
	for _, t := range s.ledger.Teleports()[1:] {
		teleports += " " + string(t.Kind)
	}
	return strings.TrimSpace(corrections), strings.TrimSpace(teleports)
}

func (s *pilot) raised(r *rule.Rule) []model.Finding {
	return slices.DeleteFunc(s.ledger.Findings(), func(f model.Finding) bool { return f.Rule != r })
}

// In each report the player has first strolled to x = 2.5.
var placementReports = []struct {
	name, corrections, teleports string
	play                         func(*pilot)
}{
	{"pulled back", "vanilla", "", func(s *pilot) { s.put(2) }},
	{"pulled back twice to one place", "vanilla vanilla", "", func(s *pilot) { s.put(2); s.stroll(2); s.put(2) }},
	{"sent to a place it never reported", "", "teleport", func(s *pilot) { s.put(2.1) }},
	{"pulled back 1.9 s", "vanilla", "", func(s *pilot) { s.stroll(39); s.put(2.5) }},
	{"sent to where it was 2.1 s ago", "", "teleport", func(s *pilot) { s.stroll(43); s.put(2.5) }},
	{"pulled back to where it last reported standing 2.7 s ago", "vanilla", "", func(s *pilot) { s.stand(99); s.stroll(35); s.put(2.5) }},
	{"/tp to where it just was", "", "teleport", func(s *pilot) { s.tp(2) }},
	{"/tp ~-0.5 ~ ~", "", "teleport", func(s *pilot) {
		s.place(event.PlayerTeleport{Pos: vec{-0.5}, Relative: relativePos | relativeView})
	}},
	{"its own /tp with a rotation, then a correction", "vanilla", "command", func(s *pilot) {
		s.client(&event.Command{Name: "minecraft:tp"})
		s.put(2)
		s.stroll(3)
		s.put(2.25)
	}},
	{"pulled back after an unrelated command", "vanilla", "", func(s *pilot) { s.client(&event.Command{Name: "dash"}); s.put(2) }},
	{"a plugin's warp used twice", "", "teleport command", func(s *pilot) {
		s.put(90)
		s.stroll(5)
		s.client(&event.Command{Name: "hub"})
		s.put(90)
	}},
	{"a checkpoint that turns the player", "", "teleport teleport", func(s *pilot) {
		s.put(90)
		s.stroll(5)
		s.place(event.PlayerTeleport{Pos: vec{90}, Look: event.Look{Yaw: 45}})
	}},
	{"sent away and straight back", "", "teleport teleport", func(s *pilot) { s.put(90); s.stand(5); s.put(2.5) }},
	{"thrown back with a velocity", "", "teleport", func(s *pilot) { s.place(event.PlayerTeleport{Pos: vec{2}, Vel: vec{0, 1}}) }},
	{"frozen and standing still", "", "teleport teleport", func(s *pilot) { s.put(2.5); s.stand(20); s.put(2.5) }},
	{"frozen and pushing, with a wrapped yaw", "vanilla", "teleport", func(s *pilot) {
		s.put(90)
		s.at.Yaw = 370
		s.stroll(2)
		s.place(event.PlayerTeleport{Pos: vec{90}, Look: event.Look{Yaw: 10}})
	}},
	{"respawned where it just was", "", "respawn", func(s *pilot) { s.server(&event.Respawn{Dimension: "overworld"}); s.put(2) }},
	{"pulled back by a server that never placed it", "vanilla", "", func(s *pilot) { s.server(&event.Join{ID: me}); s.stroll(4); s.put(3) }},
	{"moved to another server, and placed again as it falls", "", "join join", func(s *pilot) {
		s.server(&event.Join{ID: me}, &event.Respawn{Dimension: "hub"})
		s.put(2)
		s.step(vec{0, -0.08})
		s.put(2)
	}},
	{"mounted, list first", "", "mount", func(s *pilot) { s.spawn(9, "pig", vec{2}); s.mount(9, me); s.put(2) }},
	{"mounted, list a tick later", "", "mount", func(s *pilot) { s.spawn(9, "pig", vec{2}); s.put(2); s.ticks(1); s.mount(9, me) }},
	{"mounted with relative angles", "", "mount", func(s *pilot) { s.spawn(9, "pig", vec{2}); s.tp(2); s.mount(9, me) }},
	{"pulled back, and mounted later", "vanilla", "", func(s *pilot) { s.spawn(9, "pig", vec{2}); s.put(2); s.stand(4); s.mount(9, me) }},
	{"pulled back as a name tag mounts it", "vanilla", "", func(s *pilot) { s.spawn(9, "pig", vec{2}); s.put(2); s.mount(me, 9) }},
	{"dismounted, list first", "", "dismount", func(s *pilot) { s.board(); s.mount(9); s.put(2.5) }},
	{"dismounted, list last", "", "dismount", func(s *pilot) { s.board(); s.put(2.5); s.mount(9) }},
	{"its vehicle removed", "", "dismount", func(s *pilot) { s.board(); s.server(&event.Remove{IDs: []int32{9}}); s.put(2.5) }},
	{"a correction resent", "vanilla", "resend", func(s *pilot) { s.offer(event.PlayerTeleport{Pos: vec{2}}); s.ticks(21); s.put(2) }},
	{"a resend that crosses the confirm", "vanilla", "resend", func(s *pilot) {
		s.ledger.Ping = model.Number(1300)
		s.put(2)
		s.stroll(21)
		s.put(2)
	}},
	{"pulled back again a second later", "vanilla vanilla", "", func(s *pilot) { s.put(2); s.stroll(21); s.put(2) }},
	{"set back", "setback", "", func(s *pilot) { s.setBack(vec{2}) }},
	{"set back, advanced by a tick", "setback", "", func(s *pilot) { s.setBack(vec{2.13, -0.078}) }},
	{"set back off a boat", "setback", "", func(s *pilot) { s.board(); s.mount(9, 0, 0); s.teleport(9, vec{6}); s.setBack(vec{6, 0.1}) }},
	{"a far teleport with a negative id", "", "teleport", func(s *pilot) { s.setBack(vec{90}) }},
	{"a /tp between an anticheat's pings", "", "teleport", func(s *pilot) { s.server(&event.Probe{Token: -4}); s.tp(2) }},
	{"its boat pulled back", "vehicle", "", func(s *pilot) { s.board(); s.server(&event.VehicleMove{Pos: vec{6}}) }},
	{"its boat sent far away", "", "teleport", func(s *pilot) { s.board(); s.server(&event.VehicleMove{Pos: vec{90}}) }},
	{"a vehicle move with no vehicle", "", "", func(s *pilot) { s.server(&event.VehicleMove{Pos: vec{2}}) }},
	{"a teleport after lost traffic", "", "teleport", func(s *pilot) { s.world.Forget(); s.put(2) }},
	{"a teleport to NaN", "", "teleport", func(s *pilot) { s.put(math.NaN()) }},
}

func TestCorrectionsAndTheirLookAlikes(t *testing.T) {
	for _, protocol := range []int{762, 767, 768, 772, 775, 777} {
		for _, r := range placementReports {
			t.Run(fmt.Sprint(protocol, " ", r.name), func(t *testing.T) {
				s := newPilot(t, protocol)
				s.stroll(10)
				r.play(s)
				if corrections, teleports := s.verdicts(); corrections != r.corrections || teleports != r.teleports {
					t.Errorf("corrections %q and teleports %q, want %q and %q", corrections, teleports, r.corrections, r.teleports)
				}
				if found := s.raised(rule.Correction); (len(found) > 0) != (r.corrections != "") {
					t.Errorf("findings: %+v", found)
				}
			})
		}
	}
}

func TestACorrectionHasItsNumbers(t *testing.T) {
	s := newPilot(t, 767)
	s.ledger.Ping = model.Number(80)
	s.ledger.Mark("vault", s.now)
	s.stroll(10)
	s.put(2)
	s.ledger.Mark("", s.now)
	if s.entity(me).State != model.Correcting {
		t.Error("the player is not correcting")
	}
	if s.stand(6); s.entity(me).State == model.Correcting {
		t.Error("the player is still correcting")
	}
	f := s.raised(rule.Correction)[0]
	const want = "the server pulled the player back 0.5 blocks during vault, from [2.50 0.00 0.00] to [2.00 0.00 0.00], undoing 50 ms of movement, ping 80 ms"
	if f.Message != want || !slices.Equal(f.Packets, []int{14, 15, 17}) || !strings.Contains(f.Fix, "PlayerMoveEvent#setCancelled") {
		t.Errorf("got %+v", f)
	}
	if vault := s.ledger.Segments()[0]; vault.Corrections != 1 || vault.Largest != model.Number(0.5) {
		t.Errorf("got %+v", vault)
	}

	s.step(vec{12})
	s.put(2)
	s.stand(4)
	if f := s.raised(rule.Correction)[1]; !strings.Contains(f.Fix, "moved-too-quickly") {
		t.Errorf("after 12 blocks in a tick, got %+v", f)
	}
}

func TestAnswersToTeleportsInARowAreNotMoves(t *testing.T) {
	for _, protocol := range []int{767, 772, 777} {
		s := newPilot(t, protocol)
		first, second := s.offer(event.PlayerTeleport{Pos: vec{50}}), s.offer(event.PlayerTeleport{Pos: vec{90}})
		s.at.pos = vec{50}
		s.answer(first)
		s.expect("the player", s.entity(me).Drawn, vec{90})
		s.at.pos = vec{90}
		s.answer(second)
		if e := s.entity(me); e.Speed.Value != 0 {
			t.Errorf("%d: the player has speed %v", protocol, e.Speed)
		}
	}
}

func TestReplayModListsTeleportsOnly(t *testing.T) {
	s := &pilot{scene: newSceneWith(t, 763, Options{ReplayMod: true}), id: 1}
	for _, x := range []float64{0.25, 0.5} {
		s.ticks(1)
		s.teleport(me, vec{x})
	}
	s.offer(event.PlayerTeleport{Pos: vec{0.25}})
	s.ticks(400)
	if corrections, teleports := s.verdicts(); corrections != "" || teleports != "teleport" || len(s.raised(rule.AckStalled)) > 0 {
		t.Errorf("corrections %q, teleports %q, findings %+v", corrections, teleports, s.ledger.Findings())
	}
}

func TestVerdictsSurviveACloneAndAnyPaceOfAdvance(t *testing.T) {
	play := func(hops int, clone bool) *model.Ledger {
		s := newPilot(t, 772)
		s.stroll(10)
		id := s.offer(event.PlayerTeleport{Pos: vec{2}})
		if clone {
			original := *s.scene
			s.ledger = s.ledger.Clone()
			s.world = s.world.Clone(s.ledger).(*World)
			original.client(&event.Confirm{TeleportID: id})
			original.mount(9, me)
		}
		for range hops {
			s.wait(3 * time.Second / time.Duration(hops))
		}
		s.put(90)
		s.world.End()
		return s.ledger.Clone()
	}
	summary := func(l *model.Ledger) []any {
		all := []any{l.Corrections(), l.Teleports()}
		for _, f := range l.Findings() {
			all = append(all, f.At, f.Message, f.Packets)
		}
		return all
	}
	want := play(1, false)
	if len(want.Findings()) != 2 {
		t.Fatalf("want a correction and a stalled confirm, got %+v", want.Findings())
	}
	for _, got := range []*model.Ledger{play(1000, false), play(1, true)} {
		if !reflect.DeepEqual(summary(got), summary(want)) {
			t.Errorf("got %v, want %v", summary(got), summary(want))
		}
	}
}

func TestWatchingAMoveAllocatesNothing(t *testing.T) {
	s := newPilot(t, 767)
	move := &event.PlayerMove{HasPos: true}
	p := &event.Packet{At: s.now, FromClient: true, Events: []event.Event{move}}
	if n := testing.AllocsPerRun(1000, func() { move.Pos[0]++; s.world.Apply(p) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestEndlessTeleportsAreBounded(t *testing.T) {
	s := newPilot(t, 767)
	for x := range 3000 {
		s.offer(event.PlayerTeleport{Pos: vec{float64(x)}})
	}
	s.world.End()
	waiting := max(len(those[*correction](s.world.detectors)[0].confirms.waiting), len(those[*ackStalled](s.world.detectors)[0].confirms.waiting))
	if listed := s.ledger.Teleports(); len(listed) != 1000 || listed[999].To.X() != 2999 || waiting > 64 {
		t.Errorf("%d listed, %d waiting", len(listed), waiting)
	}
}
