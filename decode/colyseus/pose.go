package colyseus

import (
	"github.com/go-gl/mathgl/mgl64"

	"ticktap/decode/colyseus/schema"
	"ticktap/model/event"
)

func (e *entities) object(n *schema.Node) object {
	if n == nil || n.Kind != schema.Object {
		return object{}
	}
	s := e.shapes[n.Type]
	if s == nil {
		s = shapeOf(n.Type)
		e.shapes[n.Type] = s
	}
	return object{n, s}
}

func (e *entities) child(o object, r role) object { return e.object(e.state.Child(o.get(r))) }

// position returns the object that holds o's x and y, or the zero object.
func (e *entities) position(o object) object {
	for _, holder := range [...]object{o, e.child(o, roleTransform)} {
		if holder.has(roleX) && holder.has(roleY) {
			return holder
		}
		if p := e.child(holder, rolePosition); p.has(roleX) && p.has(roleY) {
			return p
		}
	}
	return object{}
}

// pose returns all that an entity's fields say of it.
func (e *entities) pose(o object) (u event.Update) {
	position := e.position(o)
	u.Set = event.Parts(position.numbers(roleX, u.Pos[:])) * event.PartX
	if !position.has(roleZ) && u.Set == event.PartX|event.PartY {
		u.Set |= event.PartZ
	}
	if label := o.get(roleLabel); label.Kind == schema.String {
		u.Label, u.Set = label.Text, u.Set|event.PartLabel
	}
	for _, holder := range [...]object{e.child(o, roleTransform), o} {
		if holder.numbers(roleVX, u.Vel[:]) != 0 || e.child(holder, roleVelocity).numbers(roleX, u.Vel[:]) != 0 {
			u.Set |= event.PartVel
		}
		if q, whole := e.rotation(holder, position.has(roleZ)); whole || q.Len() > 0 {
			if u.SetRotation(event.Quat{q.V[0], q.V[1], q.V[2], q.W}); !whole {
				u.RotExcess = 0
			}
		}
	}
	return u
}

// rotation returns zero if there is none. whole is true if the game gave all four numbers of a quaternion.
// Angles are taken as radians; a lone
// one turns about y in space and about z in a plane.
func (e *entities) rotation(o object, inSpace bool) (q mgl64.Quat, whole bool) {
	var n [4]float64
	child := e.child(o, roleRotation)
	given := o.numbers(roleQX, n[:])
	if given == 0 && child.has(roleW) {
		given = child.numbers(roleX, n[:])
	}
	switch {
	case given != 0:
		return mgl64.Quat{W: n[3], V: mgl64.Vec3{n[0], n[1], n[2]}}, given == 0b1111
	case child.numbers(roleX, n[:3]) != 0:
	case o.numbers(rolePitch, n[:3]) != 0, o.numbers(roleRotation, n[1:2]) != 0:
		if !inSpace && n[2] == 0 {
			n[1], n[2] = 0, n[1]
		}
	default:
		return q, false
	}
	return mgl64.AnglesToQuat(n[1], n[0], n[2], mgl64.YXZ), false
}
