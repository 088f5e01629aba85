package query

import (
	"math"
	"reflect"
	"strconv"
	"strings"
)

// Field is one value of an entity, under the name that expressions have for it.
type Field struct{ Name, Text string }

// Fields lists what is known of v, as its JSON has it. Numbers are rounded to be read. A text may quote the game.
func Fields[T any](v *T) []Field {
	m, from := mirrorFor[T](), reflect.ValueOf(v).Elem()
	return appendFields(nil, "", m.members, m.of(from))
}

func appendFields(all []Field, prefix string, members []member, of reflect.Value) []Field {
	for i, m := range members {
		switch v := of.Field(i); {
		case isUnknown(v), m.omitEmpty && v.IsZero() && v.Kind() != reflect.Struct:
		case m.members != nil:
			all = appendFields(all, prefix+m.name+".", m.members, v)
		default:
			all = append(all, Field{prefix + m.name, brief(v)})
		}
	}
	return all
}

// brief is [format] without names, quotes or long fractions.
func brief(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.String:
		return v.String()
	case reflect.Float64:
		if n := thousandths(v.Float()); !math.IsNaN(n) {
			return strconv.FormatFloat(n, 'g', 12, 64)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, brief(v.Index(i)))
		}
		return strings.Join(parts, ", ")
	case reflect.Struct:
		if r, ok := v.Interface().(Rotation); ok {
			return brief(reflect.ValueOf([]float64{r.X, r.Y, r.Z, r.W}))
		}
		for field, value := range v.Fields() {
			if field.Name != absentField {
				parts = append(parts, brief(value))
			}
		}
		return strings.Join(parts, " ")
	}
	return format(v)
}
