package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/safetext"
)

// shownShapes keeps the output within the size of a mapping file.
const shownShapes = 40

func mapCommand() *cobra.Command {
	var a analysis
	cmd := &cobra.Command{
		Use:     "map FILE",
		Short:   "Print a WebSocket game's mapping, to edit",
		Long:    "Print the mapping that a recording stores, or else a guess, followed by the shapes of its messages.",
		Example: "  ticktap map game.har > game.yaml\n  ticktap replay game.har --map game.yaml",
		GroupID: groupInspect,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.with(cmd, args[0], func(in input) error { return printMapping(cmd, in) })
		},
	}
	a.addProtoFlag(cmd)
	return cmd
}

func printMapping(cmd *cobra.Command, in input) error {
	found, err := in.options.Survey(in.Log)
	if err != nil {
		return fmt.Errorf("%s: %w", in.path, err)
	}
	source := found.Stored
	// A live guess that was withdrawn reads nothing.
	if source == "" || strings.Contains(source, "\nconfidence: none\n") {
		source = found.Guess
	}
	if source == "" && found.Known {
		say(cmd, "%s needs no mapping: ticktap knows its protocol", in.path)
		return nil
	}
	var b strings.Builder
	// A stored mapping is text from whoever made the recording.
	for line := range strings.Lines(source) {
		b.WriteString(safetext.Line(strings.TrimRight(line, "\r\n")) + "\n")
	}
	if len(found.Shapes) > 0 {
		b.WriteString("\n# The messages seen:\n")
	}
	for _, shape := range found.Shapes[:min(len(found.Shapes), shownShapes)] {
		b.WriteString("#   " + shape + "\n")
	}
	if more := len(found.Shapes) - shownShapes; more > 0 {
		fmt.Fprintf(&b, "#   and %d rarer kinds\n", more)
	}
	if _, err := io.WriteString(cmd.OutOrStdout(), b.String()); err != nil || source != "" {
		return err
	}
	if len(found.Shapes) == 0 {
		return hint.With(errors.New(in.path+" has no WebSocket messages in JSON, MessagePack or protobuf"), "a bit-packed protocol needs --decoder: see docs/binary.md")
	}
	return hint.With(errors.New("there is no guess: nothing in "+in.path+" lasts and moves like an entity"),
		"record while something moves, or write a mapping for these shapes (docs/mapping.md) and pass it with --map")
}
