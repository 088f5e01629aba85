package debugger

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"ticktap/internal/app/fit"
	"ticktap/internal/helper/hint"
	"ticktap/replay"
)

// progressStep is how many per cent pass between two notices of a fit.
const progressStep = 10

// keeper is a [Tap] that can write a setting into its recording.
type keeper interface{ Set(key, value string) }

// fitting is a fit that runs beside the debugger. result and err are set before done is closed.
type fitting struct {
	cancel  context.CancelFunc
	percent atomic.Int32
	told    int32
	done    chan struct{}
	result  *fit.Result
	err     error
}

func (d *Debugger) fit(args string) (string, error) {
	switch running := d.fitting != nil; {
	case args == "stop" && running:
		d.fitting.cancel()
		d.fitting = nil
		return "the fit is stopped, and the client is as it was", nil
	case args == "stop":
		return "", errors.New("no fit is running")
	case args != "":
		return "", errors.New("fit takes nothing after it, or stop")
	case running:
		return "", hint.With(errors.New("a fit is running already"), "'fit stop' ends it")
	}
	ctx, cancel := context.WithCancel(context.Background())
	f := &fitting{cancel: cancel, done: make(chan struct{})}
	job := fit.Job{Log: d.timeline.Log(), Options: d.timeline.Options(), Progress: func(done float64) { f.percent.Store(int32(100 * done)) }}
	job.Options.Conn, d.fitting = d.ConnID(), f
	go func() {
		defer close(f.done)
		defer cancel()
		f.result, f.err = job.Run(ctx)
	}()
	return "fitting; 'fit stop' ends it", nil
}

// followFit tells how far the fit has got, and takes its result. It never waits.
func (d *Debugger) followFit() {
	f := d.fitting
	if f == nil {
		return
	}
	select {
	case <-f.done:
		d.fitting = nil
		d.notify(d.takeFit(f))
	default:
		if percent := f.percent.Load(); percent >= f.told+progressStep {
			f.told = percent
			d.notify(fmt.Sprintf("fitting %d%%; 'fit stop' ends it", percent))
		}
	}
}

// takeFit assumes the client that was found, if it fits, and says what came of it.
func (d *Debugger) takeFit(f *fitting) string {
	if f.err != nil {
		return "no fit: " + hint.Line(f.err)
	}
	if !f.result.Fits {
		return f.result.Summary() + ". The client is as it was"
	}
	o := d.timeline.Options()
	o.Client = f.result.Choice
	d.restart(o)
	if tap, ok := d.tap.(keeper); ok && d.live {
		setting := replay.ClientSetting(o.Client)
		tap.Set(setting.Key, setting.Value)
		return f.result.Summary() + ". The recording keeps it"
	}
	return f.result.Summary() + ". Not saved: only a live recording is written to"
}
