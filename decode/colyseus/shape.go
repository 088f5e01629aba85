package colyseus

import (
	"strings"

	"ticktap/decode/colyseus/schema"
	"ticktap/model/event"
)

// role is what a field means for movement.
type role uint8

// The axes of each vector are consecutive.
const (
	roleX role = iota
	roleY
	roleZ
	roleW
	roleVX
	roleVY
	roleVZ
	roleQX
	roleQY
	roleQZ
	roleQW
	rolePitch
	roleYaw
	roleRoll
	rolePosition
	roleTransform
	roleVelocity
	roleRotation
	roleID
	roleLabel
	roleCount
)

// roleNames lists each role's field names, best first, in lower case and without underscores.
var roleNames = [roleCount]string{
	roleX: "x posx positionx", roleY: "y posy positiony", roleZ: "z posz positionz", roleW: "w",
	roleVX: "vx velx velocityx", roleVY: "vy vely velocityy", roleVZ: "vz velz velocityz",
	roleQX: "qx", roleQY: "qy", roleQZ: "qz", roleQW: "qw",
	rolePitch: "rotx rotationx pitch", roleYaw: "roty rotationy yaw", roleRoll: "rotz rotationz roll",
	rolePosition: "position pos", roleTransform: "transform", roleVelocity: "velocity vel linvel",
	roleRotation: "rotation rot quaternion quat orientation angle heading",
	roleID:       "id", roleLabel: "name username nickname displayname",
}

// shape says where a class keeps each role.
type shape struct {
	// fields holds -1 for a role that the class lacks.
	fields [roleCount]int
	// vector is true for a class of nothing but axes.
	vector bool
}

func shapeOf(t *schema.Type) *shape {
	byName := map[string]int{}
	for i, f := range t.Fields {
		byName[strings.ToLower(strings.ReplaceAll(f.Name, "_", ""))] = i
	}
	s, axes := &shape{}, 0
	for r, names := range roleNames {
		s.fields[r] = -1
		for name := range strings.FieldsSeq(names) {
			if i, ok := byName[name]; ok {
				s.fields[r] = i
				break
			}
		}
		if role(r) <= roleW && s.fields[r] >= 0 {
			axes++
		}
	}
	s.vector = axes == len(t.Fields)
	return s
}

// object is a node seen through its shape. Its zero value has no fields.
type object struct {
	node  *schema.Node
	shape *shape
}

func (o object) has(r role) bool { return o.node != nil && o.shape.fields[r] >= 0 }

func (o object) get(r role) schema.Value {
	if o.node == nil {
		return schema.Value{}
	}
	return o.node.Field(o.shape.fields[r])
}

// numbers fills dst from consecutive roles, and returns a bit for each that holds a usable number.
func (o object) numbers(first role, dst []float64) (given uint) {
	for i := range dst {
		if v := o.get(first + role(i)); v.Kind == schema.Number && v.Number >= -event.MaxNumber && v.Number <= event.MaxNumber {
			dst[i], given = v.Number, given|1<<i
		}
	}
	return given
}
