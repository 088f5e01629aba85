package outfile

import (
	"fmt"
	"os"
	"runtime"

	"ticktap/internal/helper/hint"
)

// claim locks f until it is closed or the process ends. It fails if another ticktap has the file, or has
// just taken its name. Readers are not kept out. On a file system without locks, nobody is.
func claim(f *os.File) error {
	if lockedByOther(f) {
		return inUse(f.Name())
	}
	held, err := f.Stat()
	if err != nil {
		return err
	}
	if named, err := os.Stat(f.Name()); err != nil || !os.SameFile(held, named) {
		return inUse(f.Name())
	}
	return nil
}

func inUse(path string) error {
	return hint.With(fmt.Errorf("another ticktap is still writing to %s", path), "choose another name, or stop that ticktap first")
}

// CheckIdle fails if a tap is recording to the file at path.
func CheckIdle(path string) error { return ifIdle(path, func() error { return nil }) }

// ifIdle calls change, which may remove or replace the file at path, unless a tap is recording to that file.
func ifIdle(path string, change func() error) error {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return change()
	}
	f, err := os.OpenFile(path, os.O_RDWR, 0) // NFS locks only a file that is open for writing
	if err != nil {
		f, err = os.Open(path)
	}
	if err != nil {
		return change() // a tap of this user's would have left it readable
	}
	defer f.Close()
	if err := claim(f); err != nil {
		return err
	}
	if runtime.GOOS == "windows" {
		// Windows replaces no file that is open, which also protects a tap that starts now.
		_ = f.Close() // nothing was written
	}
	return change()
}
