package query

import (
	"reflect"
	"slices"
)

// usedPart is a member, or a member of members, that an expression reads. Only such parts are copied for a run.
type usedPart struct {
	path []member
	into reflect.Value
}

// usedParts finds each path of names in seen, which mirrors an environment, as far as it leads through structs.
func usedParts(env *mirror, seen reflect.Value, paths [][]string) (all []usedPart) {
	for _, names := range paths {
		if names[0] == "$env" {
			return usedParts(env, seen, slices.Collect(slices.Chunk(namesOf(env.members), 1)))
		}
		part, members := usedPart{into: seen}, env.members
		for _, name := range names {
			i := slices.IndexFunc(members, func(m member) bool { return m.name == name })
			if i < 0 {
				break
			}
			part.path, part.into, members = append(part.path, members[i]), part.into.Field(i), members[i].members
		}
		if part.path != nil {
			all = append(all, part)
		}
	}
	return all
}

func (p *usedPart) take(from reflect.Value) {
	last := len(p.path) - 1
	for i := 0; i < last && from.IsValid(); i++ {
		from = reflect.Indirect(from.FieldByIndex(p.path[i].index))
	}
	p.path[last].take(p.into, from)
}
