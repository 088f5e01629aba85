package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ticktap/internal/app/fit"
	"ticktap/internal/app/tune"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/safetext"
)

func tuneCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "tune FILE",
		Short:   "Replay a recording with many settings, and recommend the best",
		Example: "  ticktap tune sample:jitter\n  ticktap tune session.ttap --client geckos --format json",
	}
	return searchCommand(cmd, "tuning", func(in input, progress func(float64)) (searchResult, error) {
		return tune.Job{Log: in.Log, Options: in.options, Progress: progress}.Run(cmd.Context())
	})
}

func fitCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "fit FILE",
		Short:   "Find the client settings that best match what the real client drew",
		Example: "  ticktap fit session.ttap\n  ticktap fit session.ttap --format json",
	}
	return searchCommand(cmd, "fitting", func(in input, progress func(float64)) (searchResult, error) {
		return fit.Job{Log: in.Log, Options: in.options, Progress: progress}.Run(cmd.Context())
	})
}

// searchResult can be printed as JSON too.
type searchResult interface{ WriteText(w io.Writer) error }

// searchCommand completes a command that plays a recording under many settings.
func searchCommand(cmd *cobra.Command, what string, run func(in input, progress func(float64)) (searchResult, error)) *cobra.Command {
	var a analysis
	var format string
	cmd.GroupID, cmd.Args = groupProve, needs("FILE")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if format != "text" && format != "json" {
			return hint.With(fmt.Errorf("there is no format %q", format), "the formats are text and json")
		}
		return a.with(cmd, args[0], func(in input) error {
			p := progress{cmd: cmd, what: what, inPlace: term.IsTerminal(int(os.Stderr.Fd()))}
			result, err := run(in, p.show)
			if p.clear(); err != nil {
				return err
			}
			if format == "text" {
				return result.WriteText(cmd.OutOrStdout())
			}
			text, err := json.MarshalIndent(result, "", "  ")
			if err == nil {
				_, err = cmd.OutOrStdout().Write(append(safetext.JSON(text), '\n'))
			}
			return err
		})
	}
	a.addFlags(cmd)
	cmd.Flags().StringVar(&format, "format", "text", "text or json")
	return cmd
}

// progress tells how far a long job has got: in place on a terminal, and by quarters in a log.
type progress struct {
	cmd     *cobra.Command
	what    string
	inPlace bool
	shown   int
}

func (p *progress) show(done float64) {
	switch percent := int(100 * done); {
	case p.inPlace && percent > p.shown:
		fmt.Fprintf(os.Stderr, "\rticktap: %s %d%%", p.what, percent) // the command's own writer would escape the \r
		p.shown = percent
	case percent/25 > p.shown/25:
		say(p.cmd, "%s %d%%", p.what, percent)
		p.shown = percent
	}
}

func (p *progress) clear() {
	if p.inPlace && p.shown > 0 {
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
