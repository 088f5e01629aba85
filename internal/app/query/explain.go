package query

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/file"

	"ticktap/internal/helper/hint"
)

// describe puts expr's error, which spans lines, on one.
func describe(source string, err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("column %d of %q: %s", located.Column+1, source, withoutGoTypes(located.Message))
	}
	return fmt.Errorf("%q: %s", source, withoutGoTypes(err.Error()))
}

// printedTypes maps how expr prints each mirrored struct to the names in it.
func printedTypes() map[string][]string {
	all := map[string][]string{reflect.TypeFor[Point]().String(): Names[Point](), reflect.TypeFor[Rotation]().String(): Names[Rotation]()}
	for printed, names := range structNames.Range {
		all[printed.(string)] = names.([]string)
	}
	return all
}

// withoutGoTypes shortens the mirrored structs in a message, which have no names and fill a screen.
func withoutGoTypes(message string) string {
	longestFirst := func(a, b string) int { return len(b) - len(a) }
	for _, printed := range slices.SortedFunc(maps.Keys(printedTypes()), longestFirst) {
		if strings.HasPrefix(printed, "struct") {
			message = strings.ReplaceAll(message, printed, "object")
		}
	}
	return strings.NewReplacer("query.Point", "vector", "query.Rotation", "rotation").Replace(message)
}

var unknownName = regexp.MustCompile(`^(?:unknown name|type (.+) has no (?:field|method)) (\S+)`)

// refusal explains why source doesn't compile, with the names that could stand where it went wrong.
func refusal(source string, err error, names []string) error {
	near := ""
	if located, ok := errors.AsType[*file.Error](err); ok {
		if m := unknownName.FindStringSubmatch(located.Message); m != nil {
			if members := printedTypes()[m[1]]; members != nil {
				names = members
			}
			near = hint.DidYouMean(m[2], names)
		}
	}
	return hint.With(describe(source, err), near+"the names are "+strings.Join(names, ", "))
}
