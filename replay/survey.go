package replay

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"ticktap/decode/game"
	"ticktap/decode/guess"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/internal/hint"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Surveyed is what a recording's WebSocket messages are like.
type Surveyed struct {
	// Stored is the mapping that the recording holds, and Guess one that fits it. Either may be empty.
	Stored, Guess string
	// Shapes are the kinds of message on the connections that need a mapping.
	Shapes []string
	// Known is true if none does.
	Known bool
}

// Surveyor looks through a recording, which may be growing, for the way to read it.
type Surveyor struct {
	cursor  *ttap.Cursor
	guesser *guess.Guesser
	conns   map[int]*surveyed
	stored  string
	// foreign counts the connections that have had messages and need a mapping.
	foreign int
	// Since is when the first message that needs a mapping came.
	Since time.Duration
}

type surveyed struct {
	opening record.Opening
	reader  message.Reader
}

// NewSurveyor returns a surveyor at the start of log.
func NewSurveyor(log *ttap.Log) *Surveyor {
	return &Surveyor{cursor: log.Cursor(ttap.Position{}), guesser: guess.New(), conns: map[int]*surveyed{}}
}

// errNotWebSocket ends a survey early: a recording holds one kind of game.
var errNotWebSocket = errors.New("not a WebSocket recording")

// Look reads the records that have come since the last call. It reports
// whether there is nothing more to wait for.
func (s *Surveyor) Look() (done bool, err error) {
	var r record.Record
	for more := true; more && err == nil && s.stored == ""; {
		if more, err = s.cursor.Next(&r, ttap.MaxTime); more {
			err = s.take(&r)
		}
	}
	if errors.Is(err, errNotWebSocket) {
		return true, nil
	}
	return s.stored != "" || s.foreign > 0 && s.guesser.Ready(), err
}

func (s *Surveyor) take(r *record.Record) error {
	c := s.conns[r.Conn]
	switch r.Kind {
	case record.Setting:
		setting, err := record.Unmarshal[record.KeyValue](r.Data)
		if setting.Key == record.MappingKey {
			s.stored = setting.Value
		}
		return err
	case record.Open:
		o, err := record.Unmarshal[record.Opening](r.Data)
		if err == nil && o.Game != record.WebSocket {
			return errNotWebSocket
		}
		if !o.External {
			s.conns[r.Conn] = &surveyed{opening: o}
		}
		return err
	case record.Close:
		delete(s.conns, r.Conn)
	case record.Text, record.Binary:
		if c != nil {
			s.read(c, r)
		}
	}
	return nil
}

func (s *Surveyor) read(c *surveyed, r *record.Record) {
	if c.reader == nil {
		if game.Detect(c.opening, r) == message.Colyseus {
			delete(s.conns, r.Conn)
			return
		}
		if c.reader = game.NewReader(c.opening, r, "", ""); s.foreign == 0 {
			s.Since = r.Time
		}
		s.foreign++
	}
	native := false
	// What doesn't parse has no shape; the analysis counts it.
	_ = c.reader.Read(r, func(m *message.Message) {
		if native = native || game.IsNative(m); !native {
			s.guesser.Add(r.Conn, r.Time, m)
		}
	})
	if native {
		s.foreign--
		delete(s.conns, r.Conn)
	}
}

// Result returns what has been found so far.
func (s *Surveyor) Result() Surveyed {
	result := Surveyed{Stored: s.stored, Known: s.foreign == 0 && s.stored == ""}
	if s.foreign > 0 {
		result.Shapes = s.guesser.Shapes()
		if text, ok := s.guesser.Guess(); ok {
			result.Guess = text
		}
	}
	return result
}

// Survey looks through a whole recording.
func Survey(log *ttap.Log) (Surveyed, error) {
	s := NewSurveyor(log)
	_, err := s.Look()
	return s.Result(), err
}

// For completes the options for a finished recording: unless they have a
// mapping, they get the one that it holds, or else a guess.
func (o Options) For(log *ttap.Log) (Options, error) {
	if o.Mapping != nil {
		return o, nil
	}
	found, err := Survey(log)
	if text := cmp.Or(found.Stored, found.Guess); text != "" && err == nil {
		o.Mapping, err = parseStored(text)
	} else if !found.Known {
		o.shapes = describeShapes(found.Shapes)
	}
	return o, err
}

func parseStored(text string) (*mapping.Mapping, error) {
	m, err := mapping.Parse(text)
	if err != nil {
		return nil, hint.With(fmt.Errorf("its mapping can't be used: %w", err), "give another with --map FILE")
	}
	return m, nil
}
