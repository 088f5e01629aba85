package report

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"ticktap/internal/helper/hint"
	"ticktap/replay"
	"ticktap/replay/ttap"
)

// Source is what a report was made from. The formats with plots play it a second time,
// for only the findings tell which entities are worth plotting.
type Source struct {
	// Path and Flags are the arguments of the command that reproduces the report.
	Path    string
	Flags   []string
	Log     *ttap.Log
	Options replay.Options
}

// Writer returns the function that writes a report in the named format.
func Writer(format string) (func(io.Writer, *Report, Source) error, error) {
	switch strings.ToLower(format) {
	case "text":
		return func(w io.Writer, r *Report, _ Source) error { return writeText(w, r) }, nil
	case "json":
		return func(w io.Writer, r *Report, _ Source) error { return writeJSON(w, r) }, nil
	case "md", "markdown":
		return writeMarkdown, nil
	case "html":
		return writeHTML, nil
	}
	return nil, hint.With(fmt.Errorf("there is no format %q", format), "the formats are text, json, md and html")
}

// Of plays s, a new session of the recording at path, and sums it up under a name.
func Of(name, path string, rec *replay.Recording, s *replay.Session) (*Report, error) {
	r, err := New(name, s, rec.Play)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Warnings, r.Incomplete = rec.Warnings, cmp.Or(r.Incomplete, rec.Incomplete)
	return r, nil
}

// Markdown analyses the recording called name and writes its report for an issue.
// flags are those that give the same client and mapping as o on the command line.
func Markdown(w io.Writer, name string, log *ttap.Log, o replay.Options, flags ...string) error {
	o, err := o.For(log)
	if err != nil {
		return err
	}
	r, err := New(name, replay.NewSession(log, o), func(s *replay.Session) error { return s.PlayTo(log.Horizon()) })
	if err != nil {
		return err
	}
	if o.Conn != 0 {
		flags = append([]string{"--conn", strconv.Itoa(o.Conn)}, flags...)
	}
	return writeMarkdown(w, r, Source{name, flags, log, o})
}
