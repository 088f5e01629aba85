package replay

import (
	"cmp"
	"errors"
	"slices"

	"ticktap/replay/record"
	"ticktap/replay/ttap"
)

// stride is how many bytes of an import come between one look at it and the next.
const stride = 256 << 10

// job is an import on a goroutine of its own.
type job struct {
	log    *ttap.Log
	source *source
	// grown gets a signal when the log has more to play, and is closed at the end.
	grown chan struct{}
	// replayMod sources have one connection and need no mapping, so nothing must be known of the whole before playing.
	replayMod bool
	unseen    int

	warnings   []string
	incomplete string
	err        error
}

// startImport takes over s when it succeeds.
func startImport(convert importer, s *source) (*Recording, error) {
	j := &job{log: ttap.NewMemory(), source: s, incomplete: cmp.Or(s.losses...), grown: make(chan struct{}, 1)}
	go func() {
		defer close(j.grown)
		if j.warnings, j.err = convert(s.file, s.file.Size, j); j.err == nil {
			j.err = j.log.Finish()
		}
	}()
	rec := &Recording{Log: j.log, job: j}
	if _, running := <-j.grown; running {
		return rec, nil
	}
	if j.err != nil {
		return nil, errors.Join(j.err, j.log.Close())
	}
	return rec, rec.Wait()
}

// Append implements [record.Sink].
func (j *job) Append(r record.Record) error {
	if r.Kind == record.Open {
		o, err := record.Unmarshal[record.Opening](r.Data)
		j.replayMod = err == nil && o.Source == record.ReplayMod
	}
	err := j.log.Append(r)
	if j.unseen += len(r.Data); j.unseen >= stride && j.replayMod {
		j.unseen = 0
		select {
		case j.grown <- struct{}{}:
		default:
		}
	}
	return err
}

// Incomplete is called by [record.Incomplete].
func (j *job) Incomplete(why string) { j.incomplete = cmp.Or(j.incomplete, why) }

// Wait returns when the log and the warnings are complete.
func (r *Recording) Wait() error { return r.follow(func() error { return nil }) }

// Play plays s to the end of the recording, as fast as an import gives it.
func (r *Recording) Play(s *Session) error {
	return r.follow(func() error { return s.PlayTo(ttap.MaxTime) })
}

// follow calls step whenever the log has grown, and once more when it is complete.
func (r *Recording) follow(step func() error) (err error) {
	if j := r.job; j != nil {
		for range j.grown {
			if err == nil {
				err = step()
			}
		}
		r.job, r.Warnings, r.Incomplete = nil, slices.Concat(j.source.losses, j.warnings), cmp.Or(r.Incomplete, j.incomplete)
		if err = errors.Join(err, j.err, j.source.Close()); err != nil {
			return err
		}
	}
	return step()
}
