//go:build unix

package tui

import (
	"context"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"reflect"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/term"

	"ticktap/model"
)

const childMode = "TICKTAP_TUI_CHILD"

// crashingWorld panics when it is shown.
type crashingWorld struct{ model.World }

func (crashingWorld) Entities([]model.Entity) []model.Entity { panic("a bug in the model") }

// runChild is the program in the pseudo-terminal. It reports whether this process is that child.
func runChild(t *testing.T) bool {
	mode := os.Getenv(childMode)
	if mode == "" {
		return false
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	o := demoFile(t)
	if mode == "hunt" {
		o = sampleAt(t, "faults", 0)
	}
	if mode == "panic" {
		if _, err := o.Timeline.Load(1 << 30); err != nil {
			t.Fatal(err)
		}
		conn := o.Timeline.Head().Connections()[0]
		conn.World = crashingWorld{conn.World}
	}
	if err := New(o).Run(ctx); (err != nil) != (mode == "panic") {
		t.Fatalf("Run returned %v", err)
	}
	return true
}

type terminal struct {
	t      *testing.T
	child  *exec.Cmd
	pty    *os.File
	before *term.State
	screen *vt.Emulator
	output chan []byte
	raw    []byte
}

func openTerminal(t *testing.T, mode string, env ...string) *terminal {
	t.Helper()
	master, slave, err := pty.Open()
	if err != nil {
		t.Fatal(err)
	}
	test, _, _ := strings.Cut(t.Name(), "/")
	x := &terminal{t: t, pty: master, screen: vt.NewEmulator(80, 24), output: make(chan []byte),
		child: exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+test+"$")}
	x.resize(80, 24)
	x.before, err = term.GetState(int(master.Fd()))
	x.check(err)
	x.child.Env = append([]string{childMode + "=" + mode, "TERM=xterm-256color", "GOCOVERDIR=" + t.TempDir()}, env...)
	x.child.Stdin, x.child.Stdout, x.child.Stderr = slave, slave, slave
	x.child.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	x.check(x.child.Start())
	x.check(slave.Close())
	t.Cleanup(func() {
		x.check(master.Close())
		if replies, ok := x.screen.InputPipe().(io.Closer); ok {
			x.check(replies.Close())
		}
	})
	go func() { _, _ = io.Copy(master, x.screen) }() // the terminal's replies to queries
	go func() {
		defer close(x.output)
		for {
			buf := make([]byte, 1<<14)
			n, err := master.Read(buf)
			if err != nil {
				return
			}
			select {
			case x.output <- buf[:n]:
			case <-t.Context().Done():
				return
			}
		}
	}()
	return x
}

func (x *terminal) check(err error) {
	x.t.Helper()
	if err != nil {
		x.t.Fatal(err)
	}
}

func (x *terminal) resize(cols, rows uint16) {
	x.screen.Resize(int(cols), int(rows))
	x.check(pty.Setsize(x.pty, &pty.Winsize{Cols: cols, Rows: rows}))
}

// read draws the child's next output, and reports false once there is no more.
func (x *terminal) read(deadline <-chan time.Time) bool {
	x.t.Helper()
	select {
	case data, open := <-x.output:
		x.raw = append(x.raw, data...)
		_, err := x.screen.Write(data)
		x.check(err)
		return open
	case <-deadline:
		x.t.Fatalf("timed out at:\n%s", x.screen.String())
		return false
	}
}

// send types keys, and waits for text to show.
func (x *terminal) send(keys, text string) {
	x.t.Helper()
	_, err := x.pty.WriteString(keys)
	x.check(err)
	for deadline := time.After(30 * time.Second); !strings.Contains(x.screen.String(), text); {
		if !x.read(deadline) {
			x.t.Fatalf("ended without %q:\n%s", text, x.screen.String())
		}
	}
}

func (x *terminal) expectRestored() {
	x.t.Helper()
	for deadline, more := time.After(30*time.Second), true; more; {
		more = x.read(deadline)
	}
	x.check(x.child.Wait())
	after, err := term.GetState(int(x.pty.Fd()))
	x.check(err)
	if x.screen.IsAltScreen() || x.screen.CursorHidden() || !reflect.DeepEqual(after, x.before) {
		x.t.Error("the terminal was not restored")
	}
}

func TestInATerminal(t *testing.T) {
	if runChild(t) {
		return
	}
	colour := regexp.MustCompile(`\x1b\[([0-9]+;)*[34]8[;:]`)
	t.Run("keys", func(t *testing.T) {
		x := openTerminal(t, "file")
		x.send("", "0:12.000")
		x.send("\x1b[C", "0:13.000")
		x.send(",", "0:12.950")
		x.send("/no such thing", "Nothing matches")
		x.send("\x15\r?", "forward one tick")
		x.send("?", "Entities")
		x.resize(200, 60)
		x.send("", "PREDICTED")
		x.send("]]]] ", "END")
		x.send("q", "")
		x.expectRestored()
		if !colour.Match(x.raw) {
			t.Error("no colour")
		}
	})
	t.Run("a whole hunt", func(t *testing.T) {
		x := openTerminal(t, "hunt")
		x.send("5", "follower-lag")
		x.send("j", "plays its last blend again")
		x.send("\r", "block_display 3")
		x.send("", " 0:03.000 ")
		x.send(",", " 0:02.950 ")
		x.send("p", "Packets of 3")
		x.send("jj", "0008 fe 03 ff")
		x.send("brule == \"correction\"\r", "◆1")
		x.send("r", "breakpoint 1 hit at 0:06.650 by 1")
		x.send("1", "PAUSED")
		x.send(":q\r", "")
		x.expectRestored()
	})
	t.Run("no colour, and the context ends", func(t *testing.T) {
		x := openTerminal(t, "file", "NO_COLOR=1")
		x.send("", "0:12.000")
		x.check(x.child.Process.Signal(syscall.SIGTERM))
		x.expectRestored()
		if colour.Match(x.raw) {
			t.Error("colour despite NO_COLOR")
		}
	})
	t.Run("panic", func(t *testing.T) {
		x := openTerminal(t, "panic")
		x.send("", "0:12.000")
		x.send("n", "")
		x.expectRestored()
		if !strings.Contains(string(x.raw), "a bug in the model") {
			t.Error("the panic was not reported")
		}
	})
}
