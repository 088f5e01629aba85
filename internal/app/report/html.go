package report

import (
	_ "embed"
	"html/template"
	"io"

	"ticktap/internal/helper/prose"
)

//go:embed report.html
var htmlTemplate string

func writeHTML(w io.Writer, r *Report, src Source) error {
	page, err := template.New("report").Funcs(template.FuncMap{"plural": prose.Count[int], "join": joinInts}).Parse(htmlTemplate)
	if err != nil {
		return err
	}
	// These keep the page quick to open and small enough to attach.
	d, err := newDocument(r, src, limits{connections: 8, findings: 50, moves: 50, entities: 6})
	if err == nil {
		err = d.addFilms(r, src)
	}
	if err != nil {
		return err
	}
	return page.Execute(w, d)
}

// Rules lists the rules that the entity breaks, each once.
func (t *trace) Rules() []Finding {
	var firsts []Finding
	seen := map[string]bool{}
	for _, f := range t.findings {
		if !seen[f.Rule.Name] {
			firsts, seen[f.Rule.Name] = append(firsts, f), true
		}
	}
	return firsts
}

// Rides reports whether the entity had a parent in its close-up.
func (t *trace) Rides() bool { return t.rides }
