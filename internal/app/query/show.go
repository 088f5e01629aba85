package query

import (
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"

	"ticktap/internal/helper/safetext"
)

// Value is a compiled expression of any type.
type Value[Env any] struct {
	*Filter[Env]
	// owner is what stands before the last dot, if the expression ends in a member.
	owner *Filter[Env]
}

// CompileValue checks and compiles an expression of any type.
func CompileValue[Env any](source string) (v Value[Env], err error) {
	if v.Filter, err = compile[Env](source); err != nil {
		return v, err
	}
	if owner := ownerIn(source); owner != "" {
		v.owner, err = compile[Env](owner)
	}
	return v, err
}

// Lacks names the absent part, such as a pig's display, of which the value is a member. Otherwise it is empty.
func (v Value[Env]) Lacks(env *Env) string {
	if v.owner != nil {
		if owner, err := v.owner.run(env); err == nil && isAbsent(reflect.ValueOf(owner)) {
			return v.owner.String()
		}
	}
	return ""
}

// Show returns the value as text, with the names that expressions use.
func (v Value[Env]) Show(env *Env) (string, error) {
	result, err := v.run(env)
	if err != nil {
		return "", err
	}
	if v.Lacks(env) != "" {
		return "unknown", nil
	}
	if text, ok := result.(string); ok {
		return safetext.Line(text), nil // a game must not begin a line of its own
	}
	return format(reflect.ValueOf(result)), nil
}

func format(v reflect.Value) string {
	var parts []string
	switch v.Kind() {
	case reflect.Invalid:
		return "nil"
	case reflect.Interface, reflect.Pointer:
		return format(v.Elem())
	case reflect.Func:
		return "a function"
	case reflect.String:
		return strconv.Quote(v.String())
	case reflect.Float64:
		if math.IsNaN(v.Float()) {
			return "unknown"
		}
		if n := v.Float(); n == math.Trunc(n) && math.Abs(n) < 1e15 {
			return strconv.FormatFloat(n, 'f', 0, 64) // a count, which needs no exponent
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			parts = append(parts, format(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
		if isAbsent(v) {
			return "nil"
		}
		for _, field := range reflect.VisibleFields(v.Type()) {
			if name := field.Tag.Get("expr"); name != "" && name != "-" {
				parts = append(parts, name+": "+format(v.FieldByIndex(field.Index)))
			}
		}
		if parts != nil {
			return "{" + strings.Join(parts, ", ") + "}"
		}
	}
	return fmt.Sprint(v)
}
