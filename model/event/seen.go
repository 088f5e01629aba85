package event

import "time"

// MaxAgo bounds how late a frame may be reported.
const MaxAgo = time.Minute

// Seen is one frame of the real client. Frames may be only samples, and may be reported late.
// One with no entities is only a frame time.
type Seen struct {
	Entities []SeenEntity `json:"seen"`
	// Ago is how many milliseconds before its packet the frame was drawn, from 0 to [MaxAgo].
	Ago float64 `json:"ago,omitzero"`
	// Resumed says that the client was out of sight since its last frame, so that the pause is no fault.
	Resumed bool `json:"resumed,omitzero"`
}

// SeenEntity is where the real client drew an entity, in the world.
type SeenEntity struct {
	ID  string `json:"id"`
	Pos Vec    `json:"pos"`
	// Local is true for the client's own player.
	Local bool `json:"local,omitzero"`
}

// Kind implements [Event].
func (*Seen) Kind() string { return "seen" }

// DrawnAt is the time of the frame that came in p.
func (s *Seen) DrawnAt(p *Packet) time.Duration {
	return p.At - time.Duration(s.Ago*float64(time.Millisecond)).Round(time.Microsecond)
}

// IsFrame reports whether p is a frame that was reported beside the game's traffic, and is no part of it.
func (p *Packet) IsFrame() bool { return p.Derived && p.Bytes == 0 && p.Name == (*Seen).Kind(nil) }
