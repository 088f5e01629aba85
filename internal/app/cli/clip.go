package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"ticktap/internal/app/clip"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/safetext"
	"ticktap/internal/helper/timecode"
	"ticktap/replay/ttap"
)

func clipCommand() *cobra.Command {
	var (
		a        analysis
		out      output
		from, to timeFlag
		finding  int
		noRedact bool
		hideIDs  bool
		keep     []string
	)
	cmd := &cobra.Command{
		Use:   "clip FILE -o OUT",
		Short: "Cut out a small, redacted part to share",
		Long: "Write a recording that shows the same positions and findings as FILE, at the same times, within a window.\n" +
			"Only what the model needs is kept: names, UUIDs, chat, display text, addresses and tokens are dropped or replaced by filler.\n" +
			"If OUT ends in .gif, write a looping film in slow motion instead. It has no name or text from the game.",
		Example: "  ticktap clip session.ttap --finding 2 -o bug.ttap\n  ticktap clip session.ttap --finding 2 -o bug.gif\n" +
			"  ticktap clip session.ttap --from 1:02 --to 1:10 -o bug.ttap",
		GroupID: groupProve,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			byFinding := cmd.Flags().Changed("finding")
			if byFinding && (from.set || to.set) {
				return hint.With(errors.New("--finding and --from or --to both say what to keep"), "give a finding or a range of time")
			}
			how := clip.Redact
			switch {
			case noRedact && hideIDs:
				return hint.With(errors.New("--no-redact keeps the ids that --hide-ids would replace"), "give one of the two")
			case noRedact:
				how = clip.KeepAll
			case hideIDs:
				how = clip.RedactIDs
			}
			return a.with(cmd, args[0], func(in input) (err error) {
				w := clip.Window{From: from.Duration, To: in.moment(cmd, to)}
				switch {
				case isFilm(out.Path) && byFinding:
					return filmFinding(cmd, in, &out, finding)
				case isFilm(out.Path):
					return filmRange(cmd, in, &out, w)
				case byFinding:
					if w, err = clip.Finding(in.Log, in.options, finding); err != nil {
						return fmt.Errorf("%s: %w", in.path, err)
					}
				}
				return writeClip(cmd, in, &out, w, how, keep)
			})
		},
	}
	a.addFlags(cmd)
	out.addFlags(cmd, "write the clip to this `FILE`, or a film if it ends in .gif")
	cmd.Flags().Var(&from, "from", "where the clip starts (default: the start)")
	cmd.Flags().Var(&to, "to", "where it ends (default: the end)")
	cmd.Flags().IntVar(&finding, "finding", 0, "keep the seconds around finding `N`, as the report numbers them")
	cmd.Flags().BoolVar(&noRedact, "no-redact", false, "keep the original messages, with all their private data")
	cmd.Flags().BoolVar(&hideIDs, "hide-ids", false, "replace every entity id of a WebSocket game, in case the ids are the names of players")
	cmd.Flags().StringArrayVar(&keep, "keep", nil, "keep the id, type or move `NAME`, which would otherwise be replaced by filler (repeatable)")
	return cmd
}

func writeClip(cmd *cobra.Command, in input, out *output, w clip.Window, how clip.Redaction, keep []string) error {
	var summary clip.Summary
	err := out.WriteLog(func(log *ttap.Log) (err error) {
		summary, err = clip.Write(log, in.Log, in.options, w, how, keep...)
		return err
	})
	if err != nil {
		return err
	}
	info, err := os.Stat(out.Path)
	if err != nil {
		return err
	}
	if n := len(summary.Differences); n > 0 {
		say(cmd, "warning: the clip differs from the original (%d in all), first in %s; --no-redact is exact", n, safetext.Line(summary.Differences[0]))
	}
	text := fmt.Sprintf("%s: %s to %s, %.1f KB\n%s\n",
		out.Path, timecode.Format(summary.From), timecode.Format(summary.To), float64(info.Size())/1000, summary)
	if kept := summary.KeptIDs(); kept != "" {
		text += kept + "; if any is a name, add --hide-ids\n"
	}
	if summary.IDs+summary.Words > 0 && how == clip.Redact {
		text += "if a script needs an id, type or move that became filler, add --keep NAME\n"
	}
	_, err = io.WriteString(cmd.OutOrStdout(), text)
	return err
}
