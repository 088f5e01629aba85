package query

import (
	"cmp"
	"encoding"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ticktap/model"
	"ticktap/model/event"
)

// A mirror is how expressions see a Go type. The model's types are mirrored by their JSON
// tags, so that every field of 'ticktap state' is a name, and is defined only once.
type mirror struct {
	seen reflect.Type
	// fill copies a value into its mirror. from is the zero Value inside a part that is absent.
	fill func(into, from reflect.Value)
	// members are those of a struct, in the order of seen's fields.
	members []member
}

type member struct {
	*mirror
	name  string
	index []int
	// ofModel is true if a JSON tag names it, and omitEmpty if that leaves out its zero value.
	ofModel, omitEmpty bool
}

// absentField is the last field of a mirrored struct, which expressions can't name.
const absentField = "Absent"

// converted mirrors From by a function, which must take From's zero value as unknown.
func converted[From, To any](convert func(*From) To) *mirror {
	unknown := convert(new(From))
	return &mirror{seen: reflect.TypeFor[To](), fill: func(into, from reflect.Value) {
		to := into.Addr().Interface().(*To)
		if *to = unknown; from.IsValid() {
			*to = convert(from.Addr().Interface().(*From))
		}
	}}
}

// orUnknown is converted for a type whose zero value is known.
func orUnknown[From, To any](convert func(*From) To, unknown From) *mirror {
	m := converted(convert)
	return &mirror{seen: m.seen, fill: func(into, from reflect.Value) {
		if !from.IsValid() {
			from = reflect.ValueOf(&unknown).Elem()
		}
		m.fill(into, from)
	}}
}

var nowhere = event.Vec{math.NaN(), math.NaN(), math.NaN()}

// leaves are the types that expressions see otherwise than Go does.
var leaves = map[reflect.Type]*mirror{
	reflect.TypeFor[model.Measure](): converted(func(m *model.Measure) float64 { return Number(*m) }),
	reflect.TypeFor[model.Point]():   converted(pointOf),
	reflect.TypeFor[event.Vec]():     orUnknown(vectorOf, nowhere),
	reflect.TypeFor[event.Quat]():    orUnknown(rotationOf, event.Quat{math.NaN(), math.NaN(), math.NaN(), math.NaN()}),
	reflect.TypeFor[model.Box]():     orUnknown(cornersOf, model.Box{Corner: nowhere}),
}

// mirrors holds those of whole environments, and structNames the members of each mirrored struct by how its type is printed.
var mirrors, structNames sync.Map

func mirrorFor[T any]() *mirror {
	t := reflect.TypeFor[T]()
	m, ok := mirrors.Load(t)
	if !ok {
		m, _ = mirrors.LoadOrStore(t, mirrorOf(t, false))
	}
	return m.(*mirror)
}

// mirrorOf makes the mirror of t. In an optional part, whole numbers become floats, which can be unknown.
func mirrorOf(t reflect.Type, optional bool) *mirror {
	if leaf := leaves[t]; leaf != nil {
		return leaf
	}
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Pointer:
		m := mirrorOf(t.Elem(), true)
		return &mirror{m.seen, func(into, from reflect.Value) {
			if from.IsValid() {
				from = from.Elem()
			}
			m.fill(into, from)
		}, m.members}
	case t.Implements(reflect.TypeFor[encoding.TextMarshaler]()):
		return plain("", func(into, from reflect.Value) {
			text, _ := from.Interface().(encoding.TextMarshaler).MarshalText() // a value without a name is empty
			into.SetString(string(text))
		})
	case t.Kind() == reflect.String:
		return plain("", func(into, from reflect.Value) { into.SetString(from.String()) })
	case zero.CanFloat():
		return plain(math.NaN(), func(into, from reflect.Value) { into.SetFloat(from.Float()) })
	case optional && (zero.CanInt() || zero.CanUint()):
		return plain(math.NaN(), func(into, from reflect.Value) { into.Set(from.Convert(into.Type())) })
	case t.Kind() == reflect.Struct:
		return structMirror(t, optional)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Array:
		return listMirror(mirrorOf(t.Elem(), false))
	case t.Kind() == reflect.Func:
		return funcMirror(t)
	default:
		return filled(zero, reflect.Value.Set)
	}
}

