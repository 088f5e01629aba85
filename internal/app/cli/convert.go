package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ticktap/decode/mapping"
	"ticktap/internal/app/kind"
	"ticktap/internal/helper/hint"
	"ticktap/replay/jsonl"
	"ticktap/replay/mcpr"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
	"ticktap/tap/serve"
)

// conversion holds the flags of convert.
type conversion struct {
	analysis
	out output
}

func convertCommand() *cobra.Command {
	var c conversion
	cmd := &cobra.Command{
		Use:   "convert FILE -o OUT",
		Short: "Write a recording as .ttap, .jsonl or .mcpr",
		Long: "Write a recording in the format that OUT's extension names: .ttap from any source, .jsonl for a WebSocket game,\n" +
			"or .mcpr for ReplayMod. Nothing is redacted: 'ticktap clip' makes a file to share.",
		Example: "  ticktap convert capture.pcapng -o walk.mcpr\n  ticktap convert game.har --map game.yaml -o game.ttap",
		GroupID: groupProve,
		Args:    needs("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			write, err := c.writer(cmd)
			if err != nil {
				return err
			}
			return c.with(cmd, args[0], func(in input) error {
				if err := write(in); err != nil {
					return fmt.Errorf("can't convert %s: %w", in.path, err)
				}
				say(cmd, "wrote %s", c.out.Path)
				return nil
			})
		},
	}
	c.out.addFlags(cmd, "write to this `FILE`, which ends in .ttap, .jsonl or .mcpr")
	cmd.Flags().IntVar(&c.conn, "conn", 0, "write connection `N` only; by default, a .mcpr holds the first")
	cmd.Flags().StringVar(&c.mapFile, "map", "", "store this mapping `FILE` in the output")
	cmd.Flags().StringVar(&c.components, "components", "", "store a Vixen game's components `FILE` in the output")
	cmd.Flags().StringVar(&c.proto, "proto", "", "store the protobuf types of this .proto `FILE` in the output")
	cmd.Flags().StringVar(&c.decoder, "decoder", "", "decode a WebSocket game with this `COMMAND`, and store its answers in the output")
	cmd.Flags().StringVar(&c.asVersion, "as-version", "", "read a capture that begins in mid-connection as this Minecraft `RELEASE`")
	return cmd
}

func (c *conversion) writer(cmd *cobra.Command) (func(input) error, error) {
	const advice = "name the output with -o FILE, ending in .ttap, .jsonl or .mcpr"
	switch strings.ToLower(filepath.Ext(c.out.Path)) {
	case ".ttap":
		return c.writeTTAP, nil
	case ".jsonl":
		return c.writeJSONLines, nil
	case ".mcpr":
		return func(in input) error { return c.writeReplayMod(cmd, in) }, nil
	}
	if c.out.Path == "" {
		return nil, hint.With(errors.New("there is nowhere to write to"), advice)
	}
	return nil, hint.With(fmt.Errorf("the name %s doesn't say which format to write", c.out.Path), advice)
}

func (c *conversion) writeTTAP(in input) error {
	return c.out.WriteLog(func(log *ttap.Log) error {
		_, err := in.copyTo(log, in.options.Mapping)
		log.Advance(in.Log.Horizon())
		return err
	})
}

func (c *conversion) writeJSONLines(in input) error {
	// A guess would come out the same again, and only clutter a file that is meant to be read.
	var given *mapping.Mapping
	if c.mapFile != "" {
		given = in.options.Mapping
	}
	return c.out.Write(func(w io.Writer) error {
		lines := jsonl.NewWriter(w)
		last, err := in.copyTo(lines, given)
		if end := in.Log.Horizon(); err == nil && end > last {
			// JSON lines end with their last line, so one that changes nothing keeps the length.
			err = lines.Append(record.Record{Time: end, Kind: record.Mark})
		}
		return err
	})
}

func (c *conversion) writeReplayMod(cmd *cobra.Command, in input) error {
	show, err := serve.Choose(in.Log, c.conn)
	if err != nil {
		return err
	}
	if !kind.Of(show.Opening.Game).ReplayMod {
		return hint.With(errors.New("only Minecraft connections can be written for ReplayMod"), "write a .ttap or .jsonl file instead")
	}
	if err := show.Readable(); err != nil {
		return err
	}
	if err := c.out.Write(func(w io.Writer) error { return mcpr.Export(w, in.Log, show.Conn) }); err != nil {
		return err
	}
	if warn(cmd, in.path, show.Lacks()); c.conn == 0 && show.Others > 0 {
		say(cmd, "warning: a .mcpr holds one connection, and this is number %d; choose another with --conn", show.Conn)
	}
	return nil
}

// copyTo writes the records of the chosen connections, and returns the time of
// the last. A mapping and types, if there are any, go first and replace those that are stored.
func (in input) copyTo(sink record.Sink, m *mapping.Mapping) (last time.Duration, err error) {
	if m != nil {
		if err := sink.Append(record.NewSetting(0, record.MappingKey, m.Source)); err != nil {
			return 0, err
		}
	}
	if err := in.options.StoreTypes(sink); err != nil {
		return 0, err
	}
	only := in.options.Conn
	err = in.Log.Each(func(r *record.Record) error {
		otherConn := only != 0 && r.Conn != only && r.Conn != 0
		replaced := m != nil && r.SaysHowToRead() || in.options.Replaces(r)
		if otherConn || replaced {
			return nil
		}
		last = r.Time
		return sink.Append(*r)
	})
	return last, err
}
