package vanilla

import (
	"fmt"
	"strings"

	"ticktap/model"
	"ticktap/model/rule"
)

// cause is a kind of correction, and what to say about it.
type cause struct{ kind, what, fix string }

var (
	byServer = &cause{
		kind: "vanilla", what: "the server pulled the player back",
		fix: `Look in the server's log. "moved wrongly!" means that its replay of the move ended over 0.25 blocks away: ` +
			"give both sides the same blocks, pose and speed, or raise moved-wrongly-threshold in spigot.yml. " +
			"With no such line, the player entered a block that only the server has, or a plugin called " +
			"PlayerMoveEvent#setCancelled or setTo. To hold a player still, seat them on an entity instead.",
	}
	byVehicleCheck = &cause{
		kind: "vehicle", what: "the server pulled the player's vehicle back",
		fix: `Look in the server's log for "(vehicle of …) moved wrongly!". The client moves a vehicle that it steers, so ` +
			"give both sides the same blocks and hitbox, don't move it from a plugin as well, or raise moved-wrongly-threshold in spigot.yml.",
	}
	byAnticheat = &cause{
		kind: "setback", what: "an anticheat set the player back",
		fix: "Find the check in the anticheat's alerts (/grim verbose for Grim). Move players by means that it simulates, " +
			"such as Player#setVelocity, attributes and effects, or exempt them from the setback during this move.",
	}
)

const fixTooQuick = `The server logs "moved too quickly!" for over 10 blocks in a tick (17 when gliding). Spread the move over more ticks, ` +
	"use Entity#teleport for it, or raise moved-too-quickly-multiplier in spigot.yml."

func raiseCorrection(w *env, m *placement) {
	during, distance, back := strings.Join(m.segments, ", "), m.distance(), &m.back
	f := w.ledger.Raise(model.Sighting{
		Rule: rule.Correction, Group: m.cause.kind + " " + during, Entity: m.entity, At: m.at,
		Size: distance.Value, Packets: [3]int{back.to.packet, back.refused.packet, m.packet},
	})
	if f == nil {
		return
	}
	f.Message, f.Fix, f.Numbers = m.cause.what, m.cause.fix, nil
	say := func(name, format string, n model.Measure) {
		if n.Known {
			f.Message += fmt.Sprintf(format, n.Value)
			f.Numbers = append(f.Numbers, model.Figure{Name: name, Value: n.Value})
		}
	}
	say("distance", " %.3g blocks", distance)
	if during != "" {
		f.Message += " during " + during
	}
	if distance.Known {
		f.Message += fmt.Sprintf(", from %.2f to %.2f", m.from.Vec, m.to.Vec)
	}
	if back.exact() && back.refused.packet != 0 {
		say("undone_ms", ", undoing %.0f ms of movement", model.Number(float64((m.at - back.refused.at).Milliseconds())))
		if step := back.refused.Pos.Sub(back.to.Pos).Len(); step > quickMove && m.cause != byAnticheat {
			say("refused_step", " that began with %.3g blocks in one move", model.Number(step))
			f.Fix = fixTooQuick
		}
	}
	say("ping_ms", ", ping %.0f ms", m.ping)
}
