package tui

func entityView(t *theme, s *scene) *view {
	p := &detailsPane{theme: t, scene: s}
	return &view{name: "Entity", panes: []pane{p}, layout: func(int, int) region { return rest(p) }}
}
