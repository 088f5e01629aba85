package report

import (
	"encoding/base64"
	"errors"
	"html/template"
	"slices"

	"ticktap/internal/app/film"
	"ticktap/model/rule"
	"ticktap/replay"
)

// A page has at most maxFilms films of filmBytes each. It tries at most maxTries findings for them.
const maxFilms, maxTries, filmBytes = 3, 6, 450_000

// addFilms films the gravest findings of the page that can show in a picture, one for each rule.
func (d *document) addFilms(r *Report, src Source) error {
	type place struct {
		Finding
		film *template.URL
	}
	var shown []place
	for i := range d.Chapters {
		ch := &d.Chapters[i]
		ch.Films = make([]template.URL, len(ch.Findings))
		for n, f := range ch.Findings {
			shown = append(shown, place{f, &ch.Films[n]})
		}
	}
	slices.SortStableFunc(shown, func(a, b place) int { return int(b.Severity) - int(a.Severity) })
	studio, err := film.NewStudio(src.Log, src.Options, filmBytes)
	if err != nil {
		return err
	}
	all, tried := replay.NumberFindings(r.results), map[*rule.Rule]bool{}
	films := 0
	for _, f := range shown {
		if films == maxFilms || len(tried) == maxTries {
			break
		}
		_, worldwide := f.Rule.Explains(rule.Freeze)
		i := slices.IndexFunc(all, func(n replay.NumberedFinding) bool { return n.Number == f.Number })
		if visible := f.Entity != "" || worldwide; !visible || tried[f.Rule] || i < 0 {
			continue
		}
		tried[f.Rule] = true
		switch made, err := studio.Finding(all[i].Conn, all[i].Finding); {
		case err == nil:
			films++
			*f.film = template.URL("data:image/gif;base64," + base64.StdEncoding.EncodeToString(made.GIF))
		case !errors.Is(err, film.ErrEmpty):
			return err
		}
	}
	return nil
}