func plain[T any](absent T, fill func(into, from reflect.Value)) *mirror {
	return filled(reflect.ValueOf(absent), fill)
}

// filled returns a mirror of absent's type, which has that value where there is none.
func filled(absent reflect.Value, fill func(into, from reflect.Value)) *mirror {
	return &mirror{seen: absent.Type(), fill: func(into, from reflect.Value) {
		if from.IsValid() {
			fill(into, from)
		} else {
			into.Set(absent)
		}
	}}
}

func listMirror(element *mirror) *mirror {
	list := reflect.SliceOf(element.seen)
	return filled(reflect.Zero(list), func(into, from reflect.Value) {
		into.Set(reflect.MakeSlice(list, from.Len(), from.Len()))
		for i := range from.Len() {
			element.fill(into.Index(i), from.Index(i))
		}
	})
}

// funcMirror mirrors the first result of a function that also returns an error.
func funcMirror(t reflect.Type) *mirror {
	result := mirrorOf(t.Out(0), false)
	seen := reflect.FuncOf(slices.Collect(t.Ins()), []reflect.Type{result.seen, t.Out(1)}, false)
	return filled(reflect.Zero(seen), func(into, from reflect.Value) {
		into.Set(reflect.MakeFunc(seen, func(args []reflect.Value) []reflect.Value {
			out, addressable := from.Call(args), reflect.New(t.Out(0)).Elem()
			addressable.Set(out[0])
			return []reflect.Value{result.of(addressable), out[1]}
		}))
	})
}

// of returns the mirrored copy of an addressable value.
func (m *mirror) of(from reflect.Value) reflect.Value {
	into := reflect.New(m.seen).Elem()
	m.fill(into, from)
	return into
}

func structMirror(t reflect.Type, optional bool) *mirror {
	all := membersOf(t, nil, optional)
	// An environment's own name wins over the model's.
	members := slices.DeleteFunc(slices.Clone(all), func(m member) bool {
		return m.ofModel && slices.ContainsFunc(all, func(own member) bool { return !own.ofModel && own.name == m.name })
	})
	var fields []reflect.StructField
	for i, m := range members {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(i), Type: m.seen, Tag: reflect.StructTag(`expr:"` + m.name + `"`)})
	}
	seen := reflect.StructOf(append(fields, reflect.StructField{Name: absentField, Type: reflect.TypeFor[bool](), Tag: `expr:"-"`}))
	structNames.Store(seen.String(), namesOf(members))
	return &mirror{seen, func(into, from reflect.Value) {
		into.Field(len(members)).SetBool(!from.IsValid())
		for i := range members {
			members[i].take(into.Field(i), from)
		}
	}, members}
}

// take fills the member's mirror from the struct that has it.
func (m *member) take(into, owner reflect.Value) {
	if owner.IsValid() {
		owner = owner.FieldByIndex(m.index)
	}
	m.fill(into, owner)
}

func membersOf(t reflect.Type, path []int, optional bool) (all []member) {
	for field := range t.Fields() {
		index, own := slices.Concat(path, field.Index), field.Tag.Get("expr")
		inJSON, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch name := cmp.Or(own, inJSON); {
		case name == "" && field.Anonymous:
			all = append(all, membersOf(field.Type, index, optional)...)
		case name != "" && name != "-":
			all = append(all, member{mirrorOf(field.Type, optional), name, index, own == "", strings.Contains(options, "omit")})
		}
	}
	return all
}

func namesOf(members []member) (names []string) {
	for _, m := range members {
		names = append(names, m.name)
	}
	return names
}
