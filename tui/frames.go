package tui

import (
	"slices"
	"strings"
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

// A branch is one row of the tree.
type branch struct {
	id string
	// entity is an index into the scene's folds, or −1 for a parent that isn't there.
	entity int
	// indent and fork draw the way to its ancestors.
	indent, fork string
	cycle        bool
}

// deepestStem keeps a tall stack of riders on the screen.
const deepestStem = 12

// family returns the children of each parent, and the parents in order. It leaves out
// what leads to no match of the search.
func (p *treePane) family() (children map[string][]int, parents []string, byID map[string]int) {
	f := p.scene.rigs()
	children, byID = map[string][]int{}, make(map[string]int, len(f.all))
	for i := range f.all {
		byID[f.all[i].ID] = i
	}
	// The parts of a rig without a vehicle hang from the first.
	parentOf := func(i int) string {
		if head := f.Head(i); f.all[i].Parent == "" && head != i {
			return f.all[head].ID
		}
		return f.all[i].Parent
	}
	wanted := make([]bool, len(f.all))
	want := func(i int) {
		for found := true; found && !wanted[i]; i, found = byID[parentOf(i)] {
			wanted[i] = true
		}
	}
	for _, i := range f.place {
		if want(i); len(f.matches[i]) == 0 {
			for _, part := range f.parts[i] {
				want(part)
			}
		}
	}
	for i := range f.all {
		if parent := parentOf(i); wanted[i] && parent != "" {
			if children[parent] == nil {
				parents = append(parents, parent)
			}
			children[parent] = append(children[parent], i)
		}
	}
	return children, parents, byID
}

func (p *treePane) grow() {
	children, parents, byID := p.family()
	f := &p.scene.folds
	p.branches = p.branches[:0]
	var add func(b branch, indent string, depth int, shown bool)
	add = func(b branch, indent string, depth int, shown bool) {
		if shown {
			p.branches = append(p.branches, b)
		}
		below := children[b.id]
		delete(children, b.id)
		shown = shown && !f.folded(b.entity)
		for n, i := range below {
			fork, past := "├─ ", "│  "
			if n == len(below)-1 {
				fork, past = "└─ ", "   "
			}
			if depth >= deepestStem || children[f.all[i].ID] == nil {
				past = ""
			}
			add(branch{id: f.all[i].ID, entity: i, indent: indent, fork: fork}, indent+past, depth+1, shown)
		}
	}
	// Missing parents come first, then whole trees. What is left is in a cycle, which is cut at the head of its rig.
	for _, isRoot := range []func(i int) bool{
		func(i int) bool { return i < 0 },
		func(i int) bool { return f.all[i].Parent == "" && f.Head(i) == i },
		func(i int) bool { return f.Head(i) == i },
	} {
		for _, id := range parents {
			i, exists := byID[id]
			if !exists {
				i = -1
			}
			if children[id] != nil && isRoot(i) {
				add(branch{id: id, entity: i, cycle: exists && f.all[i].Parent != ""}, "", 0, true)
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

func (p *treePane) click(x, y int) {
	if row := p.top + y; row < len(p.branches) {
		b := p.branches[row]
		p.scene.pick(b.id, x <= cells(b.indent+b.fork)+2)
	}
}

func (p *treePane) keys() keyGroup {
	return keyGroup{"Entities", append(scrollKeys(p.height, func(rows int) { p.choose(p.cursor + rows) }), p.scene.rigKeys()...)}
}

func (p *treePane) view(width, height int) panel {
	t := p.theme
	p.grow()
	out := panel{title: "Parents and riders"}
	if len(p.branches) == 0 {
		out.lines = t.remark("Nothing rides or has a parent at this moment", width, height)
		return out
	}
	selected := p.scene.selected
	if f := &p.scene.folds; f.selected >= 0 {
		selected = f.all[f.selected].ID
	}
	if p.cursor >= len(p.branches) || p.branches[p.cursor].id != selected {
		if i := slices.IndexFunc(p.branches, func(b branch) bool { return b.id == selected }); i >= 0 {
			p.cursor = i
		} else {
			p.choose(p.cursor)
		}
	}
	out.lines = p.rows(t, len(p.branches), width, height, func(i int) string {
		b := p.branches[i]
		if b.entity < 0 {
			return spread(t.bad.Render("✗ "+inert(b.id)), t.bad.Render("missing "), width-1)
		}
		return p.row(b, width-1)
	})
	return out
}

func (p *treePane) row(b branch, width int) string {
	t, f := p.theme, &p.scene.folds
	e, fault := f.all[b.entity], p.scene.faults[b.id]
	name := t.bold.Render(label(&e))
	if f.folded(b.entity) {
		e, fault = p.scene.whole(b.entity)
		name = strings.TrimSpace(f.count(b.entity) + " " + name)
	}
	stem, kind, id := t.faint.Render(b.indent+b.fork)+t.accent.Render(f.marker(b.entity)), inert(e.Type)+" ", t.dim.Render(inert(b.id))+" "
	state := t.state(e.State).Render(string(e.State) + " ")
	// Where the row is too narrow, a fault matters more than the state, and a label more than the type.
	fits := func(right string) bool { return cells(stem+kind+id+name+right) < width }
	if b.cycle {
		state = t.bad.Render("in a cycle ")
	} else if fault != nil {
		if rule := t.warning.Render(fault.Rule.Name + " "); fits(rule + state) {
			state = rule + state
		} else {
			state = rule
		}
	}
	if !fits(state) {
		kind = ""
	}
	return spread(stem+kind+id+name, state, width)
}
