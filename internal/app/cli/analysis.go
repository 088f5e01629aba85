package cli

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/assume"
	"ticktap/internal/app/kind"
	"ticktap/internal/app/protofile"
	"ticktap/internal/app/report"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/timecode"
	"ticktap/model/snapshot"
	"ticktap/replay"
	"ticktap/replay/external"
	"ticktap/replay/record"
)

// analysis holds the flags of every command that analyses.
type analysis struct {
	conn    int
	client  string
	changes []string
	mapFile string
	decoder string
	// components is the path of a Vixen game's components file.
	components string
	// proto is the path of a .proto file, which the names of some types may follow.
	proto string
	// asVersion is a release or a protocol number.
	asVersion string
	// onePass is set by a command that uses nothing of a recording until [input.finish] has played it.
	onePass bool
}

func (a *analysis) addFlags(cmd *cobra.Command) {
	cmd.Flags().IntVar(&a.conn, "conn", 0, "look at connection `N` only; they are numbered from 1")
	cmd.Flags().StringVar(&a.client, "client", "", "the `PRESET` that a WebSocket game's client is assumed to be: "+strings.Join(snapshot.Presets(), ", "))
	cmd.Flags().StringArrayVar(&a.changes, "set", nil, "recompute with `KEY=VALUE`: a client's delay=100ms, or for displays 'interpolation_duration=3 [where EXPR]' (repeatable)")
	cmd.Flags().StringVar(&a.mapFile, "map", "", "read a WebSocket game through this mapping `FILE`, in place of a guess")
	cmd.Flags().StringVar(&a.decoder, "decoder", "", "read a WebSocket game through this `COMMAND`: JSON lines in, the native stream out")
	cmd.Flags().StringVar(&a.components, "components", "", "read a Vixen game with the replicated types in this `FILE`")
	a.addProtoFlag(cmd)
	cmd.Flags().StringVar(&a.asVersion, "as-version", "", "decode Minecraft as this `RELEASE` or protocol number, whatever the client says it is")
}

func (a *analysis) options() (replay.Options, error) {
	if a.conn < 0 {
		return replay.Options{}, hint.With(fmt.Errorf("there is no connection %d", a.conn), "connections are numbered from 1")
	}
	if a.mapFile != "" && a.decoder != "" {
		return replay.Options{}, hint.With(errors.New("--map and --decoder both say how to read the game"), "give one of the two")
	}
	o, err := assume.With(replay.Options{Conn: a.conn}, a.client, a.changes)
	if err == nil && a.mapFile != "" {
		o.Mapping, err = readMapping(a.mapFile)
	}
	if err == nil && a.components != "" {
		o.Components, err = readComponents(a.components)
	}
	if err == nil && a.proto != "" {
		o.Proto, err = readProto(a.proto)
	}
	if err == nil && a.asVersion != "" {
		o.AsVersion, err = knownVersion(a.asVersion)
	}
	return o, err
}

func knownVersion(name string) (*protocol.Version, error) {
	v, ok := protocol.Named(name)
	if number, err := strconv.Atoi(name); err == nil {
		v, ok = protocol.Lookup(number)
	}
	if !ok {
		return nil, hint.With(fmt.Errorf("there are no tables for Minecraft %q", name), "name 1.8.9, a release from 1.12.2 to "+protocol.Newest().Name+", or its protocol number")
	}
	return v, nil
}

func readMapping(path string) (*mapping.Mapping, error) {
	text, err := readText(path, "--map takes the path of a YAML file; 'ticktap map FILE' writes one to start from")
	if err != nil {
		return nil, err
	}
	m, err := mapping.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func readComponents(path string) (*game.Components, error) {
	const advice = "--components takes a JSON file that a Vixen game prints from its registry: see docs/vixen.md"
	text, err := readText(path, advice)
	if err != nil {
		return nil, err
	}
	c, err := game.ParseComponents(text)
	if err != nil {
		return nil, hint.With(fmt.Errorf("%s: %w", path, err), advice)
	}
	return c, nil
}

func (a *analysis) addProtoFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&a.proto, "proto", "", "read protobuf messages with the names and types in this .proto `FILE`")
}

