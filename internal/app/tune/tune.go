// Package tune plays a recording under a range of settings, and recommends one of each.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"ticktap/internal/app/kind"
	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// Result is the trade-offs of one connection.
type Result struct {
	Schema int `json:"schema"`
	Conn   int `json:"conn"`
	// Client is the client that the settings were varied from.
	Client string  `json:"client"`
	Sweeps []Sweep `json:"sweeps"`
	// Blamed are the findings that blame a setting, of all connections unless one was asked for. No sweep can try some of those settings.
	Blamed []Blamed `json:"blamed"`
}

// Blamed is a finding that blames a setting. Its texts may quote the game.
type Blamed struct {
	Number  int    `json:"number"`
	Conn    int    `json:"conn"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
}

// Sweep is one setting at several values.
type Sweep struct {
	Setting string `json:"setting"`
	// Subject is what the setting is tried on, if not the whole world. It may quote the game.
	Subject string `json:"subject,omitempty"`
	// Measures name the two things traded, which every row has in that order. Less is better.
	Measures [2]string `json:"measures"`
	Rows     []Row     `json:"rows"`
	// Recommended is a row's value, or empty if none will do. Why says what it was chosen by.
	Recommended string `json:"recommended"`
	Why         string `json:"why"`
}

// Row is the outcome of one value.
type Row struct {
	Value    string     `json:"value"`
	Measures [2]float64 `json:"measures"`
}

// recommendFirst recommends the first row that will do.
func (s *Sweep) recommendFirst(why, otherwise string, good func(Row) bool) {
	s.Why = otherwise
	for _, r := range s.Rows {
		if good(r) {
			s.Recommended, s.Why = r.Value, why
			return
		}
	}
}

// Job is a recording to tune.
type Job struct {
	Log     *ttap.Log
	Options replay.Options
	// Progress hears of the share of the work that is done.
	Progress func(done float64)
}

// Run tunes the connection that the options name, or else the first.
func (j Job) Run(ctx context.Context) (*Result, error) {
	first, err := j.firstConnection()
	if err != nil {
		return nil, err
	}
	r := &Result{Schema: 1, Conn: first.ID, Sweeps: []Sweep{}}
	s, worldBytes, err := j.playAsItIs(ctx, first.ID)
	if err != nil {
		return nil, err
	}
	r.Blamed, j.Options.Conn = blamed(s), first.ID
	switch k := kind.Of(first.Opening.Game); k.Tuning {
	case kind.TuneDisplays:
		return r, j.minecraft(ctx, s.Connection(first.ID), r)
	case kind.TuneSnapshotClient:
		base, err := baselineOf(s.Connection(first.ID), worldBytes)
		if err != nil {
			return r, err
		}
		return r, j.stream(ctx, base, r)
	default:
		return nil, fmt.Errorf("there are no settings to tune for %s", k.Games)
	}
}

// playAsItIs plays the recording with no setting changed. worldBytes is the most that a connection's world held.
func (j Job) playAsItIs(ctx context.Context, conn int) (s *replay.Session, worldBytes int, err error) {
	s = replay.NewSession(j.Log, j.Options)
	end := j.Log.Horizon()
	for arrived := false; !arrived && err == nil; {
		arrived, err = s.Play(end, batchWork)
		if c := s.Connection(conn); c != nil {
			worldBytes = max(worldBytes, c.World.Status().Bytes)
		}
		err = cmp.Or(err, ctx.Err())
	}
	return s, worldBytes, err
}

func blamed(s *replay.Session) []Blamed {
	all := []Blamed{}
	for _, f := range s.Findings() {
		if f.Blame == "setting" {
			all = append(all, Blamed{f.Number, f.Conn, f.Message, f.Fix})
		}
	}
	return all
}

func (j Job) firstConnection() (*replay.Connection, error) {
	s := replay.NewSession(j.Log, j.Options)
	for len(s.Connections()) == 0 {
		if r, err := s.Step(j.Log.Horizon()); err != nil {
			return nil, err
		} else if r == nil {
			return nil, hint.With(errors.New("there is no such connection to tune"), "'ticktap report' lists the connections")
		}
	}
	return s.Connections()[0], nil
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(max(whole, 1)) }

func label(v float64, unit string) string { return fmt.Sprintf("%g%s", v, unit) }
