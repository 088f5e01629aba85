package vanilla

import (
	"slices"
	"strings"

	"ticktap/model"
	"ticktap/model/event"
	"ticktap/model/vanilla/internal/client"
)

const (
	// resendAfter is the server's 20 ticks of waiting for a confirm, less two for jitter.
	resendAfter = 18 * client.NormalTick
	// setbackSlack is what one simulated tick can add to the last stride: a jump or knockback.
	setbackSlack = 1
	// riderSlack adds the way from a vehicle to its seat.
	riderSlack = setbackSlack + 2
	// quickMove is the longest move that the server accepts in a tick, in blocks.
	quickMove = 10

	relativeLook = event.RelativeYaw | event.RelativePitch
)

// IsTeleportCommand knows the commands of the game and of common plugins that
// can lead to the very place where the player just was.
func IsTeleportCommand(name string) bool {
	name = name[strings.LastIndexByte(name, ':')+1:]
	return slices.Contains([]string{"tp", "teleport", "tppos", "back", "home", "spawn", "warp"}, strings.ToLower(name))
}

// judgeTeleport gives m its intent or cause. The surest signs come first.
func (c *correction) judgeTeleport(w *env, m *placement, t *event.PlayerTeleport) {
	m.back = c.player.nearest(m.at, m.to)
	switch {
	case c.arriving != "" && !c.isPushBack(m, t): // a server need not place a player who arrives
		m.intent = c.arriving
	case c.isResend(w, m):
		m.intent = model.TeleportResend
	case c.repeatsArrival(m):
		m.intent = c.last.intent
	case c.isSetback(m, t):
		m.cause = byAnticheat
	case c.seated.kind != "" && m.at-c.seated.at <= seatWindow:
		m.intent = c.seated.kind
	case w.Self.Vehicle == nil && c.isPushBack(m, t):
		m.cause = byServer
	case m.at < c.command.until:
		m.intent = model.TeleportCommand
	default:
		m.intent = model.TeleportOther
	}
}

// isResend spots the last teleport again, from a server that has had no confirm.
// On a slow link the confirm may be on its way.
func (c *correction) isResend(w *env, m *placement) bool {
	if !m.to.Known || m.to != c.last.to {
		return false
	}
	due := m.at-c.last.at >= resendAfter
	if len(c.confirms.waiting) > 0 {
		return due || !m.moves()
	}
	return due && m.at-c.confirms.confirmedAt < w.ledger.RoundTrip()
}

// repeatsArrival spots a server that places a new player again, who has done
// nothing but fall while the chunks came.
func (c *correction) repeatsArrival(m *placement) bool {
	arrived := c.last.intent == model.TeleportJoin || c.last.intent == model.TeleportRespawn
	again := m.at-c.last.at <= lookBack && m.to == c.last.to
	onlyFell := m.from.Vec[0] == m.to.Vec[0] && m.from.Vec[2] == m.to.Vec[2] && m.from.Vec[1] <= m.to.Vec[1]
	return arrived && again && onlyFell
}

// isSetback spots an anticheat's own packet, by an id that the server never
// counts to. Grim may advance the position by a tick, and then its other habits
// must show: it leaves the view alone, and sends a ping first.
func (c *correction) isSetback(m *placement, t *event.PlayerTeleport) bool {
	if t.TeleportID >= 0 || t.Relative&client.RelativePos != 0 || !m.moves() {
		return false
	}
	if m.back.exact() {
		return true
	}
	if keepsView := t.Relative&relativeLook == relativeLook && t.Look == (event.Look{}); !keepsView && m.at >= c.fenceUntil {
		return false
	}
	if m.back.within(setbackSlack) {
		return true
	}
	ride := c.vehicle.nearest(m.at, m.to)
	justDismounted := c.seated.kind == model.TeleportDismount && m.at-c.seated.at <= seatWindow
	if (c.riding || justDismounted) && ride.within(riderSlack) {
		m.back = ride
		return true
	}
	return false
}

// isPushBack spots the server returning the player to a position that it had accepted.
func (c *correction) isPushBack(m *placement, t *event.PlayerTeleport) bool {
	plain := t.Relative == 0 && t.Vel == event.Vec{}
	if !plain || !m.moves() || !m.back.exact() {
		return false
	}
	commanded := m.at < c.command.until
	if commanded && (c.command.teleports || m.back.to.given) {
		return false
	}
	if commanded || m.back.to.given {
		// The position alone proves little here: a warp may well be used twice.
		return t.TeleportID == c.serverID+1 && c.player.faced(m.at, t.Look)
	}
	return true
}

// judgeVehicle takes a vehicle move for a correction, the only use that the game
// has for it, unless it leads somewhere that the vehicle hasn't been near.
func (c *correction) judgeVehicle(w *env, m *placement) {
	m.back = c.vehicle.nearest(m.at, m.to)
	d := m.distance()
	nearPath, nearNow := m.back.found && m.back.gap <= quickMove, d.Known && d.Value <= quickMove
	near := nearPath || nearNow
	if !w.Options.ReplayMod && m.moves() && near {
		m.cause = byVehicleCheck
	} else {
		m.intent = model.TeleportOther
	}
}
