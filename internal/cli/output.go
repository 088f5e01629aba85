package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/hint"
	"ticktap/internal/statedir"
	"ticktap/replay/ttap"
)

// private is the mode of every file that holds game traffic.
const private = 0o600

// output holds the flags that say where a recording goes.
type output struct {
	path  string
	force bool
}

func (o *output) addFlags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&o.force, "force", false, "overwrite the output if it exists")
}

// createLog starts the recording, and returns it with its path.
func (o *output) createLog(start time.Time) (*ttap.Log, string, error) {
	f, err := o.create(start)
	if errors.Is(err, fs.ErrExist) {
		return nil, "", o.exists()
	}
	if err != nil {
		return nil, "", hint.With(fmt.Errorf("can't create the recording: %w", err), "name a writable place with -o FILE")
	}
	log, err := ttap.Create(f, start)
	if err != nil {
		return nil, "", hint.With(errors.Join(err, f.Close()), "name a place with room with -o FILE")
	}
	return log, f.Name(), nil
}

func (o *output) create(start time.Time) (*os.File, error) {
	if o.path == "" {
		return statedir.CreateRecording(start)
	}
	// A new file, unlike a truncated one, is sure to be private.
	if info, err := os.Lstat(o.path); o.force && err == nil && info.Mode().IsRegular() {
		if err := os.Remove(o.path); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(o.path, os.O_RDWR|os.O_CREATE|os.O_EXCL, private)
}

// write fills a temporary file and only then gives it the output's name, so
// that the output is whole or absent. It never replaces the input.
func (o *output) write(input string, fill func(*os.File) error) (err error) {
	if o.path == "" {
		return hint.With(errors.New("there is nowhere to write to"), "name the output with -o FILE")
	}
	if existing, err := os.Stat(o.path); err == nil {
		source, _ := os.Stat(input) // a sample is no file
		switch {
		case source != nil && os.SameFile(source, existing):
			return hint.With(fmt.Errorf("%s is the input", o.path), "choose another name for the output")
		case !existing.Mode().IsRegular():
			return hint.With(fmt.Errorf("%s is not a plain file", o.path), "name a file with -o FILE")
		case !o.force:
			return o.exists()
		}
	}
	f, err := os.CreateTemp(filepath.Dir(o.path), ".ticktap-*")
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return hint.With(fmt.Errorf("can't write %s: %w", o.path, pathErr.Err), "name a writable place with -o FILE")
	} else if err != nil {
		return err
	}
	if err = errors.Join(fill(f), f.Sync(), f.Close()); err == nil {
		err = os.Rename(f.Name(), o.path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(f.Name()))
	}
	return nil
}

func (o *output) exists() error {
	return hint.With(fmt.Errorf("%s exists already", o.path), "choose another name, or add --force to overwrite it")
}

// writeFile writes the output whole or not at all.
func (o *output) writeFile(input string, fill func(io.Writer) error) error {
	return o.write(input, func(f *os.File) error {
		w := bufio.NewWriter(f)
		if err := fill(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

// writeLog writes the output as a recording, whole or not at all. It bears no date, for that of writing would mislead.
func (o *output) writeLog(input string, fill func(*ttap.Log) error) error {
	return o.write(input, func(f *os.File) error {
		log, err := ttap.Create(f, time.UnixMilli(0))
		if err == nil {
			err = fill(log)
		}
		if err != nil {
			return err
		}
		return log.Finish()
	})
}
