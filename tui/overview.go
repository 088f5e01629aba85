package tui

// From wideWidth the table has room for its positions beside the map.
const wideWidth = 150

func overviewView(t *theme, s *scene) *view {
	table, world := &tablePane{theme: t, scene: s}, &mapPane{theme: t, scene: s}
	details, findings := &detailsPane{theme: t, scene: s}, &findingsPane{theme: t, scene: s}
	return &view{
		name: "Overview", panes: []pane{table, world, details, findings}, keys: world.cameraKeys(),
		layout: func(width, height int) region {
			trends := across(trendPanes(t, s)...).taking(3)
			lower := clamp((height-3)*2/5, 5, 16)
			left := width * 11 / 20
			if width >= wideWidth {
				left = width * 13 / 20
			}
			return down(trends, across(down(rest(table), sized(lower, findings)).taking(left), down(rest(world), sized(lower, details))))
		},
	}
}
