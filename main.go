// Ticktap is a terminal debugger for networked movement.
package main

import (
	"os"
	"runtime/debug"

	"ticktap/internal/app/cli"
)

func main() {
	// Most of the heap is checkpoints, which stay. Go's default would set as much again aside for garbage.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(50)
	}
	os.Exit(cli.Main(os.Args[1:]))
}
