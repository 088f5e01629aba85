package tui

import (
	"fmt"
	"strings"
	"time"

	"ticktap/internal/helper/timecode"
)

// timelineEnds returns the texts on either side of the bar.
func (a *app) timelineEnds() (left, right string) {
	t, p := a.theme, a.debug.Player()
	e := p.Extent()
	left, right = " "+t.bold.Render(timecode.Format(p.At()))+" ", " "+timecode.Format(e.End)+" "
	if n := a.debug.Packet(); n > 0 {
		left += t.dim.Render(fmt.Sprintf("#%d ", n))
	}
	switch {
	case a.scene.reading() != "":
		right += t.dim.Render(a.scene.reading() + " ")
	case e.Live && !p.Following():
		right += t.accent.Render("n") + t.dim.Render(" now ")
	}
	return left, right
}

// seekToColumn goes to the moment under a click.
func (a *app) seekToColumn(x int) {
	left, right := a.timelineEnds()
	last := max(a.width-cells(left)-cells(right)-1, 1)
	a.debug.Seek(a.debug.Player().Extent().End / time.Duration(last) * time.Duration(clamp(x-cells(left), 0, last)))
}

// timeline draws the whole recording: what is played, loaded and still to
// load, with the findings and marks on it.
func (a *app) timeline() string {
	t, p := a.theme, a.debug.Player()
	e := p.Extent()
	left, right := a.timelineEnds()
	width := a.width - cells(left) - cells(right)
	if width < 2 {
		return left
	}

	bar := []rune(strings.Repeat("┄", width))
	cursor := share(p.At(), e.End, width-1)
	for i := range share(e.Loaded, e.End, width-1) + 1 {
		bar[i] = '─'
		if i < cursor {
			bar[i] = '━'
		}
	}
	for _, f := range a.scene.findings {
		if isFault(f) {
			bar[share(f.At, e.End, width-1)] = '▲'
		}
	}
	for _, m := range a.debug.Marks() {
		if m.Name != "" {
			bar[share(m.At, e.End, width-1)] = '◆'
		}
	}
	bar[cursor] = '●'

	styles := map[rune]pen{'┄': t.faint, '─': t.faint, '━': t.accent, '▲': t.warning, '◆': t.good, '●': t.bold}
	var drawn strings.Builder
	start := 0
	for i, g := range bar {
		if i+1 == width || bar[i+1] != g {
			drawn.WriteString(styles[g].Render(string(bar[start : i+1])))
			start = i + 1
		}
	}
	return left + drawn.String() + right
}

// share scales part of whole to the range 0 to n.
func share(part, whole time.Duration, n int) int {
	if whole <= 0 {
		return 0
	}
	return clamp(int(float64(part)/float64(whole)*float64(n)), 0, n)
}
