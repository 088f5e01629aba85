package serve

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"ticktap/internal/helper/hint"
	"ticktap/replay/record"
)

type minecraftKind struct{}

func (minecraftKind) take(s *Show, r *record.Record) {
	p := identify(&s.tracker, r.Dir, r.Data)
	if r.Dir != record.ToClient {
		s.knewPacks = s.knewPacks || listsPacks(p)
		return
	}
	s.messages++
	switch p.name {
	case "login":
		if !s.joined {
			s.joined, s.start = true, r.Time
		}
		s.leaving = false
		layout := s.tracker.Version().Layout // before dimensions had names, the client knew all that there was
		inJoin := layout.JoinRegistries && len(p.body) >= leastRegistries
		s.registries = s.registries || layout.NumberedDimensions || inJoin
	case "start_configuration":
		s.leaving = true // the client drops its world, so this is played only if another follows
	case "registry_data":
		s.registries = true
	case "map_chunk", "map_chunk_bulk":
		s.terrain = s.terrain || len(p.body) >= leastTerrain
	}
	if s.joined && !s.leaving {
		s.playable, s.end = s.messages, r.Time
	}
}

func listsPacks(p packet) bool {
	return p.name == "select_known_packs" && len(p.body) > 0 && p.body[0] > 0
}

// Packets that ticktap writes itself, for clips and demos, are under these
// sizes. A game's chunk has 6 bytes or more for each of at least 16 sections,
// and its registries take many kilobytes.
const (
	leastTerrain    = 96
	leastRegistries = 1024
)

func (minecraftKind) playable(s *Show) error {
	switch {
	case s.redacted:
		return hint.With(errors.New("it is a redacted clip, which lacks the terrain and registry data that a client needs"),
			"serve the original, or a clip made with --no-redact; 'ticktap replay' shows this one")
	case s.Version == nil && s.tracker.Protocol() != 0:
		return hint.With(fmt.Errorf("its Minecraft protocol, %d, is unknown to ticktap", s.tracker.Protocol()), "docs/minecraft.md lists the versions")
	case !s.joined:
		return hint.With(fmt.Errorf("connection %d holds no login that reaches the world", s.Conn), "start recording before the player joins")
	}
	return nil
}

func (minecraftKind) lacks(s *Show) (lines []string) {
	if s.redacted {
		lines = append(lines, "it is a redacted clip: it holds only what ticktap's model needs")
	}
	if s.Version != nil && !s.terrain {
		lines = append(lines, "it has no terrain: the game has no ground to show, and may stay on its loading screen")
	}
	if s.Version != nil && !s.registries {
		lines = append(lines, "it has no registry data, without which the game refuses to enter a world")
	}
	return lines
}

func (minecraftKind) serve(ctx context.Context, s *Server, listener net.Listener) error {
	ctx, stop := context.WithCancel(ctx)
	var clients sync.WaitGroup
	defer clients.Wait()
	defer stop()
	for {
		socket, err := listener.Accept()
		if err != nil {
			return err
		}
		clients.Go(func() {
			defer socket.Close()
			defer context.AfterFunc(ctx, func() { _ = socket.Close() })() // to end a read or write that waits
			// What isn't a client is owed no answer, and the fate of a client has been told.
			_ = s.greet(ctx, &wire{socket: socket, in: bufio.NewReader(socket)})
		})
	}
}
