package tui

import "github.com/charmbracelet/x/ansi"

// list is a cursor among rows, of which only those on screen are formatted.
type list struct{ cursor, top, height int }

func (l *list) scrollKeys() []action {
	return scrollKeys(l.height, func(rows int) { l.cursor = max(l.cursor+rows, 0) })
}

func (l *list) click(_, y int) { l.cursor = l.top + y }

// rows returns the lines that fit, with the cursor's highlighted. row has width − 1 cells.
func (l *list) rows(t *theme, count, width, height int, row func(i int) string) (lines []string) {
	l.cursor, l.height = clamp(l.cursor, 0, count-1), height
	l.top = window(l.top, l.cursor, height, count)
	for i := l.top; i < min(l.top+height, count); i++ {
		lines = append(lines, t.row(row(i), i == l.cursor, width))
	}
	return lines
}

func (t *theme) row(text string, selected bool, width int) string {
	if selected {
		return t.selected.Render(fit("›"+ansi.Strip(text), width))
	}
	return " " + text
}
