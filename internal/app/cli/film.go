package cli

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/clip"
	"ticktap/internal/app/film"
	"ticktap/internal/helper/timecode"
)

func isFilm(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gif") }

// filmFinding writes the film of the finding that the report gives a number.
func filmFinding(cmd *cobra.Command, in input, out *output, number int) error {
	f, err := clip.Numbered(in.Log, in.options, number)
	if err != nil {
		return fmt.Errorf("%s: %w", in.path, err)
	}
	return writeFilm(cmd, in, out, func(s *film.Studio) (film.Film, error) { return s.Finding(f.Conn, f.Finding) })
}

func filmRange(cmd *cobra.Command, in input, out *output, w clip.Window) error {
	return writeFilm(cmd, in, out, func(s *film.Studio) (film.Film, error) {
		made, err := s.Range(w.From, w.To)
		if err == nil && w.To-made.From > film.Longest {
			say(cmd, "warning: a film shows at most %v; --from chooses which", film.Longest)
		}
		return made, err
	})
}

func writeFilm(cmd *cobra.Command, in input, out *output, shoot func(*film.Studio) (film.Film, error)) error {
	var made film.Film
	err := out.Write(func(w io.Writer) error {
		studio, err := film.NewStudio(in.Log, in.options, film.MaxBytes)
		if err == nil {
			made, err = shoot(studio)
		}
		if err == nil {
			_, err = w.Write(made.GIF)
		}
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s to %s, %.1f KB\nit shows shapes and numbers, and no name or text from the game\n",
		out.Path, timecode.Format(made.From), timecode.Format(made.To), float64(len(made.GIF))/1000)
	return err
}
