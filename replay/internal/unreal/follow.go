package unreal

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"runtime"

	"ticktap/internal/helper/textfile"
	"ticktap/replay/ttap"
)

const (
	// headSize covers a log's first line, whose date tells it from the next log of that name.
	headSize = 512
	// patience is how many waits a held message lasts. The engine may write it in two parts.
	patience = 5
)

// Follow imports the log at path as it grows, and each log that takes its place. It calls
// wait when it has read all that is there, and ends when that returns false.
func Follow(path string, log *ttap.Log, wait func() bool, warn func(string)) error {
	im, told := &importer{sink: log}, 0
	t := &tail{path: path}
	t.wait = func() bool {
		if t.waits >= patience {
			im.release()
		}
		if im.held.what == "" {
			log.Advance(im.clock.now)
		} else {
			log.Advance(im.held.at)
		}
		for ; told < len(im.warnings); told++ {
			warn(im.warnings[told])
		}
		return wait()
	}
	for !t.stopped {
		r := bufio.NewReaderSize(t, bufferSize)
		_, err := r.Peek(len("\ufeff")) // enough to tell the encoding
		if err == nil {
			err = im.read(textfile.NewStream(r, t.head))
		}
		if t.close(); err != nil && !errors.Is(err, io.EOF) {
			return err
		}
		im.restart()
		t.offset, t.head, t.identity = 0, nil, nil
	}
	return im.err
}

// tail reads a growing file. It ends when another file has taken its name, or when wait says so.
type tail struct {
	path string
	wait func() bool
	// waits counts those since the last data.
	waits   int
	stopped bool

	file     *os.File
	identity os.FileInfo
	offset   int64
	head     []byte
}

func (t *tail) close() {
	if t.file != nil {
		t.file.Close()
		t.file = nil
	}
}

func (t *tail) Read(p []byte) (int, error) {
	for {
		// Asked before the read, so that the last lines of a renamed file are not lost.
		replaced := t.replaced()
		if t.file == nil && !replaced {
			t.open()
		}
		if t.file != nil {
			if t.rewritten() {
				return 0, io.EOF
			}
			n, err := t.file.ReadAt(p, t.offset)
			if n > 0 {
				t.head = append(t.head, p[:min(n, headSize-len(t.head))]...)
				t.offset, t.waits = t.offset+int64(n), 0
				return n, nil
			}
			if !errors.Is(err, io.EOF) {
				return 0, err
			}
		}
		if runtime.GOOS == "windows" {
			t.close() // the editor can't rename a file that is open
		}
		if replaced {
			return 0, io.EOF
		}
		if t.waits++; t.stopped || !t.wait() {
			t.stopped = true
			return 0, io.EOF
		}
	}
}

// open may fail: there is no file for a moment while the editor starts.
func (t *tail) open() {
	if f, err := os.Open(t.path); err == nil {
		t.file = f
		t.identity, _ = f.Stat() // without it, rewritten still tells most restarts
	}
}

func (t *tail) replaced() bool {
	now, err := os.Stat(t.path)
	return err == nil && t.identity != nil && !os.SameFile(now, t.identity)
}

// rewritten reports whether the file was emptied in place. It may have grown again since.
func (t *tail) rewritten() bool {
	head := make([]byte, len(t.head))
	n, _ := t.file.ReadAt(head, 0) // a short read is a difference
	info, err := t.file.Stat()
	return !bytes.Equal(head[:n], t.head) || err == nil && info.Size() < t.offset
}
