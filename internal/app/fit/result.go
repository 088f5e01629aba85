package fit

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"ticktap/internal/helper/safetext"
	"ticktap/model/snapshot"
)

// A client fits if its median error is less than the usual motion in closeEnough. That is three frames, which a busy page can add by itself.
const closeEnough = 50 * time.Millisecond

// Result is the closest client. Its errors are on frames that it was not fitted to, and on entities in motion.
type Result struct {
	Schema int `json:"schema"`
	Conn   int `json:"conn"`
	// Fits is false if even this client is far from what was seen.
	Fits bool `json:"fits"`
	// Flags and Mapping say the same: as arguments, and as lines of a mapping file.
	Flags   []string `json:"flags"`
	Mapping string   `json:"mapping"`
	Unit    string   `json:"unit"`
	Error   Error    `json:"error"`
	// Before is the error of the client that was assumed, if that draws any of the entities.
	Before Error  `json:"error_before,omitzero"`
	Types  []Type `json:"types"`
	// Predicted says whether the local player is, if that can be told.
	Predicted *bool `json:"predicted,omitempty"`
	// Notes may quote the game.
	Notes  []string        `json:"notes"`
	Choice snapshot.Choice `json:"-"`
}

// Type is the result for one type of entity.
type Type struct {
	Type   string `json:"type"`
	Client string `json:"client"`
	Fits   bool   `json:"fits"`
	Error  Error  `json:"error"`
}

func (f *fitting) result(assumed snapshot.Choice) (*Result, error) {
	choice, err := f.choice()
	if err != nil {
		return nil, err
	}
	r := &Result{
		Schema: 1, Conn: f.tape.Conn.ID, Unit: f.tape.Conn.World.Status().Unit, Predicted: f.predicted, Notes: f.notes(),
		Choice: choice, Flags: flagsOf(choice), Mapping: mappingOf(choice), Types: []Type{},
	}
	// A predicted player is not drawn by any of the clients.
	predicted := f.predicted != nil && *f.predicted
	drawn := slices.DeleteFunc(slices.Clone(f.subjects), func(s *subject) bool { return s.Local && predicted })
	held, byType := heldOut(f.tape, drawn), map[string][]float64{}
	var before, after []float64
	held.compare(assumed, 0, func(_ *subject, distance float64) { before = append(before, distance) })
	held.compare(choice, 0, func(s *subject, distance float64) {
		after, byType[s.Type] = append(after, distance), append(byType[s.Type], distance)
	})
	if len(after) == 0 {
		return nil, tooLittle(f.tape)
	}
	r.Error, r.Before = errorOf(after), errorOf(before)
	r.Fits = isClose(r.Error, drawn)
	for _, g := range f.groups {
		t := Type{Type: g.kind, Client: f.groups[0].client.preset, Error: errorOf(byType[g.kind])}
		if t.Fits = isClose(t.Error, g.subjects); g.own {
			t.Client = g.client.preset
		}
		if t.Error.Positions > 0 {
			r.Types = append(r.Types, t)
		}
	}
	return r, nil
}

func isClose(e Error, subjects []*subject) bool {
	return e.Median <= closeEnough.Seconds()*usualSpeed(subjects)
}

func (f *fitting) notes() []string {
	t, notes := f.tape, []string{}
	if f.predicted != nil && *f.predicted {
		notes = append(notes, "The local player is predicted: it is drawn ahead of the wire, and is left out of the error.")
	}
	if t.Strangers > t.Sightings/10 { // a few are entities that the client makes before the server does
		notes = append(notes, fmt.Sprintf("%d of %d seen positions have ids that are not on the wire.", t.Strangers, t.Sightings))
	}
	if t.Cut {
		notes = append(notes, fmt.Sprintf("Only the first %v were used.", t.To.Round(time.Second)))
	}
	return notes
}

func flagsOf(choice snapshot.Choice) []string {
	preset, settings := choice.Words()
	flags := []string{"--client", preset}
	for _, setting := range settings {
		flags = append(flags, "--set", setting)
	}
	return flags
}

func mappingOf(choice snapshot.Choice) string {
	preset, settings := choice.Words()
	var kinds []string
	pairs := map[string][]string{}
	for _, setting := range settings {
		kind, rest := snapshot.SplitType(setting)
		if kind != "" && pairs[kind] == nil {
			kinds = append(kinds, kind)
		}
		pairs[kind] = append(pairs[kind], strings.Replace(rest, "=", ": ", 1))
	}
	lines := []string{"client: " + preset}
	if len(pairs[""]) > 0 {
		lines = append(lines, "set: {"+strings.Join(pairs[""], ", ")+"}")
	}
	if len(kinds) > 0 {
		lines = append(lines, "types:")
	}
	for _, kind := range kinds {
		lines = append(lines, fmt.Sprintf("  %q: {%s}", kind, strings.Join(pairs[kind], ", ")))
	}
	return strings.Join(lines, "\n") + "\n"
}

// String gives three digits of each number.
func (e Error) String() string {
	short := func(v float64) string {
		const noise = 1e-6
		if v < noise {
			return "0"
		}
		return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(v)))), 64)
	}
	return "median " + short(e.Median) + ", p95 " + short(e.P95)
}

// Summary is the result in one line.
func (r *Result) Summary() string {
	verdict := "fitted"
	if !r.Fits {
		verdict = "nothing fits; the closest is"
	}
	return fmt.Sprintf("%s %s, with an error of %v %s", verdict, strings.Join(r.Flags, " "), r.Error, r.Unit)
}

// WriteText prints the result, and how to use it.
func (r *Result) WriteText(w io.Writer) error {
	verdict := "this client explains what was seen."
	if !r.Fits {
		verdict = "nothing fits. Even the closest client, below, is far from what was seen."
	}
	lines := []string{fmt.Sprintf("Connection %d: %s", r.Conn, verdict), "", "Flags:", "  " + strings.Join(r.Flags, " "), "", "Or in a mapping:"}
	for line := range strings.SplitSeq(r.Mapping, "\n") {
		lines = append(lines, "  "+line)
	}
	lines = append(lines, fmt.Sprintf("Error in %s, on %d positions in motion that it was not fitted to: %v", r.Unit, r.Error.Positions, r.Error))
	for _, t := range r.Types {
		if line := fmt.Sprintf("  %s (%s): %v", t.Type, t.Client, t.Error); !t.Fits && r.Fits {
			lines = append(lines, line+". Nothing fits this type")
		} else if len(r.Types) > 1 {
			lines = append(lines, line)
		}
	}
	if r.Before.Positions > 0 {
		lines = append(lines, fmt.Sprintf("Under the client assumed so far: %v", r.Before))
	}
	lines = append(lines, r.Notes...)
	if !r.Fits {
		lines = append(lines, "Give seen the wire's ids, units and axes, in the world and not on the screen. 'ticktap report' names a scale or offset that differs.")
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(w, strings.TrimRight(safetext.Line(line), " ")); err != nil {
			return err
		}
	}
	return nil
}
