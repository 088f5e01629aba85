package tui

import (
	"context"
	"errors"
	"time"

	"ticktap/internal/app/debugger"
	"ticktap/internal/helper/hint"
	"ticktap/model"
	"ticktap/replay"
)

// clipReach is how long after its last sighting a finding is still the one at hand.
const clipReach = 10 * time.Second

// Excerpt is what the user asks to have saved as a bug report.
type Excerpt struct {
	Options replay.Options
	Conn    int
	// Finding is the one at hand, or nil when there is only the moment At.
	Finding *model.Finding
	At      time.Duration
	// Selected is the entity on screen, or zero.
	Selected model.Entity
}

// Saver writes a bug report beside the screen, and returns what to tell the user.
// It tells progress the share that is done. ctx ends when the user cancels or quits.
type Saver func(ctx context.Context, e Excerpt, progress func(done float64)) (string, error)

// OnSave lets the clip command write files. Until then it refuses, so a script can't.
func (s *Screen) OnSave(save Saver) { s.app.saveClip = save }

// OnClip is [Screen.OnSave] for work that can't be cancelled.
func (s *Screen) OnClip(save func(Excerpt) (string, error)) {
	s.OnSave(func(_ context.Context, e Excerpt, _ func(float64)) (string, error) { return save(e) })
}

func (a *app) clipCommand() debugger.Command {
	return debugger.Command{Name: "clip", Summary: "write a clip of the finding at hand, its report, its script and its film", Run: a.clip}
}

func (a *app) clip(string) (string, error) {
	if a.saveClip == nil {
		return "", hint.With(errors.New("a script can't write a clip"), "use 'ticktap clip'")
	}
	e := Excerpt{Options: a.debug.Timeline().Options(), Conn: a.debug.ConnID(), Finding: a.findingAtHand(), At: a.debug.Player().At()}
	e.Selected, _ = a.scene.selection()
	return "", a.debug.StartJob("writing the bug report", func(ctx context.Context, progress func(float64)) (debugger.Finish, error) {
		text, err := a.saveClip(ctx, e, progress)
		// A notice stays until it is dismissed, and this one has a path to copy.
		return func() string { a.notify(text); return "" }, err
	})
}

// findingAtHand is the one under the cursor of a list that has the focus, or else the latest if it is recent.
func (a *app) findingAtHand() *model.Finding {
	list, chosen := a.view.focus.(*findingsPane)
	if !chosen {
		list = &findingsPane{scene: a.scene}
	}
	if len(a.scene.findings) == 0 {
		return nil
	}
	f, now := a.scene.findings[list.current()], a.scene.now
	if !chosen && (f.At > now || max(f.At, f.Until) < now-clipReach) {
		return nil
	}
	return &f
}
