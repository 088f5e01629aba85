// Package statedir keeps the files that ticktap writes without being told where.
package statedir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// Path returns ticktap's folder in the user's state folder. It may not exist yet.
func Path() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "ticktap"), nil
	}
	var base string
	var err error
	switch runtime.GOOS {
	case "windows":
		base, err = os.UserCacheDir() // %LocalAppData%, which doesn't roam
	case "darwin":
		base, err = os.UserConfigDir()
	default:
		base, err = os.UserHomeDir()
		base = filepath.Join(base, ".local", "state")
	}
	return filepath.Join(base, "ticktap"), err
}

// CreateRecording creates a private file named after start. It never reuses a name.
func CreateRecording(start time.Time) (*os.File, error) {
	dir, err := Path()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	stem := filepath.Join(dir, start.Format("2006-01-02-150405"))
	for n, name := 2, stem; ; n++ {
		f, err := os.OpenFile(name+".ttap", os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
		if !errors.Is(err, fs.ErrExist) {
			return f, err
		}
		name = fmt.Sprintf("%s-%d", stem, n)
	}
}

// Recording is a file in the state folder.
type Recording struct {
	fs.FileInfo
	Path string
}

// Recent returns up to n recordings, newest first. A folder that can't be read has none.
func Recent(n int) (recent []Recording) {
	dir, err := Path()
	if err != nil {
		return nil
	}
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if info, err := e.Info(); err == nil && filepath.Ext(e.Name()) == ".ttap" {
			recent = append(recent, Recording{info, filepath.Join(dir, e.Name())})
		}
	}
	slices.SortFunc(recent, func(a, b Recording) int { return b.ModTime().Compare(a.ModTime()) })
	return recent[:min(n, len(recent))]
}
