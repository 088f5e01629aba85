package live

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAnOutletKeepsTheLastLinesForASlowReader(t *testing.T) {
	for extra, second := range map[int]string{0: "1", 3: "ticktap: warning: lines left out here, because they weren't read in time: 3"} {
		synctest.Test(t, func(t *testing.T) {
			r, w := io.Pipe()
			o := newOutlet(w)
			for i := range 1 + maxWaiting + extra {
				fmt.Fprintln(o, i)
				synctest.Wait()
			}
			o.flush(time.Now().Add(lastLines)) // returns, though nobody reads
			go func() {
				o.flush(time.Now().Add(lastLines))
				w.Close()
			}()
			text, err := io.ReadAll(r)
			lines := strings.Split(strings.TrimSpace(string(text)), "\n")
			if last := lines[len(lines)-1]; err != nil || lines[1] != second || last != fmt.Sprint(maxWaiting+extra) {
				t.Errorf("read %q up to %q: %v", lines[:2], last, err)
			}
		})
	}
}
