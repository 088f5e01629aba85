// Package protofile compiles the .proto file that --proto names.
package protofile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/reflect/protodesc"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"

	"ticktap/decode/message"
	"ticktap/internal/helper/hint"
)

// Split takes FILE or FILE.proto:TYPE,TYPE apart.
func Split(arg string) (path string, types []string) {
	if path, names, ok := strings.Cut(arg, ".proto:"); ok {
		return path + ".proto", strings.FieldsFunc(names, func(r rune) bool { return r == ',' || r == ' ' })
	}
	return arg, nil
}

// Load compiles a file with its imports, which it looks for in the file's folder and in those above.
// read returns a file's text.
func Load(arg string, read func(path string) (string, error)) (*message.Proto, error) {
	path, types := Split(arg)
	text, err := read(path)
	if err != nil {
		return nil, err
	}
	folder, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	name := filepath.Base(path)
	find := func(wanted string) (_ protocompile.SearchResult, err error) {
		source := text
		if wanted != name {
			source, err = imported(folder, wanted, read)
		}
		return protocompile.SearchResult{Source: strings.NewReader(source)}, err
	}
	compiler := protocompile.Compiler{Resolver: protocompile.WithStandardImports(protocompile.ResolverFunc(find))}
	files, err := compiler.Compile(context.Background(), name)
	if err != nil {
		return nil, explain(err, name, path)
	}
	var set descriptorpb.FileDescriptorSet
	collect(&set, files[0], map[string]bool{})
	schema, err := message.NewProto(&set, types)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return schema, nil
}

type missingError struct{ name string }

func (e missingError) Error() string { return fmt.Sprintf("the import %q can't be found", e.name) }

func imported(folder, name string, read func(string) (string, error)) (string, error) {
	for {
		text, err := read(filepath.Join(folder, filepath.FromSlash(name)))
		if !errors.Is(err, fs.ErrNotExist) {
			return text, err
		}
		if filepath.Dir(folder) == folder {
			return "", missingError{name}
		}
		folder = filepath.Dir(folder)
	}
}

// explain puts the file and line first. The compiler knows the file at path as name.
func explain(err error, name, path string) error {
	placed, ok := errors.AsType[reporter.ErrorWithPos](err)
	if !ok {
		return fmt.Errorf("%s: %w", path, err)
	}
	at := placed.GetPosition()
	if at.Filename != name {
		path = at.Filename
	}
	err = fmt.Errorf("%s: line %d: %w", path, at.Line, placed.Unwrap())
	if errors.As(err, new(missingError)) {
		return hint.With(err, "an import's path starts in the folder of the --proto file, or in any folder above it")
	}
	return err
}

// collect adds a file after its imports, without comments.
func collect(set *descriptorpb.FileDescriptorSet, file protoreflect.FileDescriptor, seen map[string]bool) {
	if seen[file.Path()] {
		return
	}
	seen[file.Path()] = true
	for i := range file.Imports().Len() {
		collect(set, file.Imports().Get(i), seen)
	}
	described := protodesc.ToFileDescriptorProto(file)
	described.SourceCodeInfo = nil
	set.File = append(set.File, described)
}
