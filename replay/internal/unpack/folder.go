package unpack

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	// maxFiles and maxDepth bound the search of a folder or an archive.
	maxFiles, maxDepth = 100_000, 4
	tarMagicAt         = 257
)

// Folder opens the files of a folder or an archive by their paths. It implements [fs.FS].
type Folder map[string]func() (io.ReadCloser, error)

// add leaves out what macOS and version control put beside a user's files.
func (f Folder) add(name string, open func() (io.ReadCloser, error)) {
	name = path.Clean("/" + strings.ReplaceAll(name, `\`, "/"))
	hidden := strings.Contains(name, "/.") || strings.HasPrefix(name, "/__MACOSX/")
	if !hidden && len(f) < maxFiles {
		f[name[1:]] = open
	}
}

// Names returns the paths in order.
func (f Folder) Names() []string { return slices.Sorted(maps.Keys(f)) }

// Beside returns the files in the same folder as the named one, and below.
func (f Folder) Beside(name string) Folder {
	dir, _ := path.Split(name)
	sub := Folder{}
	for other, open := range f {
		if rest, ok := strings.CutPrefix(other, dir); ok {
			sub[rest] = open
		}
	}
	return sub
}

// Open implements [fs.FS]. The file can only be read.
func (f Folder) Open(name string) (fs.File, error) {
	if f[name] == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	content, err := f[name]()
	if err != nil {
		return nil, err
	}
	return member{content}, nil
}

type member struct{ io.ReadCloser }

func (member) Stat() (fs.FileInfo, error) { return nil, errors.ErrUnsupported }

// Dir lists the ordinary files of a folder on disk.
func Dir(dir string) (Folder, error) {
	files, root := Folder{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return err
		case len(files) >= maxFiles:
			return fs.SkipAll
		case d.IsDir() && (err != nil || strings.Count(name, "/") >= maxDepth):
			return fs.SkipDir
		case d.Type().IsRegular():
			files.add(name, func() (io.ReadCloser, error) { return root.Open(name) })
		}
		return nil
	})
	return files, err
}

// IsTar reports whether a file that starts with head is a tar archive.
func IsTar(head []byte) bool {
	return len(head) > tarMagicAt && strings.HasPrefix(string(head[tarMagicAt:]), "ustar")
}

// Tar lists a tar archive, as far as it can be read.
func Tar(r io.ReaderAt, size int64) Folder {
	files, whole := Folder{}, io.NewSectionReader(r, 0, size)
	archive := tar.NewReader(whole)
	for {
		h, err := archive.Next()
		if err != nil {
			return files
		}
		start, _ := whole.Seek(0, io.SeekCurrent) // asking for the offset can't fail
		if h.Typeflag == tar.TypeReg {
			files.add(h.Name, func() (io.ReadCloser, error) { return exactly(io.NewSectionReader(r, start, h.Size), h.Size), nil })
		}
	}
}

// exactly fails with [io.ErrUnexpectedEOF] if content ends before its size.
func exactly(content io.Reader, size int64) io.ReadCloser {
	return io.NopCloser(io.LimitReader(io.MultiReader(content, cutShort{}), size))
}

type cutShort struct{}

func (cutShort) Read([]byte) (int, error) { return 0, io.ErrUnexpectedEOF }
