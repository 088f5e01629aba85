// Package hint attaches advice to errors. The command line prints the error on
// one line and the advice on the next.
package hint

import "errors"

type hinted struct {
	error
	advice string
}

func (h hinted) Unwrap() error { return h.error }

// With returns err with advice on what to do about it.
func With(err error, advice string) error { return hinted{err, advice} }

// Of returns the outermost advice in err's chain, or "".
func Of(err error) string {
	h, _ := errors.AsType[hinted](err)
	return h.advice
}

// Line puts an error and its hint on one line.
func Line(err error) string {
	if advice := Of(err); advice != "" {
		return err.Error() + "; " + advice
	}
	return err.Error()
}
