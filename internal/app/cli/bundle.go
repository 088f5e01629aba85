package cli

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"ticktap/internal/app/clip"
	"ticktap/internal/app/report"
	"ticktap/model"
	"ticktap/replay"
	"ticktap/replay/ttap"
	"ticktap/tui"
)

// bundler writes what a bug report needs: a redacted clip, its Markdown report and its script.
type bundler struct {
	log *ttap.Log
	// folder is where the files go; empty is the current one.
	folder string
}

var bundleSuffixes = []string{".ttap", ".md", ".ticktap"}

func (b bundler) save(e tui.Excerpt) (string, error) {
	topic, w, err := b.window(e)
	if err != nil {
		return "", err
	}
	stem := b.freeStem(topic)
	path := stem + ".ttap"
	var summary clip.Summary
	err = (&output{path: path}).writeLog(func(log *ttap.Log) (err error) {
		summary, err = clip.Write(log, b.log, e.Options, w, clip.Redact)
		return err
	})
	if err != nil {
		return "", err
	}
	written, err := replay.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = written.Log.Close() }() // it was only read
	name := filepath.Base(stem)
	err = (&output{path: stem + ".md"}).writeFile(func(w io.Writer) error {
		return report.Markdown(w, name+".ttap", written.Log, replay.Options{})
	})
	if err == nil {
		err = (&output{path: stem + ".ticktap"}).writeFile(func(w io.Writer) error { return writeBundleScript(w, name, e, written.Log) })
	}
	done := fmt.Sprintf("wrote %s, .md and .ticktap, without names, chat or addresses", path)
	if kept := summary.KeptIDs(); kept != "" {
		done += "; " + kept
	}
	if len(summary.Differences) > 0 {
		done += "; it differs from the original in " + summary.Differences[0]
	}
	return done, err
}

// window returns what to name the files after, and what to keep.
func (b bundler) window(e tui.Excerpt) (topic string, w clip.Window, err error) {
	if e.Finding == nil {
		w.Conn = e.Conn
		w.From, w.To = clip.Around(model.Finding{At: e.At})
		return "clip", w, nil
	}
	w, err = clip.WindowOf(b.log, e.Options, e.Conn, *e.Finding)
	return e.Finding.Rule.Name, w, err
}

// freeStem returns a name that none of the three files has yet.
func (b bundler) freeStem(name string) string {
	for n := 1; ; n++ {
		stem := filepath.Join(b.folder, fmt.Sprintf("%s-%d", name, n))
		if !slices.ContainsFunc(bundleSuffixes, func(suffix string) bool { _, err := os.Lstat(stem + suffix); return err == nil }) {
			return stem
		}
	}
}
