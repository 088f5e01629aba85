package replay

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/inflation"
	"ticktap/replay/internal/unpack"
)

const (
	// maxLayers bounds the wrappings around a recording. A zipped tar.gz of a replay has three.
	maxLayers = 5
	// maxPiped bounds the temporary file of a pipe that never ends. It is twice a recording's own limit.
	maxPiped = 8 << 30
	// maxSniffed bounds the files of an archive whose first bytes are looked at.
	maxSniffed = 2000
)

// source is a recording's bytes, taken out of whatever they came in.
type source struct {
	file *unpack.File
	head []byte
	// beside has the files next to it.
	beside fs.FS
	// packed is the size of the outermost file, which sets the limit on unpacking.
	packed int64
	// archives stay open for the sake of beside.
	archives []*unpack.File
	// losses say what unpacking could not read.
	losses []string
}

// openSource opens a file, a folder, a pipe or "-", and unpacks it until it is no wrapping.
func openSource(name string) (*source, error) {
	s := &source{beside: unpack.Folder{}}
	err := s.open(name)
	for layer, wrapped := 0, true; err == nil && wrapped; layer++ {
		if layer > maxLayers {
			err = hint.With(fmt.Errorf("it is packed more than %d times over", maxLayers), "unpack it yourself")
		} else if s.head, err = unpack.Head(s.file.Reader()); err == nil {
			wrapped, err = s.unwrap()
		}
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *source) Close() (err error) {
	for _, f := range append(s.archives, s.file) {
		if f != nil {
			err = errors.Join(err, f.Close())
		}
	}
	return err
}

func (s *source) open(name string) error {
	if name == "-" {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return hint.With(errors.New("standard input is a terminal"), "pipe a recording in, or name its file")
		}
		return s.readPipe(os.Stdin)
	}
	f, err := os.Open(name)
	if err != nil {
		return err
	}
	info, err := f.Stat()
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		s.file, s.packed, s.beside = &unpack.File{File: f, Size: info.Size()}, info.Size(), os.DirFS(filepath.Dir(name))
		return nil
	case info.IsDir():
		err = s.openDir(name)
	case info.Mode()&fs.ModeDevice != 0:
		err = hint.With(errors.New("it is a device, not a file or a pipe"), formats)
	default:
		err = s.readPipe(f)
	}
	return errors.Join(err, f.Close())
}

func (s *source) readPipe(pipe io.Reader) (err error) {
	var cut error
	if s.file, cut, err = unpack.Spool(io.LimitReader(pipe, maxPiped)); err != nil {
		return err
	}
	if s.packed = s.file.Size; s.packed == maxPiped {
		s.losses = append(s.losses, fmt.Sprintf("only the first %d GiB of the pipe were read", maxPiped>>30))
	}
	return cut
}

func (s *source) openDir(dir string) error {
	files, err := unpack.Dir(dir)
	if err != nil {
		return err
	}
	name, err := recordingIn(files, "folder")
	if err != nil {
		return err
	}
	return s.open(filepath.Join(dir, filepath.FromSlash(name)))
}

// unwrap takes off one wrapping, and reports whether there was any.
func (s *source) unwrap() (wrapped bool, err error) {
	var files unpack.Folder
	switch c := unpack.CompressionOf(s.head); {
	case c != nil:
		return true, s.extract(c.Name+" file", func() (io.ReadCloser, error) { return c.Open(s.file.Reader()) })
	case unpack.IsTar(s.head):
		files = unpack.Tar(s.file, s.file.Size)
	case unpack.IsZIP(s.head):
		// These two are formats of their own, which are read as they are inflated.
		if files, _ = unpack.ZIP(s.file, s.file.Size); files[replayPackets] != nil || files[playwrightHAR] != nil {
			return false, nil
		}
	default:
		return false, nil
	}
	name, err := recordingIn(files, "archive")
	if err != nil {
		return false, err
	}
	s.beside = inflation.NewBudget(s.packed).LimitFS(files.Beside(name))
	return true, s.extract(fmt.Sprintf("archive's %q", name), files[name])
}

// extract goes on with what open gives. If that ends early, what came before is kept.
func (s *source) extract(what string, open func() (io.ReadCloser, error)) error {
	unreadable := func(err error) error {
		return hint.With(fmt.Errorf("the %s can't be unpacked: %w", what, err), "if it was copied or downloaded, fetch it again")
	}
	content, err := open()
	if err != nil {
		return unreadable(err)
	}
	defer content.Close()
	inner, cut, err := unpack.Spool(inflation.NewBudget(s.packed).Limit(content))
	if err != nil {
		return err
	}
	s.archives, s.file = append(s.archives, s.file), inner
	switch {
	case cut == nil:
	case inner.Size == 0:
		return unreadable(cut)
	case errors.Is(cut, io.ErrUnexpectedEOF):
		s.losses = append(s.losses, fmt.Sprintf("the %s is cut short; what came before was read", what))
	default:
		s.losses = append(s.losses, fmt.Sprintf("the %s was only read in part: %v", what, cut))
	}
	return nil
}

// recordingIn returns the path of the one recording among the files of a folder or an archive.
func recordingIn(files unpack.Folder, container string) (string, error) {
	names := files.Names()
	if slices.ContainsFunc(names, func(name string) bool { return path.Ext(name) == ".flashback" }) {
		return "", errFlashback
	}
	var best []string
	var refusal error
	bestRank := unlikely
	for _, name := range names[:min(len(names), maxSniffed)] {
		head, err := headOf(files[name])
		if errors.Is(err, unpack.ErrPassword) {
			refusal = hint.With(fmt.Errorf("the %s's %q needs a password", container, name), "unpack it yourself")
		}
		if rank := rankOf(name, head); rank > bestRank {
			best, bestRank = []string{name}, rank
		} else if rank == bestRank && rank != unlikely {
			best = append(best, name)
		}
	}
	switch {
	case len(best) == 1:
		return best[0], nil
	case len(best) > 1:
		return "", hint.With(fmt.Errorf("the %s holds %d recordings: %s", container, len(best), some(best)), "unpack it if it is packed, and name one of them")
	case refusal != nil:
		return "", refusal
	case len(names) == 0:
		return "", hint.With(fmt.Errorf("the %s is empty, or cut before its first file", container), formats)
	}
	return "", hint.With(fmt.Errorf("the %s holds no recording, only %s", container, some(names)), formats)
}

func headOf(open func() (io.ReadCloser, error)) ([]byte, error) {
	content, err := open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	return unpack.Head(content)
}

// some quotes the first few names.
func some(names []string) string {
	const most = 5
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, fmt.Sprintf("%.80q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
