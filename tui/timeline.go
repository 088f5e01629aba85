package tui

import (
	"fmt"
	"strings"
	"time"

	"charm.land/lipgloss/v2"

	"ticktap/internal/timecode"
)

// timeline draws the whole recording: what is played, loaded and still to
// load, with the findings on it.
func (a *app) timeline() string {
	t, p := a.theme, a.player
	e := p.Extent()
	left, right := " "+t.bold.Render(timecode.Format(p.At()))+" ", " "+timecode.Format(e.End)+" "
	switch {
	case !a.caughtUp && !e.Live:
		right += t.dim.Render(fmt.Sprintf("loading %2d%% ", share(e.Loaded, e.End, 100)))
	case e.Live && !p.Following():
		right += t.accent.Render("n") + t.dim.Render(" now ")
	}
	width := a.width - cells(left) - cells(right)
	if width < 2 {
		return left
	}

	glyphs := []rune(strings.Repeat("┄", width))
	cursor := share(p.At(), e.End, width-1)
	for i := range share(e.Loaded, e.End, width-1) + 1 {
		glyphs[i] = '─'
		if i < cursor {
			glyphs[i] = '━'
		}
	}
	for _, f := range a.scene.findings {
		if isFault(f) {
			glyphs[share(f.At, e.End, width-1)] = '▲'
		}
	}
	glyphs[cursor] = '●'

	styles := map[rune]lipgloss.Style{'┄': t.faint, '─': t.faint, '━': t.accent, '▲': t.warning, '●': t.bold}
	var bar strings.Builder
	start := 0
	for i, g := range glyphs {
		if i+1 == width || glyphs[i+1] != g {
			bar.WriteString(styles[g].Render(string(glyphs[start : i+1])))
			start = i + 1
		}
	}
	return left + bar.String() + right
}

// share scales part of whole to the range 0 to n.
func share(part, whole time.Duration, n int) int {
	if whole <= 0 {
		return 0
	}
	return clamp(int(float64(part)/float64(whole)*float64(n)), 0, n)
}
