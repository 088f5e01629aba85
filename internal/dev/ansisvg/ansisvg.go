// Package ansisvg draws a terminal's screen as a picture.
package ansisvg

import (
	"fmt"
	"html"
	"image/color"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	cellWidth, cellHeight, margin = 8, 17, 10
	background, foreground        = "#16181d", "#d7dae0"
)

// Draw returns an SVG of a screen of styled text, on a dark background. Braille
// and lines are drawn as shapes, so that they join up in any font.
func Draw(screen string, width, height int) string {
	cells := uv.NewScreenBuffer(width, height)
	uv.NewStyledString(screen).Draw(cells, cells.Bounds())
	var p picture
	for y := range height {
		for x := range width {
			if c := cells.CellAt(x, y); c != nil && c.Width > 0 {
				p.add(c, margin+x*cellWidth, margin+y*cellHeight)
			}
		}
		p.endRun()
	}
	var out strings.Builder
	fmt.Fprintf(&out, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-size="13" `+
		`font-family="ui-monospace,Menlo,Consolas,'DejaVu Sans Mono',monospace">`+"\n"+`<rect width="100%%" height="100%%" rx="6" fill="%s"/>`+"\n",
		width*cellWidth+2*margin, height*cellHeight+2*margin, background)
	for _, s := range p.strokes {
		fmt.Fprintf(&out, `<path fill="none" stroke="%s" stroke-width="%g" d="%s"/>`+"\n", s.ink, s.width, s.path)
	}
	return out.String() + p.texts.String() + "</svg>\n"
}

type picture struct {
	// strokes gathers the shapes of each ink and width into one path.
	strokes []stroke
	texts   strings.Builder
	run     run
}

type stroke struct {
	ink   string
	width float64
	path  []byte
}

// run is neighbouring letters of one style.
type run struct {
	text      string
	x, y, end int
	ink       string
	bold      bool
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func (p *picture) draw(ink string, width float64, x, y int, path string) {
	i := 0
	for i < len(p.strokes) && (p.strokes[i].ink != ink || p.strokes[i].width != width) {
		i++
	}
	if i == len(p.strokes) {
		p.strokes = append(p.strokes, stroke{ink: ink, width: width})
	}
	p.strokes[i].path = fmt.Appendf(p.strokes[i].path, "M%d %d%s", x, y, path)
}

// lines are paths from the middle of a cell.
var lines = map[string]struct {
	path  string
	width float64
}{
	"─": {"m-4 0h8", 1}, "│": {"m0-8v17", 1}, "╭": {"m4 0h-4v9", 1}, "╮": {"m-4 0h4v9", 1}, "╰": {"m4 0h-4v-8", 1}, "╯": {"m-4 0h4v-8", 1},
	"━": {"m-4 0h8", 2}, "┃": {"m0-8v17", 2}, "┏": {"m4 0h-4v9", 2}, "┓": {"m-4 0h4v9", 2}, "┗": {"m4 0h-4v-8", 2}, "┛": {"m-4 0h4v-8", 2},
}

// dots are the places of braille's bits.
var dots = [8][2]int{{1, 2}, {1, 6}, {1, 10}, {5, 2}, {5, 6}, {5, 10}, {1, 14}, {5, 14}}

func (p *picture) add(c *uv.Cell, x, y int) {
	ink, paper := hex(c.Style.Fg, foreground), hex(c.Style.Bg, background)
	if c.Style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if paper != background {
		p.draw(paper, cellHeight, x, y+cellHeight/2, fmt.Sprint("h", c.Width*cellWidth, ".4"))
	}
	first, _ := utf8.DecodeRuneInString(c.Content)
	line, isLine := lines[c.Content]
	switch bold := c.Style.Attrs&uv.AttrBold != 0; {
	case isLine:
		p.draw(ink, line.width, x+cellWidth/2, y+cellHeight/2, line.path)
	case first >= 0x2800 && first <= 0x28ff:
		for bit, at := range dots {
			if first&(1<<bit) != 0 {
				p.draw(ink, 2.4, x+at[0], y+at[1], "h2.4")
			}
		}
	case strings.TrimSpace(c.Content) == "":
	case p.run.end == x && p.run.ink == ink && p.run.bold == bold && first < utf8.RuneSelf && p.run.text[0] < utf8.RuneSelf:
		p.run.text, p.run.end = p.run.text+c.Content, x+cellWidth
	default:
		p.endRun()
		p.run = run{c.Content, x, y, x + c.Width*cellWidth, ink, bold}
	}
}

func (p *picture) endRun() {
	r, weight := p.run, ""
	if p.run = (run{}); r.text == "" {
		return
	}
	if r.bold {
		weight = ` font-weight="bold"`
	}
	fmt.Fprintf(&p.texts, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", r.x, r.y+13, r.end-r.x, r.ink, weight, html.EscapeString(r.text))
}
