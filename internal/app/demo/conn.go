package demo

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"net"
	"net/netip"

	mcnet "github.com/Tnze/go-mc/net"
	pk "github.com/Tnze/go-mc/net/packet"
)

// errHungUp marks the loss of a connection, as opposed to a fault in a scene.
var errHungUp = errors.New("connection lost")

// conn is a go-mc connection with buffers, so that a tick's packets leave together.
type conn struct {
	*mcnet.Conn
	out *bufio.Writer
}

func newConn(socket net.Conn) conn {
	c := conn{mcnet.WrapConn(socket), bufio.NewWriter(socket)}
	c.Reader, c.Writer = bufio.NewReader(socket), c.out
	return c
}

// logIn sends p's part of the prelude and waits for the other's.
func (c conn) logIn(p *peer) error {
	address, err := netip.ParseAddrPort(c.Socket.RemoteAddr().String())
	if err != nil {
		return err
	}
	prelude, err := p.prelude(address.Addr().String(), address.Port())
	if err != nil {
		return err
	}
	for _, packet := range prelude {
		if packet.Dir == p.dir {
			err = c.write(packet.Data)
		} else {
			_, err = c.read()
		}
		if err != nil {
			return err
		}
		if packet.StartsCompression {
			c.SetThreshold(compressFrom)
		}
	}
	return nil
}

// read returns a packet's id and body.
func (c conn) read() ([]byte, error) {
	var packet pk.Packet
	if err := c.ReadPacket(&packet); err != nil {
		return nil, fmt.Errorf("%w: %w", errHungUp, err)
	}
	var id [pk.MaxVarIntLen]byte
	return append(id[:pk.VarInt(packet.ID).WriteToBytes(id[:])], packet.Data...), nil
}

func (c conn) write(packets ...[]byte) error {
	for _, data := range packets {
		packet, err := split(data)
		if err != nil {
			return err
		}
		if err := c.WritePacket(packet); err != nil {
			return fmt.Errorf("%w: %w", errHungUp, err)
		}
	}
	if err := c.out.Flush(); err != nil {
		return fmt.Errorf("%w: %w", errHungUp, err)
	}
	return nil
}

// split parts a packet's id from its body.
func split(data []byte) (pk.Packet, error) {
	var id pk.VarInt
	n, err := id.ReadFrom(bytes.NewReader(data))
	return pk.Packet{ID: int32(id), Data: data[n:]}, err
}