func readProto(arg string) (*message.Proto, error) {
	return protofile.Load(arg, func(path string) (string, error) {
		return readText(path, "--proto takes a .proto file: see docs/protobuf.md")
	})
}

// input is a recording that is open for analysis.
type input struct {
	*replay.Recording
	path    string
	options replay.Options
}

// with opens the recording at path for the time of use, and prints its warnings.
func (a *analysis) with(cmd *cobra.Command, path string, use func(input) error) error {
	options, err := a.options()
	if err != nil {
		return err
	}
	open := replay.OpenAs
	if a.onePass && a.decoder == "" && a.conn == 0 {
		open = replay.Begin
	}
	rec, err := open(path, options.AsVersion)
	if err != nil {
		return err
	}
	told := len(rec.Warnings)
	warn(cmd, path, rec.Warnings)
	warnOfIdleFlags(cmd, rec.Game())
	if err := needConnection(path, rec.Log, a.conn); err != nil {
		return errors.Join(err, rec.Log.Close())
	}
	if a.decoder != "" {
		original := rec.Log
		rec.Log, err = external.Decode(cmd.Context(), original, a.decoder)
		if err = errors.Join(err, original.Close()); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	if options, err = options.For(rec.Log); err != nil {
		return errors.Join(fmt.Errorf("%s: %w", path, err), rec.Wait(), rec.Log.Close())
	}
	if m := options.Mapping; m != nil && m.Guessed && a.mapFile == "" {
		say(cmd, "%s is read through a guessed mapping; 'ticktap map' prints it to check and edit", path)
	}
	err = errors.Join(use(input{rec, path, options}), rec.Wait(), rec.Log.Close())
	warn(cmd, path, rec.Warnings[told:])
	return err
}

// hideIdleFlags keeps the flags of other kinds out of the help of a command that has one kind of game.
func hideIdleFlags(cmd *cobra.Command, game record.Game) {
	for _, flag := range kind.Of(game).IdleFlags() {
		cmd.Flags().Lookup(flag.Name).Hidden = true
	}
}

func warnOfIdleFlags(cmd *cobra.Command, game record.Game) {
	for _, flag := range kind.Of(game).IdleFlags() {
		if game != "" && cmd.Flags().Changed(flag.Name) {
			say(cmd, "warning: --%s changes nothing here: it is for %s", flag.Name, flag.For)
		}
	}
	settings, _ := cmd.Flags().GetStringArray("set") // a command without the flag has none
	for _, setting := range settings {
		if err := assume.Suits(setting, game); err != nil {
			say(cmd, "warning: --set changes nothing here: %v", err)
		} else if assume.ForDisplays(setting) {
			say(cmd, "what if %s: this is not what the server sent", setting)
		}
	}
}

func (in input) session() *replay.Session { return replay.NewSession(in.Log, in.options) }

// moment returns the time that a flag names, or the end.
func (in input) moment(cmd *cobra.Command, at timeFlag) time.Duration {
	end := in.Log.Horizon()
	if at.Duration > end {
		say(cmd, "warning: %s ends at %s", in.path, timecode.Format(end))
	}
	if !at.set {
		return end
	}
	return min(at.Duration, end)
}

// finish plays s to the end.
func (in input) finish(s *replay.Session) error {
	if err := in.Play(s); err != nil {
		return fmt.Errorf("%s: %w", in.path, err)
	}
	return nil
}

// report sums up the whole recording under a name.
func (in input) report(name string) (*report.Report, error) {
	r, err := report.New(name, in.session(), in.finish)
	if err == nil {
		r.Warnings, r.Incomplete = in.Warnings, cmp.Or(r.Incomplete, in.Incomplete)
	}
	return r, err
}
