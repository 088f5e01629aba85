package account

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/lockedfile"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/statedir"
)

const cacheSchema = 1

// entry is a signed-in account.
type entry struct {
	game
	ClientID     string `json:"client_id"`
	RefreshToken string `json:"refresh_token"`
}

type cacheFile struct {
	Schema int `json:"schema"`
	// Accounts are in the order of their last sign-in.
	Accounts []entry `json:"accounts"`
}

// cache is the file of accounts. Several processes may use it at once.
type cache struct{ path string }

func findCache() (cache, error) {
	dir, err := statedir.Path()
	if err != nil {
		return cache{}, hint.With(fmt.Errorf("finding the account cache: %w", err), "set XDG_STATE_HOME")
	}
	return cache{filepath.Join(dir, "accounts.json")}, nil
}

func (c cache) load() ([]entry, error) {
	text, err := os.ReadFile(c.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, hint.With(fmt.Errorf("reading the account cache: %w", err), "check the file's owner and permissions")
	}
	var file cacheFile
	err = json.Unmarshal(text, &file) // never shown, for it may quote the file
	if file.Schema > cacheSchema {
		return nil, hint.With(fmt.Errorf("the account cache %s is from a newer ticktap", c.path), "update ticktap, or move the file away and run 'ticktap login'")
	}
	broken := func(e entry) bool { return !e.valid() || e.ClientID == "" || e.RefreshToken == "" }
	if err != nil || file.Schema != cacheSchema || slices.ContainsFunc(file.Accounts, broken) {
		return nil, hint.With(fmt.Errorf("the account cache %s is damaged", c.path), "repair it, or move it away and run 'ticktap login'")
	}
	return file.Accounts, nil
}

// update changes the accounts under a lock. It never replaces a file that it can't read.
func (c cache) update(change func([]entry) []entry) error {
	if err := os.MkdirAll(filepath.Dir(c.path), 0o700); err != nil {
		return unsaved(err)
	}
	unlock, err := lockedfile.MutexAt(c.path + ".lock").Lock()
	if err != nil {
		return unsaved(err)
	}
	defer unlock()
	entries, err := c.load()
	if err != nil {
		return err
	}
	if err := c.write(change(entries)); err != nil {
		return unsaved(err)
	}
	return nil
}

func unsaved(err error) error {
	return hint.With(fmt.Errorf("saving the account cache: %w", err), "check the folder's permissions and free space")
}

// write replaces the file in one step, so that neither a reader nor a crash meets half of it.
func (c cache) write(entries []entry) error {
	text, err := json.MarshalIndent(cacheFile{cacheSchema, entries}, "", "  ")
	if err != nil {
		return err
	}
	f, err := os.CreateTemp(filepath.Dir(c.path), ".accounts-*") // mode 0600
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	_, err = f.Write(append(text, '\n'))
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return os.Rename(f.Name(), c.path)
}

// replace stores a renewed entry, unless it was signed out or signed in afresh meanwhile.
func (c cache) replace(old, renewed entry) error {
	return c.update(func(entries []entry) []entry {
		for i, e := range entries {
			if e.ID == old.ID && e.RefreshToken == old.RefreshToken {
				entries[i] = renewed
			}
		}
		return entries
	})
}
