package serve

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"time"

	"github.com/klauspost/compress/zlib"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

const (
	// maxFrame is the game's limit. Larger packets fit only when compressed.
	maxFrame = 1<<21 - 1
	// threshold spares the work of compression wherever a packet fits without.
	threshold = 1 << 20
	// maxKept has room for a handshake. Of other packets from a client, little more than the id matters.
	maxKept = 2048
)

// packet is a Minecraft packet, with the name that its id has in its phase.
type packet struct {
	phase protocol.Phase
	name  string
	body  []byte
}

// identify names the next packet of a direction, and moves the tracker past it.
func identify(t *protocol.Tracker, dir record.Dir, data []byte) packet {
	id, n := protocol.VarInt(data)
	p := packet{phase: t.Phase(dir), body: data[n:]}
	if v := t.Version(); v != nil && n > 0 {
		p.name = v.PacketName(p.phase, dir, id)
	}
	t.Observe(dir, data)
	return p
}

// wire frames the packets of one Minecraft client. One goroutine may read while another writes.
type wire struct {
	socket     net.Conn
	in         *bufio.Reader
	compressed bool
	frame      []byte
}

// read returns the start of the next packet, or nothing of one that came deflated.
func (w *wire) read() ([]byte, error) {
	size, err := binary.ReadUvarint(w.in)
	if err != nil {
		return nil, err
	}
	if size == 0 || size > maxFrame {
		return nil, errors.New("invalid frame length")
	}
	data := make([]byte, min(size, maxKept))
	if _, err := io.ReadFull(w.in, data); err != nil {
		return nil, err
	}
	_, err = w.in.Discard(int(size) - len(data))
	switch {
	case !w.compressed:
		return data, err
	case data[0] == 0:
		return data[1:], err
	}
	return nil, err
}

func (w *wire) write(data []byte) error {
	var inflatedSize []byte
	if w.compressed && len(data) < threshold {
		inflatedSize = []byte{0}
	} else if w.compressed {
		inflatedSize = binary.AppendUvarint(nil, uint64(len(data)))
		var deflated bytes.Buffer
		z := zlib.NewWriter(&deflated)
		_, err := z.Write(data)
		if err = errors.Join(err, z.Close()); err != nil {
			return err
		}
		data = deflated.Bytes()
	}
	w.frame = binary.AppendUvarint(w.frame[:0], uint64(len(inflatedSize)+len(data)))
	w.frame = append(append(w.frame, inflatedSize...), data...)
	if err := w.socket.SetWriteDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	_, err := w.socket.Write(w.frame)
	return err
}

func appendString(b, text []byte) []byte {
	return append(binary.AppendUvarint(b, uint64(len(text))), text...)
}
