package cli

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"ticktap/internal/app/debugger"
	"ticktap/internal/app/load"
	"ticktap/internal/app/outfile"
	"ticktap/internal/app/verdict"
	"ticktap/internal/dev/ansisvg"
	"ticktap/internal/helper/hint"
	"ticktap/tui"
)

const screenshotWidth, screenshotHeight = 120, 36

// scriptFlags name a script, and the one folder that it may write to.
type scriptFlags struct{ path, folder string }

func (f *scriptFlags) addFlags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&f.path, "script", "", usage)
	cmd.Flags().StringVar(&f.folder, "out-dir", "", "let the script save screenshots in this `FOLDER`")
}

func (f *scriptFlags) run(cmd *cobra.Command, screen *tui.Screen) (verdict.Tally, error) {
	script, err := load.Text(f.path, "--script takes a text file with one command a line")
	if err != nil {
		return verdict.Tally{}, err
	}
	d := screen.Debugger()
	d.Add(debugger.Command{
		Name: "screenshot", Args: "[NAME]", Summary: "print the screen, or save it in --out-dir as text or .svg",
		Run: func(name string) (string, error) { return f.screenshot(cmd, screen, name) },
	})
	tally, err := d.RunScript(script, cmd.OutOrStdout())
	if err != nil {
		err = fmt.Errorf("%s: %w", f.path, err)
	}
	return tally, err
}

func (f *scriptFlags) screenshot(cmd *cobra.Command, screen *tui.Screen, name string) (string, error) {
	styled := screen.Draw(screenshotWidth, screenshotHeight)
	content := ansi.Strip(styled)
	if name = strings.Trim(name, `"`); name == "" {
		return content, nil
	}
	if f.folder == "" {
		return "", hint.With(errors.New("a script may not write files here"), "name a folder for them with --out-dir")
	}
	if strings.EqualFold(filepath.Ext(name), ".svg") {
		content = ansisvg.Draw(styled, screenshotWidth, screenshotHeight)
	} else if !strings.EqualFold(filepath.Ext(name), ".txt") {
		// With any name, a script could replace the recording or a program beside it.
		return "", hint.With(fmt.Errorf("%q is not the name of a screenshot", name), "end it in .txt or .svg")
	}
	if err := os.MkdirAll(f.folder, 0o700); err != nil {
		return "", err
	}
	// A root keeps .., absolute paths and links from leading out of the folder.
	root, err := os.OpenRoot(f.folder)
	if err != nil {
		return "", err
	}
	defer root.Close()
	path := filepath.Join(f.folder, name)
	// Not the cleaned path: after a link, .. leads elsewhere.
	if err := spareInputs(cmd, f.folder+string(filepath.Separator)+name); err != nil {
		return "", err
	}
	if err := outfile.CheckIdle(path); err != nil {
		return "", err
	}
	temporary := ".ticktap-" + rand.Text()
	if err = root.WriteFile(temporary, []byte(content+"\n"), outfile.Private); err == nil {
		err = root.Rename(temporary, name)
	}
	if err != nil {
		_ = root.Remove(temporary) // it may never have been made
		return "", hint.With(fmt.Errorf("can't write %s: %w", path, cmp.Or(errors.Unwrap(err), err)), "a script writes only inside --out-dir")
	}
	return "saved " + path, nil
}
