package tui

import (
	"charm.land/lipgloss/v2"

	"ticktap/model"
	"ticktap/model/rule"
)

// theme holds every style. Colour never carries meaning alone, so that the
// screen reads the same under NO_COLOR.
type theme struct {
	plain, bold, dim, faint, accent, focus, selected pen
	good, warning, bad                               pen
	wire, drawn, predicted, trail                    pen
	ascii                                            bool
}

func newTheme(dark, ascii bool) *theme {
	pick := lipgloss.LightDark(dark)
	ink := func(onLight, onDark string) lipgloss.Style {
		return lipgloss.NewStyle().Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	blue := ink("25", "75")
	return &theme{
		ascii:     ascii,
		bold:      pen{}.bold(),
		dim:       penOf(ink("241", "246")),
		faint:     penOf(ink("245", "240")),
		accent:    penOf(blue).bold(),
		focus:     penOf(blue),
		selected:  penOf(blue.Reverse(true)),
		good:      penOf(ink("28", "78")),
		warning:   penOf(ink("130", "214")),
		bad:       penOf(ink("160", "203")),
		wire:      penOf(ink("130", "215")),
		drawn:     penOf(ink("29", "79")),
		trail:     penOf(ink("31", "31")),
		predicted: penOf(ink("127", "177")),
	}
}

// severity is a finding's colour.
func (t *theme) severity(f *model.Finding) pen {
	switch f.Severity {
	case rule.Error:
		return t.bad
	case rule.Info:
		return t.plain
	}
	return t.warning
}

func (t *theme) state(s model.State) pen {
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
