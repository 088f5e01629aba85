package query

import (
	"math"
	"reflect"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"ticktap/model"
	"ticktap/model/event"
)

// Point is a position, or any other vector.
type Point struct {
	X float64 `expr:"x"`
	Y float64 `expr:"y"`
	Z float64 `expr:"z"`
}

// Rotation is a quaternion, and the same as a turn of 0 to 180 degrees about an axis.
type Rotation struct {
	X       float64 `expr:"x"`
	Y       float64 `expr:"y"`
	Z       float64 `expr:"z"`
	W       float64 `expr:"w"`
	Degrees float64 `expr:"degrees"`
	Axis    Point   `expr:"axis"`
}

// Number returns a measure as expressions see it: NaN if it is unknown.
func Number(m model.Measure) float64 {
	if !m.Known {
		return math.NaN()
	}
	return m.Value
}

// finite makes an infinite number unknown, as it is in JSON.
func finite(v float64) float64 { return Number(model.Number(v)) }

func vectorOf(v *event.Vec) Point { return Point{finite(v[0]), finite(v[1]), finite(v[2])} }

func pointOf(p *model.Point) Point {
	if !p.Known {
		return vectorOf(&nowhere)
	}
	return vectorOf(&p.Vec)
}

func cornersOf(b *model.Box) (all [8]Point) {
	for i, corner := range b.Corners() {
		all[i] = pointOf(new(model.At(corner)))
	}
	return all
}

// thousandths drops the error of a quaternion's 32-bit numbers, so that a quarter turn equals 90.
func thousandths(v float64) float64 { return math.Round(v*1000)/1000 + 0 }

func rotationOf(q *event.Quat) Rotation {
	r := Rotation{finite(q[0]), finite(q[1]), finite(q[2]), finite(q[3]), math.NaN(), vectorOf(&nowhere)}
	axis := event.Vec{r.X, r.Y, r.Z}
	if sine := axis.Len(); sine+math.Abs(r.W) > 0 {
		r.Degrees = thousandths(2 * math.Atan2(sine, math.Abs(r.W)) * 180 / math.Pi)
		axis = axis.Mul(math.Copysign(1/sine, r.W)) // q and −q are the same rotation
		r.Axis = Point{thousandths(axis[0]), thousandths(axis[1]), thousandths(axis[2])}
	}
	return r
}

// isAbsent reports whether v mirrors a part that the entity doesn't have.
func isAbsent(v reflect.Value) bool {
	if v.Kind() != reflect.Struct {
		return false
	}
	absent := v.FieldByName(absentField)
	return absent.IsValid() && absent.Bool()
}

// isUnknown reports whether JSON has null for a mirrored value, or leaves it out as absent.
func isUnknown(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Invalid:
		return true
	case reflect.Float64:
		return math.IsNaN(v.Float())
	case reflect.Array:
		return isUnknown(v.Index(0))
	case reflect.Struct:
		if t := v.Type(); t == reflect.TypeFor[Point]() || t == reflect.TypeFor[Rotation]() {
			return isUnknown(v.Field(0)) && isUnknown(v.Field(1)) && isUnknown(v.Field(2))
		}
	}
	return isAbsent(v)
}

// nilTests make x == nil true for all that is unknown. A mirror is never nil itself, so that display.width needs no guard.
var nilTests = []expr.Option{
	expr.Patch(nilPatch{}),
	expr.Function(nilFunction, func(args ...any) (any, error) { return isUnknown(reflect.ValueOf(args[0])), nil }, new(func(any) bool)),
}

const nilFunction = "$unknown"

type nilPatch struct{}

// Visit implements [ast.Visitor].
func (nilPatch) Visit(node *ast.Node) {
	n, ok := (*node).(*ast.BinaryNode)
	if !ok || n.Operator != "==" && n.Operator != "!=" {
		return
	}
	for _, sides := range [][2]ast.Node{{n.Left, n.Right}, {n.Right, n.Left}} {
		if _, isNil := sides[1].(*ast.NilNode); isNil {
			n.Left = &ast.CallNode{Callee: &ast.IdentifierNode{Value: nilFunction}, Arguments: []ast.Node{sides[0]}}
			n.Right = &ast.BoolNode{Value: true}
			return
		}
	}
}
