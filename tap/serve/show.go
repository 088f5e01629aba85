// Package serve plays the server's side of a recording to real clients.
package serve

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Show is one connection of a recording, and what is known about playing it.
type Show struct {
	Conn    int
	Opening record.Opening
	// Version is nil for a WebSocket game and for an unknown Minecraft protocol.
	Version *protocol.Version
	// Others is the number of other connections that could have been chosen.
	Others int

	log *ttap.Log
	// What was recorded before start is sent without waiting.
	start, end time.Duration
	redacted   bool
	gaps       int
	firstGap   time.Duration
	// messages counts the server's. Only the first playable of them are played.
	messages, playable int

	tracker                        protocol.Tracker
	encrypted, terrain, registries bool
	joined, leaving                bool
	// knewPacks is true if the server left out registry data that the recorded client had already.
	knewPacks bool

	socketIO, colyseus, vixen bool
}

// Choose looks through log for connection conn or, when conn is 0, for the
// first that has something to play.
func Choose(log *ttap.Log, conn int) (*Show, error) {
	s := survey{byConn: map[int]*Show{}}
	if err := log.Each(s.take); err != nil {
		return nil, err
	}
	shows := slices.DeleteFunc(s.shows, func(c *Show) bool { return c.tracker.Phase(record.ToClient) == protocol.Status })
	i := slices.IndexFunc(shows, func(c *Show) bool { return c.Conn == conn || conn == 0 && c.playable > 0 })
	switch {
	case i < 0 && conn != 0:
		return nil, hint.With(fmt.Errorf("there is no connection %d", conn), "'ticktap report' lists the connections")
	case len(shows) == 0:
		return nil, hint.With(errors.New("it holds no connection"), "record again, and join the tap while it runs")
	}
	show := shows[max(i, 0)]
	show.log, show.Others, show.Version = log, len(shows)-1, show.tracker.Version()
	show.redacted, show.start = s.redacted, max(show.start, s.from)
	return show, nil
}

type survey struct {
	shows    []*Show
	byConn   map[int]*Show
	redacted bool
	from     time.Duration
}

func (s *survey) take(r *record.Record) error {
	switch {
	case r.Kind == record.Open:
		o, err := record.Unmarshal[record.Opening](r.Data)
		show := &Show{Conn: r.Conn, Opening: o, start: r.Time, tracker: trackerFor(o)}
		s.shows, s.byConn[r.Conn] = append(s.shows, show), show
		return err
	case r.Kind == record.Setting:
		setting, err := record.Unmarshal[record.KeyValue](r.Data)
		if s.redacted = s.redacted || setting.Key == record.ClipRedactedKey && setting.Value == "true"; setting.Key == record.ClipFromKey {
			s.from = r.Time
		}
		return err
	case r.Kind == record.Close:
		delete(s.byConn, r.Conn)
	case r.Kind == record.Gap && r.Conn == 0:
		for _, show := range s.byConn {
			show.lose(r.Time)
		}
	case s.byConn[r.Conn] != nil:
		s.byConn[r.Conn].take(r)
	}
	return nil
}

func trackerFor(o record.Opening) protocol.Tracker {
	if o.Source == record.ReplayMod {
		return protocol.StartAtLogin(o.Protocol)
	}
	return protocol.Tracker{}
}

func (s *Show) take(r *record.Record) {
	switch {
	case r.Kind == record.Opaque && s.tracker.Encrypted(record.ToClient):
		s.encrypted = true
	case r.Dir == record.ToClient && (r.Kind == record.Gap || r.Kind == record.Opaque):
		s.lose(r.Time)
	case isMessage(r):
		s.kind().take(s, r)
	}
}

func isMessage(r *record.Record) bool {
	return r.Dir <= record.ToServer && r.IsMessage()
}

func (s *Show) lose(at time.Duration) {
	if s.gaps++; s.gaps == 1 {
		s.firstGap = at
	}
}

// Length is how long the show lasts at its original speed.
func (s *Show) Length() time.Duration { return max(s.end-s.start, 0) }

// Readable fails if the server's messages can't be had from the recording.
func (s *Show) Readable() error {
	switch {
	case s.encrypted:
		return hint.With(fmt.Errorf("connection %d is encrypted, so its packets can't be read", s.Conn),
			"run 'ticktap login', and record through 'ticktap mc'")
	case s.messages == 0:
		return hint.With(fmt.Errorf("connection %d holds nothing from the server", s.Conn), "'ticktap report' lists the connections; choose one with --conn")
	}
	return nil
}

// Playable fails if no client could join the show.
func (s *Show) Playable() error {
	if err := s.Readable(); err != nil {
		return err
	}
	return s.kind().playable(s)
}

// Lacks says what a client will miss, a line for each.
func (s *Show) Lacks() []string {
	lines := s.kind().lacks(s)
	if s.gaps > 0 {
		lines = append(lines, fmt.Sprintf("it has gaps (%d, the first at %s): a client misses what was lost there", s.gaps, timecode.Format(s.firstGap)))
	}
	return lines
}

// each passes the messages of both directions to f, up to the last that is played.
func (s *Show) each(f func(*record.Record) error) error {
	cursor := s.log.Cursor(ttap.Position{})
	var r record.Record
	for played := 0; played < s.playable; {
		if more, err := cursor.Next(&r, ttap.MaxTime); !more || err != nil {
			return cmp.Or(err, errors.New("the recording has changed"))
		}
		if r.Conn != s.Conn || !isMessage(&r) {
			continue
		}
		if r.Dir == record.ToClient {
			played++
		}
		if err := f(&r); err != nil {
			return err
		}
	}
	return nil
}
