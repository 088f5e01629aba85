// Package mcencode writes Minecraft packets from events: the inverse of the
// decoder. It is built on go-mc's field types, and shares only the version
// tables with the decoder, so that each checks the other.
//
// Numbers are rounded to the precision of the wire. What a packet needs and an
// event lacks, such as a game mode or a chunk's terrain, is filled in or left empty.
package mcencode

import (
	"bytes"
	"fmt"
	"slices"

	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Encoder writes the packets of one connection.
type Encoder struct {
	version *protocol.Version
	layout  protocol.Layout
	// types is needed because a metadata index means something else for each type.
	types map[int32]int32
}

// Oldest is the first protocol that can be encoded.
const Oldest = 762

// Numbers lists the protocols that can be encoded, oldest first.
func Numbers() []int {
	return slices.DeleteFunc(protocol.Numbers(), func(number int) bool { return number < Oldest })
}

// New returns an encoder for a version, which is one of [Numbers].
func New(v *protocol.Version) *Encoder {
	return &Encoder{version: v, layout: v.Layout, types: map[int32]int32{}}
}

// Encode returns the id and body of the play packet that says e. It fails if
// the version has no way to say e in that direction. Handshake and login
// events are written by [Encoder.Prelude].
func (enc *Encoder) Encode(dir record.Dir, e event.Event) ([]byte, error) {
	w := writer{Encoder: enc}
	var name string
	if dir == record.ToServer {
		name = w.fromClient(e)
	} else {
		name = w.fromServer(e)
	}
	data, err := w.packet(protocol.Play, dir, name)
	if err != nil {
		return nil, fmt.Errorf("can't encode %s (%s) for protocol %d: %w", e.Kind(), dir, enc.version.Number, err)
	}
	return data, nil
}

// Blank returns a play packet that says nothing: an empty plugin message.
func (enc *Encoder) Blank(dir record.Dir) ([]byte, error) {
	w := writer{Encoder: enc}
	w.put(pk.String("ticktap:redacted"))
	return w.packet(protocol.Play, dir, "custom_payload")
}

// writer builds one packet. Its methods for events write the body and return
// the packet's name.
type writer struct {
	*Encoder
	body bytes.Buffer
	// err is the first failure.
	err error
}

func (w *writer) put(fields ...pk.FieldEncoder) {
	for _, f := range fields {
		if _, err := f.WriteTo(&w.body); err != nil {
			w.fail("%w", err)
		}
	}
}

// putIf writes fields that only some versions or cases have.
func (w *writer) putIf(present bool, fields ...pk.FieldEncoder) {
	if present {
		w.put(fields...)
	}
}

func (w *writer) fail(format string, args ...any) {
	if w.err == nil {
		w.err = fmt.Errorf(format, args...)
	}
}

// refuse fails if the event holds something that the packet has no room for.
func (w *writer) refuse(present bool, what string) {
	if present {
		w.fail("no room for %s", what)
	}
}

func (w *writer) packet(phase protocol.Phase, dir record.Dir, name string) ([]byte, error) {
	if w.err != nil {
		return nil, w.err
	}
	id, ok := w.version.PacketID(phase, dir, name)
	if !ok {
		return nil, fmt.Errorf("there is no %s packet", name)
	}
	var head [pk.MaxVarIntLen]byte
	return append(head[:pk.VarInt(id).WriteToBytes(head[:])], w.body.Bytes()...), nil
}

func (w *writer) fromClient(e event.Event) string {
	switch e := e.(type) {
	case *event.PlayerMove:
		return w.playerMove(e)
	case *event.VehicleMove:
		return w.vehicleMove(e, w.layout.VehicleGround)
	case *event.Confirm:
		return w.confirm(e)
	case *event.TickEnd:
		return "tick_end"
	case *event.Probe:
		w.refuse(!e.Answer, "a question from the client")
		return w.probe(e, "pong")
	case *event.Command:
		return w.command(e)
	}
	w.fail("a client sends no such play packet")
	return ""
}

func (w *writer) fromServer(e event.Event) string {
	switch e := e.(type) {
	case *event.Spawn:
		return w.spawn(e)
	case *event.Move:
		return w.move(e)
	case *event.Teleport:
		return w.teleport(e)
	case *event.Sync:
		return w.sync(e)
	case *event.CartPath:
		return w.cartPath(e)
	case *event.Velocity:
		w.put(pk.VarInt(e.ID))
		w.velocity(e.Vel)
		return "entity_velocity"
	case *event.HeadTurn:
		w.put(pk.VarInt(e.ID), angle(e.Yaw))
		return "entity_head_rotation"
	case *event.Equipment:
		return w.equipment(e)
	case *event.Metadata:
		return w.metadata(e)
	case *event.Passengers:
		w.put(pk.VarInt(e.ID))
		w.ids(e.Riders)
		return "set_passengers"
	case *event.Remove:
		for _, id := range e.IDs {
			delete(w.types, id)
		}
		w.ids(e.IDs)
		return "entity_destroy"
	case *event.Pickup:
		w.put(pk.VarInt(e.ID), pk.VarInt(e.Collector), pk.VarInt(e.Count))
		return "collect"
	case *event.PlayerTeleport:
		return w.playerTeleport(e)
	case *event.PlayerTurn:
		return w.playerTurn(e)
	case *event.VehicleMove:
		return w.vehicleMove(e, false)
	}
	return w.connection(e)
}
