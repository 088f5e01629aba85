//go:build !linux && !darwin

package tap

import "time"

// kernelRoundTrip has no source on this system, so the connect time stands in.
func kernelRoundTrip(uintptr) (time.Duration, bool) { return 0, false }
