package framing

import (
	"errors"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

const (
	// maxHeld is how much of a frame waits for the rest. It has room for any
	// packet that is caught, and for the id of a larger one.
	maxHeld = 4 << 10
	// maxTransfer fits a transfer to the longest host name. Past login, a larger
	// packet is neither that nor a change of phase, and needn't be inflated.
	maxTransfer = 272
)

// A Catcher is given a server's bytes in order, which it must not keep.
type Catcher interface {
	// Pass takes bytes that need nothing from a proxy.
	Pass(data []byte) error
	// Encrypt takes a request for encryption in place of its frame.
	Encrypt(request EncryptionRequest) error
	// Transfer takes a transfer and the frame that it came in.
	Transfer(to Transfer, frame []byte) error
}

// Sieve picks the packets that a proxy has to act on out of a server's plain
// bytes. It holds back only the start of a frame, which no client could use yet.
type Sieve struct {
	tracker  protocol.Tracker
	inflater inflater
	held     []byte
	// skip is what is left of a frame whose start has passed.
	skip int
	// open is set once nothing more can be caught.
	open bool
	// dismissed is set once the server has refused the login.
	dismissed bool
	// velocity is set once the server has asked for Velocity's forwarding data.
	velocity bool
}

// NewSieve returns a sieve for the login of a client with that protocol number.
func NewSieve(number int) *Sieve {
	return &Sieve{tracker: protocol.StartAtLogin(number), open: number < oldestLogin}
}

// Compressed reports whether the next frame has an inflated size.
func (s *Sieve) Compressed() bool { return s.tracker.Compressed(record.ToClient) }

// LoggingIn reports whether the client awaits the outcome of its login, and
// stands where a frame can start.
func (s *Sieve) LoggingIn() bool {
	undecided := !s.open && !s.dismissed
	return s.tracker.Phase(record.ToClient) == protocol.Login && undecided && s.skip == 0
}

// BehindVelocity reports whether the server takes its client for a Velocity proxy.
func (s *Sieve) BehindVelocity() bool { return s.velocity }

// Held returns the bytes that wait for the rest of their frame.
func (s *Sieve) Held() []byte { return s.held }

// Write takes the server's next bytes, however they are split. It fails only when c does.
func (s *Sieve) Write(data []byte, c Catcher) error {
	if len(s.held) > 0 {
		s.held = append(s.held, data...)
		data = s.held
	}
	// Frames before next have been looked at, and those before passed are with c.
	passed, next := 0, s.skip
	for next < len(data) && !s.open {
		prefix, size, err := frameSize(data[next:])
		if errors.Is(err, errLength) {
			s.open = true
		}
		if err != nil || len(data)-next < min(size, maxHeld) {
			break
		}
		frame := data[next:min(next+size, len(data))]
		if catch := s.inspect(frame, prefix, size); catch != nil {
			if err := pass(c, data[passed:next]); err != nil {
				return err
			}
			if err := catch(c); err != nil {
				return err
			}
			passed = next + size
		}
		next += size
	}
	if s.open {
		next = len(data)
	}
	s.skip, next = max(next-len(data), 0), min(next, len(data))
	err := pass(c, data[passed:next])
	s.held = append(s.held[:0], data[next:]...)
	return err
}

func pass(c Catcher, data []byte) error {
	if len(data) == 0 {
		return nil
	}
	return c.Pass(data)
}

// inspect follows the phase, and returns nil for a frame that passes. Of a
// frame larger than maxHeld it may be given only the start.
func (s *Sieve) inspect(frame []byte, prefix, size int) func(Catcher) error {
	phase := s.tracker.Phase(record.ToClient)
	limit := maxTransfer
	if phase == protocol.Login {
		limit = maxHeld
	}
	packet, whole := frame[prefix:], size <= maxHeld
	if s.Compressed() {
		inflated, rest, _ := cutVarInt(packet)
		switch {
		case inflated == 0:
			packet = rest
		case whole && inflated <= limit:
			packet, whole = s.inflater.unpack(packet)
		case phase == protocol.Login:
			packet, whole = s.inflater.head(rest), false
		default:
			return nil
		}
	}
	id, body, ok := cutVarInt(packet)
	switch {
	case !ok:
		return nil
	case phase == protocol.Login && id == loginEncryption:
		if request, ok := parseEncryptionRequest(body); ok && whole {
			return func(c Catcher) error { return c.Encrypt(request) }
		}
		s.open = true // the peers may yet agree on it between themselves
	case phase == protocol.Login:
		s.dismissed = s.dismissed || id == loginDisconnect
		if channel, _, _ := cutBytes(afterVarInt(body)); id == loginPlugin && string(channel) == "velocity:player_info" {
			s.velocity = true
		}
		s.tracker.Observe(record.ToClient, packet)
		s.open = s.tracker.Phase(record.ToClient) != protocol.Login && !hasTransfers(s.tracker.Version())
	case s.tracker.Version().PacketName(phase, record.ToClient, int32(id)) == transferName:
		if to, ok := parseTransfer(id, body); ok && whole {
			return func(c Catcher) error { return c.Transfer(to, frame) }
		}
	default:
		s.tracker.Observe(record.ToClient, packet)
	}
	return nil
}
