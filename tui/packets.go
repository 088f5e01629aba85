package tui

func packetsView(t *theme, s *scene) *view {
	p := &detailsPane{theme: t, scene: s}
	return &view{name: "Packets", panes: []pane{p}, layout: func(int, int) region { return rest(p) }}
}
