package replay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"ticktap/internal/helper/hint"
	"ticktap/replay/internal/unpack"
	"ticktap/replay/internal/unreal"
	"ticktap/replay/ttap"
)

const (
	// followEvery is how often a followed file is looked at.
	followEvery = 100 * time.Millisecond
	// firstLine is enough of a file to tell that it is no log. With less, the editor may be writing its first line.
	firstLine = 64
)

// Follow reads Unreal's log at path while it is written, also across restarts of the editor.
// warn is told of trouble, from another goroutine. stop ends the reading and closes the log.
func Follow(path string, warn func(string)) (log *ttap.Log, stop func() error, err error) {
	if err := canFollow(path); err != nil {
		return nil, nil, hint.With(fmt.Errorf("can't follow %s: %w", path, err), "--follow takes the file that Unreal is writing, such as Saved/Logs/MyGame.log")
	}
	ctx, cancel := context.WithCancel(context.Background())
	log, done := ttap.NewMemory(), make(chan error, 1)
	wait := func() bool {
		select {
		case <-ctx.Done():
			return false
		case <-time.After(followEvery):
			return true
		}
	}
	go func() {
		err := unreal.Follow(path, log, wait, warn)
		if err != nil {
			warn("the log can't be followed further: " + err.Error())
		}
		done <- errors.Join(err, log.Finish())
	}()
	return log, func() error {
		cancel()
		return errors.Join(<-done, log.Close())
	}, nil
}

func canFollow(path string) error {
	if info, err := os.Stat(path); err != nil {
		return errors.Unwrap(err)
	} else if !info.Mode().IsRegular() {
		return errors.New("it is not a plain file")
	}
	head, err := headOf(func() (io.ReadCloser, error) { return os.Open(path) })
	packed := unpack.CompressionOf(head) != nil || unpack.IsZIP(head)
	if packed || len(head) >= firstLine && !unreal.Recognise(head) {
		return errors.New("it is not a log of Unreal Engine in plain text")
	}
	return err
}
