package tui

func connectionsView(t *theme, s *scene) *view {
	p := &detailsPane{theme: t, scene: s}
	return &view{name: "Connections", panes: []pane{p}, layout: func(int, int) region { return rest(p) }}
}
