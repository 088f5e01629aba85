package cli

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/statedir"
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

// checkOutput refuses, before any work, an output that would destroy something that the command reads.
func checkOutput(cmd *cobra.Command) error {
	flag := cmd.Flags().Lookup("output")
	if flag == nil {
		return nil
	}
	path := flag.Value.String()
	if path == "-" && cmd.Name() != "report" {
		return hint.With(errors.New("a recording can't go to standard output"), "name a file with -o FILE")
	}
	return spareInputs(cmd, path)
}

// spareInputs fails if path is a file that the command line names for reading or running.
func spareInputs(cmd *cobra.Command, path string) error {
	inputs := slices.Clone(cmd.Flags().Args())
	for _, name := range []string{"map", "script", "token-file", "ca", "decoder"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			inputs = append(append(inputs, flag.Value.String()), strings.Fields(flag.Value.String())...)
		}
	}
	existing, _ := os.Stat(path) // a file that isn't there is the same as no other
	for _, input := range inputs {
		if source, err := os.Stat(input); err == nil && os.SameFile(source, existing) {
			return hint.With(fmt.Errorf("%s is the input", path), "choose another name for the output")
		}
	}
	return nil
}

// suitsTTAP refuses a name that promises another format than a recording's own.
func (o *output) suitsTTAP() error {
	if ext := strings.ToLower(filepath.Ext(o.path)); slices.Contains([]string{".mcpr", ".jsonl", ".har", ".pcap", ".pcapng"}, ext) {
		return hint.With(fmt.Errorf("%s would hold a .ttap recording, not %s", o.path, ext), "end the name in .ttap; 'ticktap convert' makes a .mcpr or .jsonl of that")
	}
	return nil
}

// createLog starts the recording, and returns it with its path.
func (o *output) createLog(start time.Time) (*ttap.Log, string, error) {
	if err := o.suitsTTAP(); err != nil {
		return nil, "", err
	}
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
// that the output is whole or absent.
func (o *output) write(fill func(*os.File) error) (err error) {
	if o.path == "" {
		return hint.With(errors.New("there is nowhere to write to"), "name the output with -o FILE")
	}
	if existing, err := os.Stat(o.path); err == nil {
		switch {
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
		return errors.Join(o.blame(f.Name(), err), os.Remove(f.Name()))
	}
	return nil
}

// blame puts trouble with the temporary file under the name that the user knows.
func (o *output) blame(temporary string, err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == temporary {
		err = pathErr.Err
	} else if linkErr, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkErr.Err
	} else {
		return err
	}
	return hint.With(fmt.Errorf("can't write %s: %w", o.path, err), "name a place with room with -o FILE")
}

func (o *output) exists() error {
	return hint.With(fmt.Errorf("%s exists already", o.path), "choose another name, or add --force to overwrite it")
}

// writeFile writes the output whole or not at all.
func (o *output) writeFile(fill func(io.Writer) error) error {
	return o.write(func(f *os.File) error {
		w := bufio.NewWriter(f)
		if err := fill(w); err != nil {
			return err
		}
		return w.Flush()
	})
}

// writeLog writes the output as a recording, whole or not at all. It bears no date, for that of writing would mislead.
func (o *output) writeLog(fill func(*ttap.Log) error) error {
	if err := o.suitsTTAP(); err != nil {
		return err
	}
	return o.write(func(f *os.File) error {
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
