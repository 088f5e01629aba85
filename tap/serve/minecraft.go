package serve

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

// withheld reports whether a recorded packet would end the show, send the
// client to another host, or wait for an answer that only the real server wants.
func withheld(p packet) bool {
	switch p.name {
	case "disconnect", "kick_disconnect", "transfer", "keep_alive", "ping_response", "cookie_request", "store_cookie",
		"resource_pack_send", "add_resource_pack", "remove_resource_pack", "code_of_conduct":
		return true
	case "show_dialog":
		return p.phase == protocol.Configuration
	}
	return p.phase < protocol.Configuration && p.name != "success"
}

// madeUp reports whether p is one that ReplayMod writes to give the local player a body.
func madeUp(p packet, self int32) bool {
	switch p.name {
	case "spawn_entity", "named_entity_spawn", "entity_metadata", "entity_equipment", "animation", "entity_velocity",
		"rel_entity_move", "entity_move_look", "entity_look", "entity_head_rotation", "entity_teleport", "sync_entity_position":
		id, n := protocol.VarInt(p.body)
		return n > 0 && id == self
	}
	return false
}

// answerTo names the client's packet that has to come before the server goes on, if there is one.
func answerTo(p packet, v *protocol.Version) string {
	switch p.name {
	case "success":
		if v.Layout.ConfigurationPhase {
			return "login_acknowledged"
		}
	case "start_configuration":
		return "configuration_acknowledged"
	case "select_known_packs", "finish_configuration":
		return p.name
	}
	return ""
}

// player is one Minecraft client's performance.
type player struct {
	*Server
	wire  *wire
	clock *clock
	// recorded follows the recorded connection.
	recorded protocol.Tracker
	// answers carries the names of the client's packets that may be waited for.
	answers chan string
	// phase is the client's. It is Login also between configuration and the join, when no keep-alive may go.
	phase    protocol.Phase
	self     int32
	inBundle bool
}

func (s *Server) playMinecraft(ctx context.Context, w *wire, client protocol.Tracker) error {
	ctx, leave := context.WithCancel(ctx)
	p := &player{Server: s, wire: w, recorded: trackerFor(s.Show.Opening), answers: make(chan string, 1), phase: protocol.Login}
	p.clock = newClock(s, func() error {
		if s.Show.Version.Layout.FixedPoint {
			return p.send("keep_alive", []byte{1}) // a VarInt in 1.8
		}
		return p.send("keep_alive", binary.BigEndian.AppendUint64(nil, uint64(time.Now().UnixMilli())))
	})
	gone := make(chan struct{})
	go func() {
		defer close(gone)
		defer leave()
		p.listen(client)
	}()
	defer func() {
		_ = w.socket.Close() // to end the listener's read
		<-gone
	}()
	return s.perform(ctx, p.clock, func() error {
		err := s.Show.each(func(r *record.Record) error { return p.play(ctx, r) })
		if err == nil && p.inBundle {
			err = p.send("bundle_delimiter", nil) // the client shows nothing of a bundle until it closes
		}
		return err
	})
}

// listen reads until the client goes.
func (p *player) listen(client protocol.Tracker) {
	for {
		data, err := p.wire.read()
		if err != nil {
			return
		}
		if !p.Show.Version.Layout.ConfigurationPhase {
			continue
		}
		heard := identify(&client, record.ToServer, data)
		if heard.name == "select_known_packs" && p.Show.knewPacks && !listsPacks(heard) {
			p.Tell("warning: this client lacks the data packs that the recorded one had, so the registry data is incomplete for it; join with the game itself")
		}
		switch name := heard.name; name {
		case "login_acknowledged", "configuration_acknowledged", "select_known_packs", "finish_configuration":
			select {
			case p.answers <- name:
			default: // a client answers one question at a time
			}
		}
	}
}

func (p *player) play(ctx context.Context, r *record.Record) error {
	next := identify(&p.recorded, r.Dir, r.Data)
	replayMod := p.Show.Opening.Source == record.ReplayMod
	if r.Dir != record.ToClient || len(r.Data) == 0 {
		return nil
	}
	if withheld(next) || replayMod && madeUp(next, p.self) {
		return nil
	}
	if err := p.clock.reach(ctx, r.Time); err != nil {
		return err
	}
	if next.name == "set_ticking_state" && len(next.body) > 4 {
		return p.setTickRate(math.Float32frombits(binary.BigEndian.Uint32(next.body)), next.body[4:])
	}
	if err := p.wire.write(r.Data); err != nil {
		return err
	}
	switch next.name {
	case "bundle_delimiter":
		p.inBundle = !p.inBundle
	case "success", "start_configuration":
		if p.Show.Version.Layout.ConfigurationPhase {
			p.phase = protocol.Configuration
		}
	case "finish_configuration":
		p.phase = protocol.Login
	case "login":
		return p.joined(next.body)
	}
	if answer := answerTo(next, p.Show.Version); answer != "" {
		defer p.clock.resume(r.Time)
		return p.await(ctx, answer)
	}
	return nil
}

func (p *player) joined(body []byte) error {
	if p.phase = protocol.Play; len(body) >= 4 {
		p.self = int32(binary.BigEndian.Uint32(body))
	}
	if p.Speed == 1 {
		return nil
	}
	const usualRate, notFrozen = 20, 0
	return p.setTickRate(usualRate, []byte{notFrozen})
}

// setTickRate scales the rate by the speed, so that in slow motion the client's own blends slow down too.
func (p *player) setTickRate(rate float32, rest []byte) error {
	return p.send("set_ticking_state", slices.Concat(binary.BigEndian.AppendUint32(nil, math.Float32bits(rate*float32(p.Speed))), rest))
}

// send writes a packet of our own, if the version has it in the client's phase.
func (p *player) send(name string, body []byte) error {
	id, ok := p.Show.Version.PacketID(p.phase, record.ToClient, name)
	if !ok {
		return nil
	}
	return p.wire.write(append(binary.AppendUvarint(nil, uint64(id)), body...))
}

func (p *player) await(ctx context.Context, answer string) error {
	timeout := time.After(patience)
	for {
		select {
		case got := <-p.answers:
			if got == answer {
				return nil
			}
		case <-timeout:
			return fmt.Errorf("it sent no %s in %v", answer, patience)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
