package load

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"

	"ticktap/decode/game"
	"ticktap/decode/mapping"
	"ticktap/decode/message"
	"ticktap/decode/minecraft/protocol"
	"ticktap/internal/app/assume"
	"ticktap/internal/app/protofile"
	"ticktap/internal/helper/hint"
	"ticktap/internal/helper/textfile"
	"ticktap/replay"
)

// Settings say how to read a recording. Each is the value of the flag of its name.
type Settings struct {
	Conn                                       int
	Client                                     string
	Set                                        []string
	Map, Decoder, Components, Proto, AsVersion string
}

// Options checks the settings, and reads the files that they name.
func (s Settings) Options() (replay.Options, error) {
	if s.Conn < 0 {
		return replay.Options{}, hint.With(fmt.Errorf("there is no connection %d", s.Conn), "connections are numbered from 1")
	}
	if s.Map != "" && s.Decoder != "" {
		return replay.Options{}, hint.With(errors.New("--map and --decoder both say how to read the game"), "give one of the two")
	}
	o, err := assume.With(replay.Options{Conn: s.Conn}, s.Client, s.Set)
	if err == nil && s.Map != "" {
		o.Mapping, err = readMapping(s.Map)
	}
	if err == nil && s.Components != "" {
		o.Components, err = readComponents(s.Components)
	}
	if err == nil && s.Proto != "" {
		o.Proto, err = readProto(s.Proto)
	}
	if err == nil && s.AsVersion != "" {
		o.AsVersion, err = knownVersion(s.AsVersion)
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
	text, err := Text(path, "--map takes the path of a YAML file; 'ticktap map FILE' writes one to start from")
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
	const advice = "--components takes a JSON file that a Vixen game prints from its registry: see docs/engines.md"
	text, err := Text(path, advice)
	if err != nil {
		return nil, err
	}
	c, err := game.ParseComponents(text)
	if err != nil {
		return nil, hint.With(fmt.Errorf("%s: %w", path, err), advice)
	}
	return c, nil
}

func readProto(arg string) (*message.Proto, error) {
	return protofile.Load(arg, func(path string) (string, error) {
		return Text(path, "--proto takes a .proto file: see docs/binary.md")
	})
}

// maxText bounds a script or mapping that is read. Nobody types a megabyte.
const maxText = 1 << 20

// Text reads a small file as people save it.
func Text(path, advice string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", hint.With(err, advice)
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(textfile.NewReader(f), maxText+1))
	if len(text) > maxText {
		err = fmt.Errorf("%s is over %d bytes", path, maxText)
	}
	if err != nil {
		return "", hint.With(err, advice)
	}
	return string(text), nil
}
