package tap

import (
	"time"

	"golang.org/x/sys/unix"
)

func kernelRoundTrip(fd uintptr) (time.Duration, bool) {
	info, err := unix.GetsockoptTCPConnectionInfo(int(fd), unix.IPPROTO_TCP, unix.TCP_CONNECTION_INFO)
	if err != nil {
		return 0, false
	}
	return time.Duration(info.Srtt) * time.Millisecond, info.Srtt > 0
}
