package framing

import (
	"errors"
	"slices"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/replay/record"
)

const (
	// maxKept is the largest buffer kept between packets, so that one huge
	// packet doesn't cost megabytes for the rest of a connection.
	maxKept = 512 << 10
	// maxOpaque keeps a run of unframed bytes well within a record's limit.
	maxOpaque = 1 << 20
)

// Stream turns both directions of one connection into records. Its methods
// fail only when the sink does. It is not safe for concurrent use.
type Stream struct {
	conn     int
	sink     record.Sink
	tracker  protocol.Tracker
	inflater inflater
	// partial is the start of a frame that has yet to arrive in full.
	partial [2][]byte
	// broken is set once there is no telling where frames start.
	broken [2]bool
	// gapped is set once a change of phase may have been missed.
	gapped bool
	// masked holds the copy in which credentials are overwritten.
	masked []byte
}

// NewStream returns a stream that awaits the handshake of connection conn.
func NewStream(conn int, sink record.Sink) *Stream {
	return &Stream{conn: conn, sink: sink}
}

// ResumeStream returns a stream for a connection that is already in play. The
// first bytes of each direction must start a frame.
func ResumeStream(conn int, sink record.Sink, number int, compressed bool) *Stream {
	// The version is only the user's word, so secrets are also looked for by shape.
	return &Stream{conn: conn, sink: sink, tracker: protocol.StartInPlay(number, compressed), gapped: true}
}

// Write takes the next bytes of one direction, however they are split, and
// appends a Binary record for each packet that they complete. A frame that
// won't inflate becomes one Opaque record, and so does all that follows
// encryption or an invalid length. Write neither changes nor keeps data.
func (s *Stream) Write(at time.Duration, dir record.Dir, data []byte) error {
	defer s.shrink(dir)
	for len(data) > 0 {
		if s.broken[dir] || s.tracker.Encrypted(dir) {
			return s.unframed(at, dir, data)
		}
		var frame []byte
		var prefix int
		if frame, prefix, data = s.nextFrame(dir, data); frame == nil {
			continue
		}
		if err := s.frame(at, dir, frame, prefix); err != nil {
			return err
		}
	}
	return nil
}

// Lose drops the partial frame after a gap. The next bytes of that direction
// are taken to start a frame.
func (s *Stream) Lose(dir record.Dir) {
	s.partial[dir] = nil
	s.gapped = true
}

// Flush records the frames that the end of the connection cut short, as Opaque.
func (s *Stream) Flush(at time.Duration) error {
	return errors.Join(s.unframed(at, record.ToClient, nil), s.unframed(at, record.ToServer, nil))
}

// Unfinished reports whether data is the start of a frame, and no more.
func Unfinished(data []byte) bool {
	_, size, err := frameSize(data)
	return !errors.Is(err, errLength) && (err != nil || size > len(data))
}

// nextFrame consumes some of data and returns the frame that this completes, if any.
func (s *Stream) nextFrame(dir record.Dir, data []byte) (frame []byte, prefix int, rest []byte) {
	held := s.partial[dir]
	if len(held) == 0 {
		if prefix, size, err := frameSize(data); err == nil && size <= len(data) {
			return data[:size], prefix, data[size:]
		}
	}
	take := 1
	if _, size, err := frameSize(held); err == nil {
		take = min(size-len(held), len(data))
	}
	held, rest = append(held, data[:take]...), data[take:]
	s.partial[dir] = held

	prefix, size, err := frameSize(held)
	if err != nil || size > len(held) {
		s.broken[dir] = errors.Is(err, errLength)
		return nil, 0, rest
	}
	s.partial[dir] = held[:0]
	return held, prefix, rest
}

func (s *Stream) frame(at time.Duration, dir record.Dir, frame []byte, prefix int) error {
	packet := frame[prefix:]
	if s.tracker.Compressed(dir) {
		var ok bool
		if packet, ok = s.inflater.unpack(packet); !ok {
			return s.opaque(at, dir, frame)
		}
	}
	masked := s.mask(dir, packet)
	s.tracker.Observe(dir, packet)
	return s.sink.Append(record.Record{
		Time: at, Conn: s.conn, Kind: record.Binary, Dir: dir, WireSize: len(frame), Data: masked,
	})
}

// unframed records the partial frame and data as they are.
func (s *Stream) unframed(at time.Duration, dir record.Dir, data []byte) error {
	if held := s.partial[dir]; len(held) > 0 {
		data = slices.Concat(held, data)
		s.partial[dir] = nil
	}
	for run := range slices.Chunk(data, maxOpaque) {
		if err := s.opaque(at, dir, run); err != nil {
			return err
		}
	}
	return nil
}

func (s *Stream) opaque(at time.Duration, dir record.Dir, data []byte) error {
	return s.sink.Append(record.Record{
		Time: at, Conn: s.conn, Kind: record.Opaque, Dir: dir, WireSize: len(data), Data: s.maskOpaque(dir, data),
	})
}

func (s *Stream) shrink(dir record.Dir) {
	if len(s.partial[dir]) == 0 && cap(s.partial[dir]) > maxKept {
		s.partial[dir] = nil
	}
	if cap(s.inflater.out) > maxKept {
		s.inflater.out = nil
	}
	if cap(s.masked) > maxKept {
		s.masked = nil
	}
}
