//go:build interop

package interop

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

// patience bounds every wait, so that a stuck process fails its test with its
// output. It is long because Node starts slowly on a busy machine.
const patience = 90 * time.Second

// maxLine has room for a peer that prints all its packets as one line.
const maxLine = 16 << 20

// Process is a program that runs no longer than its test.
type Process struct {
	tb   testing.TB
	name string
	cmd  *exec.Cmd
	// stdin stays open while the test lives. Peers exit when it closes, so they
	// don't outlive a test binary that crashes.
	stdin          io.WriteCloser
	stdout, stderr *output
	exited         chan struct{}
	exitErr        error
}

// output collects a stream's lines without ever holding up their writer.
type output struct {
	mu    sync.Mutex
	lines []string
	read  int
	more  chan struct{} // signalled on a line, closed at the end
}

func (o *output) collect(r io.Reader) {
	defer close(o.more)
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, maxLine)
	for scanner.Scan() {
		o.mu.Lock()
		o.lines = append(o.lines, scanner.Text())
		o.mu.Unlock()
		select {
		case o.more <- struct{}{}:
		default:
		}
	}
}

// find consumes lines up to the first that matches.
func (o *output) find(match func(string) bool) (string, bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for o.read < len(o.lines) {
		o.read++
		if line := o.lines[o.read-1]; match(line) {
			return line, true
		}
	}
	return "", false
}

// Start runs a program in a scratch folder. When the test ends the process is
// killed, and its output is logged if the test failed.
func Start(tb testing.TB, program string, args ...string) *Process {
	tb.Helper()
	p := &Process{
		tb: tb, name: filepath.Base(program) + " " + strings.Join(args, " "), cmd: exec.Command(program, args...),
		stdout: &output{more: make(chan struct{}, 1)}, stderr: &output{more: make(chan struct{}, 1)},
		exited: make(chan struct{}),
	}
	p.cmd.Dir = tb.TempDir()
	stdout, err := p.cmd.StdoutPipe()
	p.check(err)
	stderr, err := p.cmd.StderrPipe()
	p.check(err)
	p.stdin, err = p.cmd.StdinPipe()
	p.check(err)
	p.check(p.cmd.Start())
	go func() {
		var readers sync.WaitGroup
		readers.Go(func() { p.stdout.collect(stdout) })
		readers.Go(func() { p.stderr.collect(stderr) })
		readers.Wait()
		p.exitErr = p.cmd.Wait()
		close(p.exited)
	}()
	tb.Cleanup(func() {
		_ = p.cmd.Process.Kill() // it may have ended already
		<-p.exited
		if tb.Failed() {
			tb.Logf("%s\n%s\n%s", p.name, strings.Join(p.stdout.lines, "\n"), strings.Join(p.stderr.lines, "\n"))
		}
	})
	return p
}

// Peer starts a script from the peers folder.
func Peer(tb testing.TB, script string, args ...string) *Process {
	tb.Helper()
	here, err := exec.CommandContext(tb.Context(), "go", "list", "-f", "{{.Dir}}", "ticktap/internal/dev/interop").Output()
	if err != nil {
		tb.Fatalf("finding the peers: %v", err)
	}
	peers := filepath.Join(strings.TrimSpace(string(here)), "peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules")); err != nil {
		tb.Fatalf("the peers are not installed: run npm ci in %s", peers)
	}
	return Start(tb, "node", append([]string{filepath.Join(peers, script)}, args...)...)
}

func (p *Process) check(err error) {
	p.tb.Helper()
	if err != nil {
		p.tb.Fatalf("%s: %v", p.name, err)
	}
}

func (p *Process) await(o *output, what string, match func(string) bool) string {
	p.tb.Helper()
	timeout := time.After(patience)
	for running := true; ; {
		if line, ok := o.find(match); ok {
			return line
		}
		if !running {
			p.tb.Fatalf("%s ended before it printed %s", p.name, what)
		}
		select {
		case _, running = <-o.more:
		case <-timeout:
			p.tb.Fatalf("%s printed no %s in %v", p.name, what, patience)
		}
	}
}

// Next waits for the next JSON object on standard output, one to a line, and
// decodes it. It passes over other lines, for libraries log there too.
func Next[T any](p *Process) T {
	p.tb.Helper()
	var v T
	line := p.await(p.stdout, "JSON", func(line string) bool { return strings.HasPrefix(line, `{"`) })
	p.check(json.Unmarshal([]byte(line), &v))
	return v
}

// Logged waits for a line on standard error that matches pattern, and returns
// the match and its groups.
func (p *Process) Logged(pattern string) []string {
	p.tb.Helper()
	re := regexp.MustCompile(pattern)
	return re.FindStringSubmatch(p.await(p.stderr, pattern, re.MatchString))
}

// Wait fails the test unless the process exits with status 0.
func (p *Process) Wait() {
	p.tb.Helper()
	select {
	case <-p.exited:
		p.check(p.exitErr)
	case <-time.After(patience):
		p.tb.Fatalf("%s did not exit in %v", p.name, patience)
	}
}

// Interrupt sends SIGINT, and then waits as [Process.Wait] does.
func (p *Process) Interrupt() {
	p.tb.Helper()
	p.check(p.cmd.Process.Signal(os.Interrupt))
	p.Wait()
}

// Result waits for a process to succeed, and decodes all that it printed as JSON.
func Result[T any](p *Process) T {
	p.tb.Helper()
	p.Wait()
	var v T
	p.check(json.Unmarshal([]byte(strings.Join(p.stdout.lines, "\n")), &v))
	return v
}
