package tui

func framesView(t *theme, s *scene) *view {
	p := &detailsPane{theme: t, scene: s}
	return &view{name: "Frames", panes: []pane{p}, layout: func(int, int) region { return rest(p) }}
}
