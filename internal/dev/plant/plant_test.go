package plant

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

func TestEventsHasEveryKind(t *testing.T) {
	var listed, declared []string
	for _, e := range Events() {
		listed = append(listed, "*"+reflect.TypeOf(e).Elem().Name())
	}
	paths, err := filepath.Glob("../../../model/event/*.go")
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range file.Decls {
			if f, ok := d.(*ast.FuncDecl); ok && f.Recv != nil && f.Name.Name == "Kind" {
				declared = append(declared, types.ExprString(f.Recv.List[0].Type))
			}
		}
	}
	slices.Sort(listed)
	if slices.Sort(declared); !slices.Equal(listed, declared) {
		t.Errorf("Events lists %v, and package event has %v", listed, declared)
	}
}
