package tui

import (
	"charm.land/lipgloss/v2"

	"ticktap/model"
)

// theme holds every style. Colour never carries meaning alone, so that the
// screen reads the same under NO_COLOR.
type theme struct {
	plain, bold, dim, faint, accent, selected lipgloss.Style
	good, warning, bad                        lipgloss.Style
	wire, drawn, predicted, trail             lipgloss.Style
}

func newTheme(dark bool) *theme {
	pick := lipgloss.LightDark(dark)
	plain := lipgloss.NewStyle()
	ink := func(onLight, onDark string) lipgloss.Style {
		return plain.Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	return &theme{
		plain:     plain,
		bold:      plain.Bold(true),
		dim:       ink("241", "246"),
		faint:     ink("248", "240"),
		accent:    ink("25", "75").Bold(true),
		selected:  ink("25", "75").Reverse(true),
		good:      ink("28", "78"),
		warning:   ink("130", "214"),
		bad:       ink("160", "203"),
		wire:      ink("130", "215"),
		drawn:     ink("29", "79"),
		trail:     ink("74", "31"),
		predicted: ink("127", "177"),
	}
}

func (t *theme) state(s model.State) lipgloss.Style {
	switch s {
	case model.Idle:
		return t.dim
	case model.Interpolated:
		return t.good
	case model.Starved, model.Unresolved:
		return t.bad
	default:
		return t.warning
	}
}
