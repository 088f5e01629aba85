package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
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
		return nil, "", hint.With(fmt.Errorf("%s exists already", o.path), "choose another name, or add --force to overwrite it")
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
