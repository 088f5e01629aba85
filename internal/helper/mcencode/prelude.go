package mcencode

import (
	"cmp"

	pk "github.com/Tnze/go-mc/net/packet"

	"ticktap/decode/minecraft/protocol"
	"ticktap/model/event"
	"ticktap/replay/record"
)

// Packet is one step of an exchange between client and server.
type Packet struct {
	Dir record.Dir
	// Data is the packet's id and body.
	Data []byte
	// StartsCompression is true if later frames, in both directions, are in the compressed form.
	StartsCompression bool
}

// Greeting is what varies in a prelude.
type Greeting struct {
	event.Login
	// Host and Port are the address that the client dialled.
	Host string
	Port uint16
	// Threshold is the size from which packets are compressed. Zero leaves compression off.
	Threshold int
}

// Prelude returns both sides' packets from the handshake of an offline-mode
// login up to the start of play, where a [event.Join] comes next.
func (enc *Encoder) Prelude(g Greeting) ([]Packet, error) {
	const intentLogin = pk.VarInt(2)
	x := exchange{Encoder: enc}
	name, id := pk.String(g.Name), pk.UUID(g.UUID)

	x.add(protocol.Handshake, record.ToServer, "set_protocol",
		pk.VarInt(enc.version.Number), pk.String(g.Host), pk.UnsignedShort(g.Port), intentLogin)
	start := pk.Tuple{name, id}
	if !enc.layout.LoginStartUUID {
		start = pk.Tuple{name, yes, id}
	}
	x.add(protocol.Login, record.ToServer, "login_start", start)
	if g.Threshold > 0 {
		x.add(protocol.Login, record.ToClient, "compress", pk.VarInt(g.Threshold))
		x.packets[len(x.packets)-1].StartsCompression = true
	}
	success := []pk.FieldEncoder{id, name, none}
	if enc.layout.LoginStrictErrors {
		success = append(success, no)
	}
	if enc.layout.LoginSessionID {
		success = append(success, pk.UUID{})
	}
	x.add(protocol.Login, record.ToClient, "success", success...)
	if enc.layout.ConfigurationPhase {
		x.add(protocol.Login, record.ToServer, "login_acknowledged")
		x.finishConfiguration()
	}
	return x.packets, x.err
}

// Resume returns both sides' packets that lead from a [event.Reconfigure] back to play.
func (enc *Encoder) Resume() ([]Packet, error) {
	x := exchange{Encoder: enc}
	x.add(protocol.Play, record.ToServer, "configuration_acknowledged")
	x.finishConfiguration()
	return x.packets, x.err
}

type exchange struct {
	*Encoder
	packets []Packet
	err     error
}

func (x *exchange) add(phase protocol.Phase, dir record.Dir, name string, fields ...pk.FieldEncoder) {
	w := writer{Encoder: x.Encoder}
	w.put(fields...)
	data, err := w.packet(phase, dir, name)
	x.packets, x.err = append(x.packets, Packet{Dir: dir, Data: data}), cmp.Or(x.err, err)
}

func (x *exchange) finishConfiguration() {
	x.add(protocol.Configuration, record.ToClient, "finish_configuration")
	x.add(protocol.Configuration, record.ToServer, "finish_configuration")
}
