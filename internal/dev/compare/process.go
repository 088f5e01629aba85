//go:build linux

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"ticktap/model/rule"
)

// command returns a process that ends with ctx, or with us.
func command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	return cmd
}

// peakMB is the most memory that a running process has held. The figure that
// comes with its exit status would include its parent's.
func peakMB(p *os.Process) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Pid))
	_, rest, _ := bytes.Cut(status, []byte("VmHWM:"))
	var kB float64
	_, _ = fmt.Sscan(string(rest), &kB) // a process that has ended has none
	return kB * 1024 / 1e6
}

// cpuTime is what a running process has used so far.
func cpuTime(p *os.Process) (time.Duration, error) {
	const userField, clockTick = 11, 10 * time.Millisecond
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", p.Pid))
	if err != nil {
		return 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	var user, system time.Duration
	_, err = fmt.Sscan(fields[userField]+" "+fields[userField+1], &user, &system)
	return (user + system) * clockTick, err
}

// cost is that of a whole process.
type cost struct {
	time time.Duration
	mb   float64
}

func (c cost) String() string { return fmt.Sprintf("%.2f s and %.0f MB", c.time.Seconds(), c.mb) }

func costOf(cmd *exec.Cmd) (c cost, err error) {
	cmd.Stderr = os.Stderr
	began := time.Now()
	if err := cmd.Start(); err != nil {
		return c, err
	}
	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	for poll := time.Tick(5 * time.Millisecond); ; {
		select {
		case <-poll:
			c.mb = max(c.mb, peakMB(cmd.Process))
		case err := <-done:
			c.time = time.Since(began)
			return c, err
		}
	}
}

// checkRecorded fails unless the first connection of a recording holds at least so many packets, all decoded.
func (b *bench) checkRecorded(ctx context.Context, file string, packets int) error {
	out, err := command(ctx, b.ticktap, "report", file, "--format", "json").Output()
	if err != nil {
		return err
	}
	type finding struct{ Rule string }
	var report struct {
		Connections []struct {
			Counters struct{ Packets, Undecoded int }
			Findings []finding
		}
	}
	if err := json.Unmarshal(out, &report); err != nil || len(report.Connections) == 0 {
		return errors.Join(err, errors.New("the report has no connection"))
	}
	c := report.Connections[0]
	if c.Counters.Packets < packets || c.Counters.Undecoded > 0 || slices.Contains(c.Findings, finding{rule.RecordingGap.Name}) {
		return fmt.Errorf("%d packets were sent, but the recording has %+v", packets, c)
	}
	return nil
}
