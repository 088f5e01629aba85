// Package load opens a recording for analysis. The commands and the library both start here, so they read it alike.
package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"ticktap/replay"
	"ticktap/replay/external"
	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// Job is a recording to open.
type Job struct {
	Path     string
	Settings Settings
	// OnePass promises that nothing of the recording is used until [replay.Recording.Play] has played it.
	OnePass bool
	// Warn is told what is wrong with the file: once it is open, and again after its use.
	Warn func([]string)
	// Opened is told the kind of game, which is empty if there is no connection.
	Opened func(record.Game)
	// Unsurveyed, unless it is nil, lets the options be completed from the start of a long recording only.
	// If they are, it gets them as they were given, to complete later.
	Unsurveyed func(given replay.Options)
}

// glanceTime is how long a screen may take to find out how a game is read, before it shows anything.
const glanceTime = 200 * time.Millisecond

// complete gives the options what they need from the recording.
func (j Job) complete(given replay.Options, log *ttap.Log) (replay.Options, error) {
	if j.Unsurveyed == nil {
		return given.For(log)
	}
	began := time.Now()
	return given.For(log.Watched(func(at time.Duration) error {
		if at == 0 || time.Since(began) < glanceTime {
			return nil
		}
		j.Unsurveyed(given)
		return io.EOF
	}))
}

// With opens the recording for the time of use, which gets complete options. ctx ends an external decoder.
func (j Job) With(ctx context.Context, use func(*replay.Recording, replay.Options) error) error {
	options, err := j.Settings.Options()
	if err != nil {
		return err
	}
	open := replay.OpenAs
	if j.OnePass && j.Settings.Decoder == "" && j.Settings.Conn == 0 {
		open = replay.Begin
	}
	rec, err := open(j.Path, options.AsVersion)
	if err != nil {
		return err
	}
	told := len(rec.Warnings)
	j.Warn(rec.Warnings)
	j.Opened(rec.Game())
	if err := NeedConnection(j.Path, rec.Log, j.Settings.Conn); err != nil {
		return errors.Join(err, rec.Log.Close())
	}
	if j.Settings.Decoder != "" {
		original := rec.Log
		rec.Log, err = external.Decode(ctx, original, j.Settings.Decoder)
		if err = errors.Join(err, original.Close()); err != nil {
			return fmt.Errorf("%s: %w", j.Path, err)
		}
	}
	if options, err = j.complete(options, rec.Log); err != nil {
		return errors.Join(fmt.Errorf("%s: %w", j.Path, err), rec.Wait(), rec.Log.Close())
	}
	err = errors.Join(use(rec, options), rec.Wait(), rec.Log.Close())
	j.Warn(rec.Warnings[told:])
	return err
}
