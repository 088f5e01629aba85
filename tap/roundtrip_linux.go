package tap

import (
	"math"
	"time"

	"golang.org/x/sys/unix"
)

// kernelRoundTrip prefers the recent minimum to the smoothed figure. Game
// servers delay their acknowledgements until they next send, which would add
// much of a tick to every ping.
func kernelRoundTrip(fd uintptr) (time.Duration, bool) {
	info, err := unix.GetsockoptTCPInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_INFO)
	if err != nil {
		return 0, false
	}
	micros := info.Min_rtt
	if micros == 0 || micros == math.MaxUint32 {
		micros = info.Rtt
	}
	return time.Duration(micros) * time.Microsecond, micros > 0
}
