package report

import (
	"encoding/json"
	"fmt"
	"io"
	"time"

	"ticktap/internal/helper/safetext"
	"ticktap/model"
	"ticktap/replay"
)

func writeJSON[T Report | Diff](w io.Writer, r *T) error {
	text, err := json.MarshalIndent(r, "", "  ")
	if err == nil {
		_, err = w.Write(append(safetext.JSON(text), '\n'))
	}
	return err
}

// State is one connection's world at one moment.
type State struct {
	at       Millis
	conn     int
	entities []model.Entity
}

// NewState takes the world of the session's first connection, which is empty if there is none yet.
func NewState(s *replay.Session) State {
	state := State{at: Millis(s.Now())}
	if conns := s.Connections(); len(conns) > 0 {
		state.conn, state.entities = conns[0].ID, conns[0].World.Entities(nil)
		for i, e := range state.entities {
			state.entities[i], _ = conns[0].World.Entity(e.ID)
		}
	}
	return state
}

// Write writes the state as JSON with an entity a line, so that grep and diff work on it.
func (s State) Write(w io.Writer) error {
	text := fmt.Appendf(nil, `{"schema":%d,"at_ms":%d,"conn":%d,"entities":[`, schema, time.Duration(s.at).Milliseconds(), s.conn)
	for i, e := range s.entities {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, '\n'), line...)
	}
	_, err := w.Write(append(safetext.JSON(text), "\n]}\n"...))
	return err
}
