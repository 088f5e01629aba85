package serve

import (
	"context"
	"fmt"
	"net"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

// kind is all that differs between the kinds of game.
type kind interface {
	// take notes what a recorded message of either direction says about the show.
	take(s *Show, r *record.Record)
	// playable fails if no client could join a show whose messages can be read.
	playable(s *Show) error
	// lacks says what a client will miss, a line for each.
	lacks(s *Show) []string
	// serve takes clients until the listener closes.
	serve(ctx context.Context, s *Server, listener net.Listener) error
}

func (s *Show) kind() kind {
	switch s.Opening.Game {
	case record.Minecraft:
		return minecraftKind{}
	case record.WebSocket:
		return webSocketKind{}
	}
	return unknownKind{}
}

// unknownKind is a game that a later ticktap recorded.
type unknownKind struct{}

func (unknownKind) take(s *Show, r *record.Record) {
	if r.Dir == record.ToClient {
		s.messages++
	}
}

func (unknownKind) playable(s *Show) error {
	return hint.With(fmt.Errorf("there is no server for games of the kind %.40q", s.Opening.Game), "a later ticktap may have one")
}

func (unknownKind) lacks(*Show) []string { return nil }

func (k unknownKind) serve(_ context.Context, s *Server, _ net.Listener) error {
	return k.playable(s.Show)
}
