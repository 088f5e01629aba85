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
type Value[Env any] struct{ *Filter[Env] }

// CompileValue checks and compiles an expression of any type.
func CompileValue[Env any](source string) (Value[Env], error) {
	f, err := compile[Env](source)
	return Value[Env]{f}, err
}

// Show returns the value as text, with the names that expressions use.
func (v Value[Env]) Show(env *Env) (string, error) {
	result, err := v.machine.Run(v.program, env)
	if err != nil {
		return "", describe(v.String(), err)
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
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, format(v.Index(i)))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case reflect.Struct:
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
