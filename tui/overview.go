package tui

// From wideWidth the table has room for its positions beside the map.
const wideWidth = 150

func overviewView(t *theme, s *scene) *view {
	table, world := &tablePane{theme: t, scene: s}, newMapPane(t, s)
	details, findings := &detailsPane{theme: t, scene: s}, newFindingsPane(t, s)
	return &view{
		name: "Overview", panes: []pane{table, world, details, findings}, keys: world.cameraKeys(),
		layout: func(width, height int) region {
			lower := clamp(height*2/5+1, 7, 13)
			if width >= wideWidth {
				return across(down(rest(table), sized(lower, findings)).taking(width*13/20), down(rest(world), sized(lower, details)))
			}
			return across(down(rest(table), sized(lower, details)).taking(width*11/20), down(rest(world), sized(lower, findings)))
		},
	}
}
