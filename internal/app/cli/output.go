package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/app/outfile"
	"ticktap/internal/app/protofile"
	"ticktap/internal/helper/hint"
)

// output holds the flags that say where a recording goes.
type output struct{ outfile.File }

func (o *output) addFlags(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVarP(&o.Path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&o.Force, "force", false, "overwrite the output if it exists")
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
	for _, name := range []string{"map", "components", "proto", "script", "token-file", "ca", "decoder"} {
		if flag := cmd.Flags().Lookup(name); flag != nil {
			file, _ := protofile.Split(flag.Value.String())
			inputs = append(append(inputs, file), strings.Fields(flag.Value.String())...)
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
