package tui

import (
	"fmt"
	"slices"
	"strings"

	"ticktap/model"
)

func framesView(t *theme, s *scene) *view {
	tree, details := &treePane{theme: t, scene: s}, &detailsPane{theme: t, scene: s}
	return &view{name: "Frames", panes: []pane{tree, details}, layout: func(width, _ int) region {
		return across(rest(tree), sized(clamp(width*2/5, 36, 60), details))
	}}
}

// treePane shows who rides, or is attached to, whom.
type treePane struct {
	theme *theme
	scene *scene
	list
	branches []branch
}

// A branch is one row of the tree. Its entity is nil for a parent that isn't there.
type branch struct {
	id     string
	entity *model.Entity
	// stem draws the way to its ancestors.
	stem  string
	cycle bool
}

// deepestStem keeps a tall stack of riders on the screen.
const deepestStem = 12

func (p *treePane) grow() {
	all := p.scene.entities
	byID, children := make(map[string]*model.Entity, len(all)), map[string][]*model.Entity{}
	var parents []string
	for i := range all {
		e := &all[i]
		if byID[e.ID] = e; e.Parent == "" {
			continue
		}
		if children[e.Parent] == nil {
			parents = append(parents, e.Parent)
		}
		children[e.Parent] = append(children[e.Parent], e)
	}
	p.branches = p.branches[:0]
	var add func(b branch, indent []string)
	add = func(b branch, indent []string) {
		p.branches = append(p.branches, b)
		below := children[b.id]
		delete(children, b.id)
		for i, e := range below {
			fork, past := "├─ ", "│  "
			if i == len(below)-1 {
				fork, past = "└─ ", "   "
			}
			add(branch{id: e.ID, entity: e, stem: strings.Join(indent, "") + fork}, append(slices.Clone(indent[:min(len(indent), deepestStem)]), past))
		}
	}
	// Missing parents come first, then whole trees. What is left has no root.
	for _, isRoot := range []func(e *model.Entity) bool{
		func(e *model.Entity) bool { return e == nil },
		func(e *model.Entity) bool {
			return e.Parent == "" || children[e.Parent] == nil && byID[e.Parent] == nil
		},
		func(*model.Entity) bool { return true },
	} {
		for _, id := range parents {
			e := byID[id]
			if hidden, exists := p.scene.conn.World.Entity(id); e == nil && exists {
				e = &hidden // by the search or the filter
			}
			if children[id] != nil && isRoot(e) {
				add(branch{id: id, entity: e, cycle: e != nil && e.Parent != "" && byID[e.Parent] != nil}, nil)
			}
		}
	}
}

func (p *treePane) choose(row int) {
	if len(p.branches) > 0 {
		p.cursor = clamp(row, 0, len(p.branches)-1)
		p.scene.choose(p.branches[p.cursor].id)
	}
}

func (p *treePane) click(_, y int) { p.choose(p.top + y) }

func (p *treePane) keys() keyGroup {
	return keyGroup{"Frames", append(scrollKeys(p.height, func(rows int) { p.choose(p.cursor + rows) }),
		bind("enter", "plot the entity", func() { p.choose(p.cursor); p.scene.open("entity") }, "enter").hint("enter", "plot it"))}
}

func (p *treePane) view(width, height int) panel {
	t := p.theme
	p.grow()
	out := panel{title: "Parents and riders"}
	if len(p.branches) == 0 {
		out.lines = t.remark("Nothing rides or has a parent at this moment", width, height)
		return out
	}
	if p.cursor >= len(p.branches) || p.branches[p.cursor].id != p.scene.selected {
		if i := slices.IndexFunc(p.branches, func(b branch) bool { return b.id == p.scene.selected }); i >= 0 {
			p.cursor = i
		} else {
			p.choose(p.cursor)
		}
	}
	out.lines = p.rows(t, len(p.branches), width, height, func(i int) string {
		b := p.branches[i]
		if b.entity == nil {
			return spread(t.bad.Render("✗ "+inert(b.id)), t.bad.Render("missing "), width-1)
		}
		state := t.state(b.entity.State).Render(string(b.entity.State) + " ")
		if b.cycle {
			state = t.bad.Render("in a cycle ")
		}
		name := fmt.Sprint(t.faint.Render(b.stem), inert(b.entity.Type), " ", t.dim.Render(inert(b.id)), " ", t.bold.Render(label(b.entity)))
		return spread(name, state, width-1)
	})
	return out
}
